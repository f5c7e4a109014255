#include "cache/spool.h"

#include <cstring>
#include <thread>

namespace skep::cache {
namespace {

constexpr size_t kHeldBytes = size_t{4} * 1024 * 1024;
// A longer list is worked on in pieces of this size. After each, its thread lets others have the
// core, or their calls would wait for a whole time slice.
constexpr size_t kPieceBytes = size_t{32} * 1024;
constexpr size_t kMostTailBytes = size_t{4} * 1024 * 1024;

/// Before each partition in a chunk. Once too many tails are held, a new one goes in the body.
struct Header {
  static constexpr std::uint32_t kNoTail = UINT32_MAX;

  std::uint32_t body_size;
  std::uint32_t tail_number;
};

}  // namespace

void Spool::add(std::string_view name) {
  append_encoded_name(chunk_, name);
  count_element();
}

void Spool::add_encoded(std::string_view element) {
  chunk_ += element;
  count_element();
}

void Spool::add(const PartitionEncoder::Pieces& pieces) {
  holds_partitions_ = true;
  if (tail_bytes_ < kMostTailBytes &&
      tail_numbers_.try_emplace(pieces.tail.get(), tails_.size()).second) {
    tail_bytes_ += tails_.emplace_back(pieces.tail)->size();
  }
  const auto number = tail_numbers_.find(pieces.tail.get());
  const bool is_held = number != tail_numbers_.end();
  const std::string_view own_tail = is_held ? std::string_view() : *pieces.tail;
  const Header header{static_cast<std::uint32_t>(pieces.head.size() + own_tail.size()),
                      is_held ? number->second : Header::kNoTail};
  chunk_.append(reinterpret_cast<const char*>(&header), sizeof header)
      .append(pieces.head)
      .append(own_tail);
  count_element();
}

void Spool::count_element() {
  ++size_;
  if (chunk_.size() < (spilled_sizes_.empty() ? kHeldBytes : kPieceBytes)) return;
  file_.append(chunk_);
  spilled_sizes_.push_back(chunk_.size());
  chunk_.clear();
  std::this_thread::yield();
}

void Spool::write_to(Output& output) {
  std::string spilled;
  size_t offset = 0;
  for (const size_t size : spilled_sizes_) {
    spilled.resize(size);
    file_.read(offset, spilled);
    offset += size;
    replay(spilled, output);
    std::this_thread::yield();
  }
  replay(chunk_, output);
}

void Spool::replay(std::string_view chunk, Output& output) const {
  if (!holds_partitions_) {
    put(output, chunk);
    return;
  }
  while (!chunk.empty()) {
    Header header{};
    std::memcpy(&header, chunk.data(), sizeof header);
    put(output, chunk.substr(sizeof header, header.body_size));
    if (header.tail_number != Header::kNoTail) put(output, *tails_[header.tail_number]);
    chunk.remove_prefix(sizeof header + header.body_size);
  }
}

}  // namespace skep::cache
