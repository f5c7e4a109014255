#pragma once

#include <skep/wire/bytes.h>

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace skep::wire {

inline constexpr std::string_view kThriftContentType = "application/x-thrift";
inline constexpr std::string_view kActorField = "x-actor-username";

/// What comes before the body of a request or a response.
struct HttpHead {
  /// Empty if there is none. `name` is in lower case.
  [[nodiscard]] std::string field(std::string_view name) const;

  std::string method;
  std::string target;  ///< The path and the query.
  int status = 0;
  bool keeps_alive = false;
  std::map<std::string, std::string, std::less<>> fields;  ///< Repeats are joined by commas.
};

/// Takes HTTP/1 messages off a transport. A body passes through in pieces.
class HttpReader {
 public:
  enum class Kind : std::uint8_t { kRequests, kResponses };

  HttpReader(std::shared_ptr<Transport> source, Kind kind, size_t most_head_bytes,
             size_t most_body_bytes);
  HttpReader(const HttpReader&) = delete;
  HttpReader& operator=(const HttpReader&) = delete;
  ~HttpReader();

  /// Nothing if the peer has closed between messages. The last body must have been read.
  std::optional<HttpHead> next();

  /// Zero at the end of the body.
  std::uint32_t read_body(std::uint8_t* bytes, std::uint32_t size);

  /// Whether bytes past the last message have been taken off the transport.
  [[nodiscard]] bool has_read_ahead() const { return !received_.empty(); }

 private:
  class Parser;
  template <bool kIsRequest>
  class ParserOf;

  void advance();

  std::shared_ptr<Transport> source_;
  Kind kind_;
  size_t most_head_bytes_;
  size_t most_body_bytes_;
  std::string received_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace skep::wire
