#pragma once

#include <skep/client.h>

#include <memory>
#include <string>

#include "support/samples.h"
#include "support/sandbox.h"

namespace skep::query {
class Session;
}

namespace skep::test {

/// Where the user is: at the command line, or a client of HiveServer2.
enum class Seat : std::uint8_t { kLocal, kRemote };

/// A session in this process, in UTC, on a store and on `warehouse` in a sandbox.
class Runner {
 public:
  /// `settings` are KEY=VALUE, in which `@` before a `/` stands for the sandbox.
  explicit Runner(const Strings& settings = {}, Seat seat = Seat::kLocal);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// The rows of the last statement, as the command line prints them. Throws if one fails.
  Strings run(const std::string& script);
  /// The message of the statement that fails; or `no error`.
  std::string error(const std::string& script);

  Client& client();
  query::Session& session();

  Sandbox sandbox;
  Strings notices;  ///< The lines for the user that were not rows.

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace skep::test
