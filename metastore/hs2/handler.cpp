#include "hs2/handler.h"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "base/error.h"
#include "hs2/listings.h"
#include "hs2/statement.h"

namespace skep::hs2 {
namespace {

using namespace tcli;

constexpr std::int16_t kFetchRows = 0;
constexpr std::int16_t kFetchLog = 1;

void answer(TStatus& status, const std::function<void()>& work) {
  try {
    work();
    status.statusCode = TStatusCode::SUCCESS_STATUS;
  } catch (const std::exception&) {
    status = Failure::current().status();
  }
}

void refuse_tokens(TStatus& status) {
  status = Failure("Delegation tokens for HiveServer2 are not supported", "0A000").status();
}

bool starts_again(TFetchOrientation::type orientation) {
  if (orientation != TFetchOrientation::FETCH_NEXT && orientation != TFetchOrientation::FETCH_FIRST)
    throw Failure("Only FETCH_NEXT and FETCH_FIRST are supported", "HY106");
  return orientation == TFetchOrientation::FETCH_FIRST;
}

Duration time_limit(const TExecuteStatementReq& request) {
  return std::chrono::seconds(
      std::clamp<std::int64_t>(request.queryTimeout, 0, std::numeric_limits<std::int32_t>::max()));
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Thrift's are `_return`, `req`.
class Handler final : public TCLIServiceIf {
 public:
  Handler(Commons& commons, Registry& registry, Peer peer)
      : commons_(commons), registry_(registry), peer_(std::move(peer)) {}
  Handler(const Handler&) = delete;
  Handler& operator=(const Handler&) = delete;
  ~Handler() override {
    if (!peer_.is_http) registry_.close_sessions_of(peer_);
  }

  // Sessions

  void OpenSession(TOpenSessionResp& reply, const TOpenSessionReq& request) override {
    // Also in a refusal, which a driver cannot read if it does not know the version.
    reply.serverProtocolVersion = agreed_version(request);
    answer(reply.status, [&] {
      const auto session = std::make_shared<ClientSession>(commons_, peer_, request);
      reply.sessionHandle.sessionId = registry_.add_session(peer_, session);
      reply.__isset.sessionHandle = true;
      reply.__set_configuration(session->greeting());
    });
  }

  void CloseSession(TCloseSessionResp& reply, const TCloseSessionReq& request) override {
    answer(reply.status, [&] { registry_.close_session(peer_, request.sessionHandle.sessionId); });
  }

  void GetInfo(TGetInfoResp& reply, const TGetInfoReq& request) override {
    reply.infoValue.__set_stringValue("");  // Java cannot read a union with nothing in it.
    answer(reply.status, [&] {
      reply.infoValue = server_info(request.infoType, session(request.sessionHandle)->user());
    });
  }

  /// Hive uses it only to choose a pool of its workload manager.
  void SetClientInfo(TSetClientInfoResp& reply, const TSetClientInfoReq& request) override {
    answer(reply.status, [&] { session(request.sessionHandle); });
  }

  void GetDelegationToken(TGetDelegationTokenResp& reply, const TGetDelegationTokenReq&) override {
    refuse_tokens(reply.status);
  }

  void RenewDelegationToken(TRenewDelegationTokenResp& reply,
                            const TRenewDelegationTokenReq&) override {
    refuse_tokens(reply.status);
  }

  void CancelDelegationToken(TCancelDelegationTokenResp& reply,
                             const TCancelDelegationTokenReq&) override {
    refuse_tokens(reply.status);
  }

  // Operations

  void ExecuteStatement(TExecuteStatementResp& reply,
                        const TExecuteStatementReq& request) override {
    answer(reply.status, [&] {
      const std::shared_ptr<ClientSession> owner = session(request.sessionHandle);
      const auto operation = std::make_shared<Operation>(owner, statement_job(*owner, request));
      operation->limit_time(time_limit(request));
      reply.__set_operationHandle(submit(request.sessionHandle, operation, !request.runAsync));
    });
  }

  void GetOperationStatus(TGetOperationStatusResp& reply,
                          const TGetOperationStatusReq& request) override {
    answer(reply.status, [&] {
      const auto& id = request.operationHandle.operationId;
      operation(id)->report(reply, request.getProgressUpdate, heartbeat(id));
    });
  }

  void GetResultSetMetadata(TGetResultSetMetadataResp& reply,
                            const TGetResultSetMetadataReq& request) override {
    answer(reply.status, [&] {
      const auto& id = request.operationHandle.operationId;
      reply.__set_schema(operation(id)->schema(heartbeat(id)));
    });
  }

  void FetchResults(TFetchResultsResp& reply, const TFetchResultsReq& request) override {
    answer(reply.status, [&] {
      Page page = fetch(request);
      reply.results = std::move(page.rows);
      reply.__isset.results = true;
      reply.__set_hasMoreRows(page.has_more);
    });
  }

  void CancelOperation(TCancelOperationResp& reply, const TCancelOperationReq& request) override {
    answer(reply.status, [&] {
      const auto& id = request.operationHandle.operationId;
      operation(id)->cancel_and_settle(heartbeat(id));
    });
  }

  void CloseOperation(TCloseOperationResp& reply, const TCloseOperationReq& request) override {
    answer(reply.status,
           [&] { registry_.close_operation(peer_, request.operationHandle.operationId); });
  }

  /// The reply has no status: for a handle that is not valid, the id is empty.
  void GetQueryId(TGetQueryIdResp& reply, const TGetQueryIdReq& request) override {
    TStatus ignored;
    answer(ignored, [&] {
      const auto& id = request.operationHandle.operationId;
      operation(id);
      reply.queryId = "skep_" + absl::BytesToHexString(id.guid);
    });
  }

  // Metadata

  void GetCatalogs(TGetCatalogsResp& reply, const TGetCatalogsReq& request) override {
    list(reply, request, TOperationType::GET_CATALOGS,
         [](auto&, const auto&) { return list_catalogs(); });
  }

  void GetSchemas(TGetSchemasResp& reply, const TGetSchemasReq& request) override {
    list(reply, request, TOperationType::GET_SCHEMAS, list_schemas);
  }

  void GetTables(TGetTablesResp& reply, const TGetTablesReq& request) override {
    list(reply, request, TOperationType::GET_TABLES, list_tables);
  }

  void GetTableTypes(TGetTableTypesResp& reply, const TGetTableTypesReq& request) override {
    list(reply, request, TOperationType::GET_TABLE_TYPES,
         [](auto&, const auto&) { return list_table_types(); });
  }

  void GetColumns(TGetColumnsResp& reply, const TGetColumnsReq& request) override {
    list(reply, request, TOperationType::GET_COLUMNS,
         [&files = commons_.files](Client& client, const auto& wanted) {
           return list_columns(client, files, wanted);
         });
  }

  void GetTypeInfo(TGetTypeInfoResp& reply, const TGetTypeInfoReq& request) override {
    list(reply, request, TOperationType::GET_TYPE_INFO,
         [](auto&, const auto&) { return list_types(); });
  }

  void GetFunctions(TGetFunctionsResp& reply, const TGetFunctionsReq& request) override {
    list(reply, request, TOperationType::GET_FUNCTIONS,
         [](auto&, const auto& wanted) { return list_functions(wanted); });
  }

  // These two have no type of their own, and take the one that Hive gives them.

  void GetPrimaryKeys(TGetPrimaryKeysResp& reply, const TGetPrimaryKeysReq& request) override {
    list(reply, request, TOperationType::GET_FUNCTIONS, list_primary_keys);
  }

  void GetCrossReference(TGetCrossReferenceResp& reply,
                         const TGetCrossReferenceReq& request) override {
    list(reply, request, TOperationType::GET_FUNCTIONS, list_foreign_keys);
  }

 private:
  std::shared_ptr<ClientSession> session(const TSessionHandle& handle) {
    return registry_.session(peer_, handle.sessionId);
  }

  std::shared_ptr<Operation> operation(const THandleIdentifier& id) {
    return registry_.operation(peer_, id);
  }

  /// An operation that a client waits for is not idle.
  Heartbeat heartbeat(const THandleIdentifier& id) {
    return [this, &id] {
      if (peer_.has_hung_up()) fail(ErrorKind::kUnreachable, "the client has gone");
      operation(id);
    };
  }

  TOperationHandle submit(const TSessionHandle& owner, const std::shared_ptr<Operation>& operation,
                          bool waits) {
    const THandleIdentifier id = registry_.add_operation(peer_, owner.sessionId, operation);
    try {
      if (waits) operation->finish(heartbeat(id));
    } catch (const std::exception&) {
      // The client gets no handle to close it with. It may have gone with its session already.
      TStatus ignored;
      answer(ignored, [&] { registry_.close_operation(peer_, id); });
      throw;
    }
    TOperationHandle handle = operation->handle();
    handle.operationId = id;
    return handle;
  }

  template <class Reply, class Request, class Lister>
  void list(Reply& reply, const Request& request, TOperationType::type type, Lister lister) {
    answer(reply.status, [&] {
      Job job{.type = type, .run = [lister, request](Operation& operation) {
                return lister(operation.session().client(), request);
              }};
      const auto operation =
          std::make_shared<Operation>(session(request.sessionHandle), std::move(job));
      reply.__set_operationHandle(submit(request.sessionHandle, operation, true));
    });
  }

  Page fetch(const TFetchResultsReq& request) {
    const auto& id = request.operationHandle.operationId;
    const std::shared_ptr<Operation> source = operation(id);
    const bool from_start = starts_again(request.orientation);
    const Limits& limits = commons_.limits;
    const size_t most = request.maxRows > 0
                            ? std::min(static_cast<size_t>(request.maxRows), limits.max_fetch_rows)
                            : limits.default_fetch_rows;
    if (request.fetchType == kFetchRows) return source->fetch(most, from_start, heartbeat(id));
    if (request.fetchType != kFetchLog)
      fail(ErrorKind::kInvalidInput, "there is no fetchType ", request.fetchType);
    if (from_start) source->notices().rewind();
    return source->notices().read(most, source->session().layout());
  }

  Commons& commons_;
  Registry& registry_;
  Peer peer_;
};
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace

std::shared_ptr<TCLIServiceIf> make_handler(Commons& commons, Registry& registry, Peer peer) {
  return std::make_shared<Handler>(commons, registry, std::move(peer));
}

}  // namespace skep::hs2
