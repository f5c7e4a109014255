#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace skep {

/// What went wrong, in the terms that callers act on.
enum class ErrorKind : std::uint8_t {
  kNoSuchObject,
  kAlreadyExists,
  kInvalidObject,     ///< The definition of an object breaks a rule.
  kInvalidOperation,  ///< The change is not allowed in the catalog's present state.
  kInvalidInput,
  kNoSuchLock,
  kNoSuchTransaction,
  kTransactionAborted,
  kForbidden,
  kUnsupported,
  kUnreachable,  ///< No server answered. A write may or may not have happened.
  kFailed,       ///< Everything else; Hive's MetaException.
};

/// The one exception that Skep throws. The message names the cause and is fit to show to a user.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace skep
