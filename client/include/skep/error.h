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
  kUnreachable,     ///< No server answered, and nothing was changed.
  kFailed,          ///< Everything else; Hive's MetaException.
  kOutcomeUnknown,  ///< A write was sent and no answer came. It may have happened, or yet happen.
  kLockBusy,        ///< Others held a lock for longer than the caller would wait.
  kEventsMissing,   ///< The event log no longer has what was asked for.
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
