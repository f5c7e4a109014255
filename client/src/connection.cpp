#include "connection.h"

#include <algorithm>
#include <thread>

namespace skep::detail {
namespace {

using std::chrono::milliseconds;

ClientOptions checked(ClientOptions options) {
  if (options.batch_size < 1) throw Error(ErrorKind::kInvalidInput, "batch_size must be positive");
  return options;
}

void shorten(milliseconds& timeout, milliseconds limit) {
  if (timeout <= milliseconds::zero() || timeout > limit) timeout = limit;
}

/// A server that expects another transport hangs up without a word.
std::string advice(const std::string& failures) {
  const auto has = [&](const char* words) { return failures.find(words) != std::string::npos; };
  if (has("TLS failed")) return "";
  if (has("was closed") || has("reset by peer") || has("Broken pipe"))
    return "; do the settings for TLS and the login match the server's?";
  return "; `skep serve` starts one";
}

}  // namespace

Connection::Connection(ClientOptions options)
    : options_(checked(std::move(options))), addresses_(wire::parse_addresses(options_.uris)) {
  check_login(options_);
}

Connection::Connection(const std::shared_ptr<apache::thrift::transport::TTransport>& transport,
                       ClientOptions options)
    : options_(checked(std::move(options))), link_(std::in_place, transport, options_) {
  options_.call_retries = 0;
}

void Connection::set_setting(const std::string& key, const std::string& value) {
  run([&](Link& link) {
    link.call(&Service::setMetaConf, key, value);
    // A key has two spellings, and on the next connection the older value must not win.
    options_.settings.erase(key.starts_with("hive.") ? key.substr(5) : "hive." + key);
    options_.settings[key] = value;
  });
}

std::shared_ptr<Connection> Connection::side_line(milliseconds patience) {
  const std::scoped_lock turn(mutex_);
  if (addresses_.empty()) return shared_from_this();
  auto line = std::make_shared<Connection>(options_);
  line->addresses_ = addresses_;
  line->options_.connect_attempts = 1;
  line->options_.call_retries = 0;
  shorten(line->options_.connect_timeout, patience);
  shorten(line->options_.call_timeout, patience);
  return line;
}

Link& Connection::usable_link() {
  if (link_ && link_->is_usable()) return *link_;
  if (link_) abandon_link();
  if (addresses_.empty()) {
    throw Error(ErrorKind::kUnreachable, "the transport to the metastore has failed");
  }
  for (int attempt = 1;; ++attempt) {
    std::string failures;
    for (auto address = addresses_.begin(); address != addresses_.end(); ++address) {
      try {
        link_.emplace(*address, options_);
        std::ranges::rotate(addresses_, address);
        return *link_;
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::kUnreachable) throw;
        failures += (failures.empty() ? "" : ", ") + address->uri + " (" + error.what() + ")";
      }
    }
    if (attempt >= options_.connect_attempts) {
      throw Error(ErrorKind::kUnreachable,
                  "no metastore answers at " + failures + advice(failures));
    }
    std::this_thread::sleep_for(options_.retry_delay);
  }
}

/// Its server is tried last, because one that hangs may still accept connections.
void Connection::abandon_link() {
  link_.reset();
  if (!addresses_.empty()) std::ranges::rotate(addresses_, addresses_.begin() + 1);
}

}  // namespace skep::detail
