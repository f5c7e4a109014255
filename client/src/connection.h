#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "link.h"

namespace skep::detail {

/// Keeps a `Link` to one of the servers, and owns the rule for retries. Thread-safe.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  /// Connects when it is first used.
  explicit Connection(ClientOptions options);
  Connection(const std::shared_ptr<apache::thrift::transport::TTransport>& transport,
             ClientOptions options);

  /// Returns `attempt(link)`, and starts it again on a new link if it throws `kUnreachable`. So
  /// `Link::call_once` must be the last call that it makes. What it learns of the server holds for
  /// that attempt alone: the next may reach another version.
  template <class Attempt>
  auto run(const Attempt& attempt) {
    const std::scoped_lock turn(mutex_);
    for (int retries = 0;; ++retries) {
      Link& link = usable_link();
      try {
        return attempt(link);
      } catch (const Error& error) {
        if (!link.is_usable()) abandon_link();
        if (error.kind() != ErrorKind::kUnreachable || retries >= options_.call_retries) throw;
      }
    }
  }

  void set_setting(const std::string& key, const std::string& value);

  /// Another connection to the same servers, which never retries and waits no longer than
  /// `patience`. With a given transport there can be no other, and it is this one.
  std::shared_ptr<Connection> side_line(std::chrono::milliseconds patience);

 private:
  Link& usable_link();
  void abandon_link();

  std::mutex mutex_;
  ClientOptions options_;
  std::vector<wire::Address>
      addresses_;  ///< The one in use comes first. None with a given transport.
  std::optional<Link> link_;
};

}  // namespace skep::detail
