#pragma once

#include <skep/wire/sasl.h>
#include <thrift/transport/TVirtualTransport.h>

#include "scratch.h"
#include "server/conversation.h"

namespace skep::test {

/// A client that sends some bytes and closes.
class Recital final : public apache::thrift::transport::TVirtualTransport<Recital> {
 public:
  explicit Recital(std::string_view bytes) : rest_(bytes) {}

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size) {
    const size_t count = rest_.copy(reinterpret_cast<char*>(bytes), size);
    rest_.remove_prefix(count);
    return static_cast<std::uint32_t>(count);
  }
  void write(const std::uint8_t* bytes, std::uint32_t size) {
    heard.append(reinterpret_cast<const char*>(bytes), size);
  }

  std::string heard;

 private:
  std::string_view rest_;
};

/// What the server says to such a client. Throws if that is nothing.
inline std::string answer_to(const server::Gate& gate, std::string_view bytes) {
  const auto client = std::make_shared<Recital>(bytes);
  server::StallClock clock({});
  server::converse(gate, client, {"127.0.0.1"}, clock);
  if (client->heard.empty()) fail(ErrorKind::kInvalidInput, "no answer");
  return client->heard;
}

inline std::string framed(const std::string& bytes) {
  return wire::length_prefix(bytes.size()) + bytes;
}

inline std::string posted(const std::string& body, const std::string& field) {
  return absl::StrCat("POST / HTTP/1.1\r\nContent-Type: application/x-thrift\r\n", field,
                      "\r\nContent-Length: ", body.size(), "\r\n\r\n", body);
}

}  // namespace skep::test
