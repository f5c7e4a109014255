#pragma once

// Delegation tokens in Hadoop's formats. Each decoder throws `kInvalidInput` for bytes that are not
// of its format, and never quotes them.

#include <cstdint>
#include <string>
#include <string_view>

namespace skep::wire {

/// The public part of a token. Times are milliseconds since 1970.
struct TokenIdentifier {
  static TokenIdentifier decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;

  std::string owner;
  std::string renewer;
  std::string real_user;  ///< Who asked for it.
  std::int64_t issued_at = 0;
  std::int64_t ends_at = 0;  ///< No renewal takes it past this.
  std::int64_t sequence_number = 0;
  std::int64_t master_key_id = 0;
};

struct Token {
  /// From the text that `get_delegation_token` returns.
  static Token decode(std::string_view text);
  /// From that text, or from a Hadoop credentials file, whose first Hive token it takes.
  static Token find_in(std::string_view contents);
  [[nodiscard]] std::string encode() const;

  std::string identifier;
  std::string password;
  std::string kind = "HIVE_DELEGATION_TOKEN";
  std::string service;
};

}  // namespace skep::wire
