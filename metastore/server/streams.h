#pragma once

// The least of Thrift transports, for converting between protocols. Thrift's own count the bytes
// of a message in an `int`, which a list of partitions can outgrow.

#include <thrift/transport/TVirtualTransport.h>

#include <algorithm>
#include <functional>
#include <string>

#include <cstring>
#include "base/temporary_file.h"

// NOLINTBEGIN(readability-identifier-naming): Thrift's names
namespace skep::server {

/// Reads the pieces that a function gives, one after another. An empty piece is the end.
class Source final : public apache::thrift::transport::TVirtualTransport<Source> {
 public:
  /// A piece must last until the next is asked for.
  void open(std::function<std::string_view()> next_piece) {
    next_piece_ = std::move(next_piece);
    piece_ = {};
  }

  bool has_more() {
    if (piece_.empty()) piece_ = next_piece_();
    return !piece_.empty();
  }

  /// At least one byte and at most `most`. Throws `TTransportException` at the end.
  std::string_view take(size_t most) {
    if (!has_more())
      throw apache::thrift::transport::TTransportException("the peer closed within a message");
    const std::string_view taken = piece_.substr(0, most);
    piece_.remove_prefix(taken.size());
    return taken;
  }

  std::uint32_t readAll(std::uint8_t* target, std::uint32_t size) {
    if (size <= piece_.size() &&
        size > 0) {  // Nearly always, and then the compiler knows the size.
      std::memcpy(target, piece_.begin(), size);
      piece_.remove_prefix(size);
      return size;
    }
    for (size_t done = 0; done < size;) {
      const std::string_view taken = take(size - done);
      std::memcpy(target + done, taken.data(), taken.size());
      done += taken.size();
    }
    return size;
  }

 private:
  std::function<std::string_view()> next_piece_;
  std::string_view piece_;
};

/// Collects a message: in memory at first, and past a few megabytes in a temporary file.
class Sink final : public apache::thrift::transport::TVirtualTransport<Sink> {
 public:
  void write(const std::uint8_t* bytes, std::uint32_t size) {
    tail_.append(reinterpret_cast<const char*>(bytes), size);
    if (tail_.size() < kMostInMemory) return;
    file_.append(tail_);
    tail_.clear();
  }

  [[nodiscard]] size_t size() const { return file_.size() + tail_.size(); }

  /// What was written, piece by piece. After the last it returns nothing, and is empty again.
  std::string_view next_piece() {
    piece_.clear();
    if (offset_ < file_.size()) {
      piece_.resize(std::min(kMostInMemory, file_.size() - offset_));
      file_.read(offset_, piece_);
      offset_ += piece_.size();
      return piece_;
    }
    file_ = {};
    offset_ = 0;
    if (piece_.capacity() > kKeptBytes) piece_.shrink_to_fit();
    piece_.swap(tail_);
    return piece_;
  }

 private:
  static constexpr size_t kMostInMemory = size_t{4} * 1024 * 1024;
  static constexpr size_t kKeptBytes = size_t{64} * 1024;

  TemporaryFile file_;
  std::string tail_;
  size_t offset_ = 0;
  std::string piece_;
};

}  // namespace skep::server
// NOLINTEND(readability-identifier-naming)
