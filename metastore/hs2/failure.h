#pragma once

#include <skep/tcli/hiveserver2_types.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace skep::hs2 {

/// An error as a client is told of it.
class Failure : public std::runtime_error {
 public:
  /// `state` must be a literal.
  Failure(const std::string& message, std::string_view state, std::int32_t code = 0);

  /// Of the exception that is being handled, with the state and code that Hive has for its cause.
  static Failure current();
  static Failure cancelled();
  static Failure timed_out();
  /// `kind` is `Session` or `Operation`.
  static Failure invalid_handle(std::string_view kind);

  /// Whether the statement may have changed something all the same, which a cancel must not hide.
  [[nodiscard]] bool may_have_written() const { return may_have_written_; }
  /// The same, as the result of a timeout.
  [[nodiscard]] Failure after_timeout() const;

  [[nodiscard]] tcli::TStatus status() const;

  /// Into any reply that has these three fields.
  template <class Reply>
  void describe(Reply& reply) const {
    reply.__set_errorMessage(what());
    reply.__set_sqlState(std::string(state_));
    reply.__set_errorCode(code_);
  }

 private:
  std::string_view state_;
  std::int32_t code_;
  bool may_have_written_ = false;
};

}  // namespace skep::hs2
