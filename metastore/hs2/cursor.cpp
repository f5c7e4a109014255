#include "hs2/cursor.h"

#include <algorithm>

#include "base/error.h"
#include "hs2/failure.h"

namespace skep::hs2 {
namespace {

constexpr size_t kMegabyte = size_t{1} << 20U;
constexpr size_t kReplyBytes = 16 * kMegabyte;
/// How much a client may fetch and still start again.
constexpr size_t kKeptBytes = 4 * kMegabyte;

}  // namespace

Cursor::Cursor(std::unique_ptr<query::Rows> rows, Layout layout, std::stop_token stop)
    : fields_(rows->fields()), layout_(layout), stop_(std::move(stop)), rows_(std::move(rows)) {
  read_batch();
  const std::scoped_lock lock(mutex_);
  read_ahead();
}

void Cursor::read_batch() {
  if (stop_.stop_requested()) throw Failure::cancelled();
  WireRows batch(rows_->next(), layout_);
  if (batch.size() == 0) rows_.reset();
  const std::scoped_lock lock(mutex_);
  has_ended_ = batch.size() == 0;
  read_rows_ += batch.size();
  read_bytes_ += batch.bytes();
  if (!has_ended_) batches_.push_back(std::move(batch));
}

void Cursor::read_while_wanted() {
  for (bool goes_on = true; goes_on;) {
    std::exception_ptr error;
    try {
      read_batch();
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    if (error) rows_.reset();
    const std::scoped_lock lock(mutex_);
    error_ = error;
    goes_on = is_reading_ = !has_reply(wanted_rows_);
    changed_.notify_all();
  }
}

bool Cursor::has_reply(size_t rows) const {
  return has_ended_ || error_ || read_rows_ - sent_rows_ >= rows ||
         read_bytes_ - sent_bytes_ >= kReplyBytes;
}

void Cursor::read_ahead() {
  if (is_reading_ || has_reply(wanted_rows_)) return;
  reader_ = std::jthread([this] { read_while_wanted(); });
  is_reading_ = true;
}

Page Cursor::fetch(size_t most, const Heartbeat& heartbeat) {
  std::unique_lock lock(mutex_);
  wanted_rows_ = std::max(wanted_rows_, most);
  await(changed_, lock, heartbeat, [&] {
    read_ahead();
    return has_reply(most);
  });
  // Not after a short reply, which some clients take for the end.
  if (error_) std::rethrow_exception(error_);
  const size_t first_row = sent_rows_;
  WireRows reply = take(most);
  read_ahead();
  const bool has_more = !has_ended_ || sent_rows_ < read_rows_;
  lock.unlock();
  return {std::move(reply).into_row_set(first_row), has_more};
}

WireRows Cursor::take(size_t most) {
  WireRows reply(fields_, layout_);
  while (reply.size() < most && reply.bytes() < kReplyBytes && next_batch_ < batches_.size()) {
    WireRows& batch = batches_[next_batch_];
    const size_t end = std::clamp(batch.end_within(next_row_, kReplyBytes - reply.bytes()),
                                  next_row_ + 1, next_row_ + (most - reply.size()));
    sent_rows_ += end - next_row_;
    sent_bytes_ += batch.bytes(next_row_, end);
    keeps_sent_ = keeps_sent_ && sent_bytes_ <= kKeptBytes;
    reply.append(batch, next_row_, end, keeps_sent_);
    next_row_ = end % batch.size();
    if (next_row_ == 0) ++next_batch_;
  }
  if (!keeps_sent_) forget_sent();
  return reply;
}

void Cursor::forget_sent() {
  for (; next_batch_ > 0; --next_batch_) batches_.pop_front();
}

void Cursor::rewind() {
  const std::scoped_lock lock(mutex_);
  if (!keeps_sent_) {
    fail(ErrorKind::kUnsupported, "FETCH_FIRST is not supported once more than ",
         kKeptBytes / kMegabyte, " MB of a result have been fetched; run the statement again");
  }
  next_batch_ = next_row_ = sent_rows_ = sent_bytes_ = 0;
}

}  // namespace skep::hs2
