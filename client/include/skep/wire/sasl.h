#pragma once

// SASL as Thrift frames it. During the login a message is a status byte, a length and a payload.
// After it, a frame is a length and a payload, which the mechanism may sign or encrypt.

#include <skep/wire/bytes.h>
#include <thrift/transport/TVirtualTransport.h>

#include <memory>
#include <string>
#include <vector>

struct sasl_conn;

namespace skep::wire {

enum class SaslStatus : std::uint8_t { kStart = 1, kOk, kBad, kError, kComplete };

struct SaslMessage {
  SaslStatus status;
  std::string payload;
};

std::string encode_sasl_message(SaslStatus status, std::string_view payload);
SaslMessage receive_sasl_message(Transport& transport, size_t most_bytes);

// What Hadoop's DIGEST-MD5 has for a service and a host.
inline constexpr const char* kTokenService = "null";
inline constexpr const char* kTokenHost = "default";

/// A range of Cyrus SASL's strengths: 0 is none, 1 is signing, and more is encryption.
struct Protection {
  /// From the words of `hadoop.rpc.protection`. Throws `kInvalidInput` for any other.
  static Protection of(const std::vector<std::string>& words);

  unsigned least = 0;
  unsigned most = 0;
};

/// Below 128 bits DIGEST-MD5 has RC4 with short keys, and DES, on which Cyrus SASL 2.1.28 crashes
/// under OpenSSL 3. So a range that reaches lower than this needs care.
inline constexpr Protection kPrivacy{.least = 128, .most = 4096};

/// A connection of Cyrus SASL.
using Cyrus = std::shared_ptr<sasl_conn>;

/// Makes Cyrus SASL safe for threads. Call it before either side of that is initialised.
void prepare_cyrus();
/// Call it before DIGEST-MD5. If that may have to encrypt, and cannot, it throws `kUnsupported`.
void prepare_digest(Protection protection);
Cyrus adopt_cyrus(sasl_conn* connection, Protection protection);
void set_protection(const Cyrus& cyrus, Protection protection);
/// What a completed login has agreed on.
unsigned strength_of(const Cyrus& cyrus);
/// What its last failure was.
std::string cyrus_failure(const Cyrus& cyrus);

/// The frames that follow a login. Each write is sent at once.
class SaslTransport final : public apache::thrift::transport::TVirtualTransport<SaslTransport> {
 public:
  /// `cyrus` has completed a login, or is null if it had no part in it.
  SaslTransport(std::shared_ptr<Transport> below, Cyrus cyrus, size_t most_frame_bytes);

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size);
  void write(const std::uint8_t* bytes, std::uint32_t size);

 private:
  bool receive_piece();

  std::shared_ptr<Transport> below_;
  Cyrus layer_;  ///< Null unless it signs or encrypts.
  size_t most_frame_bytes_;
  size_t most_sent_bytes_ = size_t{64} * 1024;
  size_t left_of_frame_ = 0;
  Backlog received_;
};

}  // namespace skep::wire
