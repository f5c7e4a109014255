#pragma once

#include <skep/client.h>
#include <skep/hms/Metastore.h>
#include <skep/wire/socket.h>

#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include "transports.h"

namespace skep::detail {

using Service = hms::MetastoreClient;

/// One open connection to one server, and what is known of that server. Not thread-safe.
class Link {
 public:
  /// Both say who is calling, find out what the server is and send the settings. `options` must
  /// outlive the link.
  Link(const wire::Address& address, const ClientOptions& options);
  Link(const std::shared_ptr<apache::thrift::transport::TTransport>& transport,
       const ClientOptions& options);

  [[nodiscard]] const ClientOptions& options() const { return options_; }
  [[nodiscard]] ServerKind kind() const { return kind_; }

  /// False after a call that broke off, and if the server has hung up since the last one.
  [[nodiscard]] bool is_usable() const;

  /// Calls a method that is safe to repeat, and returns its result, even one that the generated
  /// code gives through its first parameter. With no answer it throws `kUnreachable`.
  template <class Method, class... Arguments>
  auto call(Method method, const Arguments&... arguments) {
    return exchange(ErrorKind::kUnreachable, method, arguments...);
  }

  /// The same for one that is not. With no answer it throws `kOutcomeUnknown`.
  template <class Method, class... Arguments>
  auto call_once(Method method, const Arguments&... arguments) {
    return exchange(ErrorKind::kOutcomeUnknown, method, arguments...);
  }

  /// The catalog to name in a request; empty if none is to be named.
  [[nodiscard]] std::string catalog() const;
  /// A database's name or a pattern, for a call that has no other place for the catalog.
  [[nodiscard]] std::string qualified(const std::string& database) const;
  /// Names the catalog in a request or an object.
  template <class Struct>
  void set_catalog(Struct& value) const {
    if (!catalog().empty()) value.__set_catName(catalog());
  }

  /// Whether the server is known to honour the condition of an alter.
  [[nodiscard]] bool honours_conditions() const { return honours_conditions_; }
  void note_honours_conditions() { honours_conditions_ = true; }

 private:
  template <class Result, class... Parameters, class... Arguments>
    requires(!std::is_const_v<Result>)
  Result exchange(ErrorKind if_lost, void (Service::*method)(Result&, Parameters...),
                  const Arguments&... arguments) {
    Result result;
    guard(if_lost, [&] { (service_.*method)(result, arguments...); });
    return result;
  }

  /// No caller needs what the remaining methods return: nothing, a count or a constant `true`.
  template <class Method, class... Arguments>
  void exchange(ErrorKind if_lost, Method method, const Arguments&... arguments) {
    guard(if_lost, [&] { std::invoke(method, service_, arguments...); });
  }

  /// Turns what a request and its reply throw into `Error`.
  void guard(ErrorKind if_lost, const std::function<void()>& round_trip);

  void greet();
  void identify_server();

  const ClientOptions& options_;
  std::string peer_ = "the metastore";
  std::shared_ptr<wire::Socket> socket_;  ///< Null with a given transport.
  Service service_;
  bool is_in_step_ = true;
  ServerKind kind_ = ServerKind::kHive2;
  bool honours_conditions_ = false;
};

/// Runs `call`, and returns false if it throws an `Error` of that kind.
bool succeeds_unless(ErrorKind kind, const std::function<void()>& call);

}  // namespace skep::detail
