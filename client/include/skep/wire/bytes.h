#pragma once

// The headers in this folder are what Skep's client and server share. They are no part of the
// client's interface. In all of them a peer that goes away is a `TTransportException`, and one that
// breaks the rules is a `TProtocolException`.

#include <thrift/transport/TTransport.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace skep::wire {

using Transport = apache::thrift::transport::TTransport;

template <auto kFree>
struct Freer {
  void operator()(auto* pointer) const { kFree(pointer); }
};

/// Owns an object of a C library.
template <class Object, auto kFree>
using Owned = std::unique_ptr<Object, Freer<kFree>>;

void send(Transport& transport, std::string_view bytes);

/// Appends what one read gives, which is at most `most` bytes. False if the peer has closed.
bool receive_some(Transport& transport, std::string& bytes, size_t most);

/// Takes memory as the bytes arrive.
std::string receive_exactly(Transport& transport, size_t size);

/// Bytes that have been decoded, and wait to be read.
class Backlog {
 public:
  [[nodiscard]] bool empty() const { return taken_ == bytes_.size(); }
  void append(std::string_view bytes) { bytes_.append(bytes); }
  std::uint32_t take(std::uint8_t* target, std::uint32_t most);

 private:
  std::string bytes_;
  size_t taken_ = 0;
};

/// A length as it starts a frame.
std::string length_prefix(size_t length);
/// From the first four bytes.
size_t prefixed_length(std::string_view bytes);

std::string to_base64(std::string_view bytes);
/// Either alphabet, with or without padding. Nothing if it is not base64.
std::optional<std::string> from_base64(std::string text);

/// Throws `kInvalidInput`, naming the file and the cause.
std::string read_whole_file(const std::string& path);

}  // namespace skep::wire
