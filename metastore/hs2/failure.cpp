#include "hs2/failure.h"

#include <absl/strings/match.h>

#include <array>

#include "base/error.h"
#include "query/value/java_string.h"

namespace skep::hs2 {
namespace {

constexpr std::int32_t kOtherCode = 40000;
constexpr std::string_view kInvalidOperationHandle = "Invalid OperationHandle";

struct Cause {
  ErrorKind kind;
  std::string_view phrase;
  std::string_view state;
  std::int32_t code;
};

/// The first that fits counts.
constexpr auto kCauses = std::to_array<Cause>({
    {ErrorKind::kNoSuchObject, "Table not found", "42S02", 10001},
    {ErrorKind::kNoSuchObject, "Partition not found", "42000", 10006},
    {ErrorKind::kNoSuchObject, "Database does not exist", "42000", 10072},
    {ErrorKind::kNoSuchObject, "", "42000", kOtherCode},
    {ErrorKind::kInvalidInput, "there is no column", "42000", 10004},
    {ErrorKind::kInvalidInput, " is ambiguous", "42000", 10007},
    {ErrorKind::kInvalidInput, "there is no table or alias", "42000", 10009},
    {ErrorKind::kInvalidInput, "neither in GROUP BY", "42000", 10025},
    {ErrorKind::kInvalidInput, "", "42000", kOtherCode},
    {ErrorKind::kUnsupported, " is not built in", "42000", 10011},
    {ErrorKind::kUnsupported, "", "0A000", kOtherCode},
    {ErrorKind::kInvalidObject, "", "42000", kOtherCode},
    {ErrorKind::kForbidden, "", "42000", kOtherCode},
});

/// What Hive gives for all that goes wrong once a statement has been compiled.
Failure while_running(const std::string& message) { return {message, "08S01", 1}; }

Failure classified(const Error& error) {
  for (const Cause& cause : kCauses) {
    if (cause.kind != error.kind() || !absl::StrContains(error.what(), cause.phrase)) continue;
    if (cause.code == kOtherCode) return {error.what(), cause.state, cause.code};
    // Programs look for these words.
    return {absl::StrCat("SemanticException [Error ", cause.code, "]: ", error.what()), cause.state,
            cause.code};
  }
  return while_running(error.what());
}

}  // namespace

Failure::Failure(const std::string& message, std::string_view state, std::int32_t code)
    : std::runtime_error(query::repaired_utf8(message)), state_(state), code_(code) {}

Failure Failure::current() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const Error& error) {
    Failure failure = classified(error);
    failure.may_have_written_ = error.kind() == ErrorKind::kOutcomeUnknown;
    return failure;
  } catch (const std::exception& error) {
    return while_running(error.what());
  }
}

Failure Failure::cancelled() { return {"The statement was cancelled", "HY008"}; }

Failure Failure::timed_out() { return {"The statement timed out", "HYT00"}; }

Failure Failure::after_timeout() const {
  return {absl::StrCat(timed_out().what(), ": ", what()), state_, code_};
}

Failure Failure::invalid_handle(std::string_view kind) {
  return {absl::StrCat("Invalid ", kind, "Handle: it has been closed, has expired or is not yours"),
          "HY000"};
}

tcli::TStatus Failure::status() const {
  tcli::TStatus status;
  status.statusCode = tcli::TStatusCode::ERROR_STATUS;
  describe(status);
  // JDBC 4 forgives a close by this line, which older drivers parse as an empty stack trace.
  if (absl::StartsWith(what(), kInvalidOperationHandle)) {
    status.__set_infoMessages(
        {absl::StrCat("*java.lang.RuntimeException:", kInvalidOperationHandle, ":0:-1")});
  }
  return status;
}

}  // namespace skep::hs2
