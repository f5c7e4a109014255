#pragma once

#include <map>
#include <memory>
#include <string>

#include "hs2/service.h"
#include "support/process.h"
#include "support/samples.h"
#include "support/sandbox.h"

namespace skep::test {

using Pairs = std::map<std::string, std::string>;

/// A subquery with the numbers from 0 to `count - 1`, in order, as `i`.
std::string numbers(size_t count);
/// An aggregate that would take days.
std::string endless_query();

/// Each row's values, with `|` between them.
Strings lines_of(const tcli::TRowSet& set);

/// An open session, over a socket or not. A call that fails throws `STATE CODE MESSAGE`.
class Caller {
 public:
  using Handle = tcli::TOperationHandle;

  explicit Caller(std::shared_ptr<tcli::TCLIServiceIf> connection,
                  const tcli::TOpenSessionReq& request = {});

  template <class Reply, class Request>
  Reply call(void (tcli::TCLIServiceIf::*method)(Reply&, const Request&),
             const std::type_identity_t<Request>& given = {}) {
    Request request = given;  // NOLINT(performance-unnecessary-copy-initialization)
    if constexpr (requires { request.sessionHandle; }) request.sessionHandle = opened.sessionHandle;
    Reply reply;
    ((*service).*method)(reply, request);
    if constexpr (requires { reply.status; }) check(reply.status);
    return reply;
  }

  /// For the requests that have nothing but a handle.
  template <class Reply, class Request>
  Reply ask(void (tcli::TCLIServiceIf::*method)(Reply&, const Request&), const Handle& handle) {
    Request request;
    request.operationHandle = handle;
    return call(method, request);
  }

  Handle execute(const std::string& statement, const Pairs& overlay = {});
  Handle submit(const std::string& statement, std::int64_t timeout = 0);
  /// Polls until it has ended.
  tcli::TGetOperationStatusResp outcome(const Handle& handle);
  tcli::TOperationState::type state(const Handle& handle);

  tcli::TFetchResultsResp fetch(const Handle& handle, std::int64_t rows, bool from_start = false,
                                std::int16_t type = 0);
  /// All that are left. Then it closes the operation.
  Strings rows(const Handle& handle, std::int64_t at_once = 1000);
  Strings run(const std::string& statement) { return rows(execute(statement)); }

  std::shared_ptr<tcli::TCLIServiceIf> service;
  tcli::TOpenSessionResp opened;

 private:
  static void check(const tcli::TStatus& status);
};

/// A HiveServer2 with no sockets, on a store and a warehouse in a sandbox.
class LocalHiveServer {
 public:
  explicit LocalHiveServer(const Pairs& settings = {});
  LocalHiveServer(const LocalHiveServer&) = delete;
  LocalHiveServer& operator=(const LocalHiveServer&) = delete;
  ~LocalHiveServer();

  hs2::Service& service();
  Caller connect(const tcli::TOpenSessionReq& request = {}, hs2::Peer peer = {});

  Sandbox sandbox;
  Strings catalog_users;  ///< For whom the service has connected to the catalog.

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace skep::test
