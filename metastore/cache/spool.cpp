#include "cache/spool.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.h"

namespace skep::cache {
namespace {

constexpr size_t kChunkBytes = size_t{4} * 1024 * 1024;
constexpr size_t kMostTailBytes = size_t{4} * 1024 * 1024;

/// Before each partition in a chunk. Once too many tails are held, a new one goes in the body.
struct Header {
  static constexpr std::uint32_t kNoTail = UINT32_MAX;

  std::uint32_t body_size;
  std::uint32_t tail_number;
};

[[noreturn]] void spool_failed() {
  fail(ErrorKind::kFailed, "cannot keep a large reply in the temporary directory: ",
       std::generic_category().message(errno));
}

FileDescriptor nameless_file() {
  std::string path = std::filesystem::temp_directory_path() / "skep-reply-XXXXXX";
  FileDescriptor file(::mkstemp(path.data()));
  if (!file.valid()) spool_failed();
  ::unlink(path.c_str());
  return file;
}

}  // namespace

void Spool::add(std::string_view name) {
  append_encoded_name(chunk_, name);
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
  if (chunk_.size() < kChunkBytes) return;
  if (!file_.valid()) file_ = nameless_file();
  for (std::string_view rest = chunk_; !rest.empty();) {
    const ssize_t written = ::write(file_.get(), rest.data(), rest.size());
    if (written < 0) spool_failed();
    rest.remove_prefix(static_cast<size_t>(written));
  }
  spilled_sizes_.push_back(chunk_.size());
  chunk_.clear();
}

void Spool::write_to(Output& output) {
  std::string spilled;
  off_t offset = 0;
  for (const size_t size : spilled_sizes_) {
    spilled.resize(size);
    if (::pread(file_.get(), spilled.data(), size, offset) != std::ssize(spilled)) spool_failed();
    offset += std::ssize(spilled);
    replay(spilled, output);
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
