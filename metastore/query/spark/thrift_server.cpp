// Runs a script on a Spark Thrift server.

#include <re2/re2.h>
#include <skep/tcli/TCLIService.h>
#include <skep/wire/sasl.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TSocket.h>

#include <chrono>
#include <thread>

#include "base/log.h"
#include "model/parameters.h"
#include "query/context/storage.h"
#include "query/spark/job.h"
#include "query/spark/spelling.h"
#include "query/write/process.h"

namespace skep::query::spark {
namespace {

namespace thrift = apache::thrift;
using State = tcli::TOperationState;

constexpr int kConnectMillis = 10'000;
constexpr int kSilenceMillis = 120'000;
constexpr size_t kMostReplyBytes = size_t{16} << 20U;
constexpr int kMostListItems = 100'000;
constexpr std::chrono::milliseconds kPause(20);

struct ServerAddress {
  static ServerAddress parse(const std::string& text) {
    static const RE2 kForm(
        R"((?i)jdbc:hive2://(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::(\d{1,5}))?(?:/\w*)?(;auth=noSasl)?;?)");
    std::string numeric;
    std::string named;
    std::string port;
    std::string bare;
    if (!RE2::FullMatch(text, kForm, &numeric, &named, &port, &bare)) {
      fail(ErrorKind::kInvalidInput, "skep.spark.server must be jdbc:hive2://HOST:PORT, ",
           "with no parameter but ;auth=noSasl");
    }
    return {numeric + named, port.empty() ? 10'000 : std::stoi(port), bare.empty()};
  }

  [[nodiscard]] std::string name() const { return absl::StrCat("Spark at ", host, ":", port); }

  std::string host;
  int port = 0;
  bool uses_sasl = true;
};

std::shared_ptr<wire::Transport> log_in(std::shared_ptr<wire::Transport> socket,
                                        const std::string& user, const std::string& password) {
  using wire::SaslStatus;
  wire::send(*socket,
             wire::encode_sasl_message(SaslStatus::kStart, "PLAIN") +
                 wire::encode_sasl_message(SaslStatus::kOk, '\0' + user + '\0' + password));
  if (wire::receive_sasl_message(*socket, kMostReplyBytes).status != SaslStatus::kComplete)
    fail(ErrorKind::kForbidden, "Spark's Thrift server refused the login of ", user);
  return std::make_shared<wire::SaslTransport>(std::move(socket), nullptr, kMostReplyBytes);
}

std::shared_ptr<thrift::protocol::TProtocol> connect(const ServerAddress& address,
                                                     const std::string& user,
                                                     const std::string& password) {
  const auto socket = std::make_shared<thrift::transport::TSocket>(address.host, address.port);
  socket->setConnTimeout(kConnectMillis);
  socket->setRecvTimeout(kSilenceMillis);
  socket->setSendTimeout(kSilenceMillis);
  socket->open();
  // SASL sends a frame for each write, and Java reads a message from one.
  constexpr std::uint32_t kBufferBytes = 64U << 10U;
  const auto buffered = std::make_shared<thrift::transport::TBufferedTransport>(
      address.uses_sasl ? log_in(socket, user, password) : socket, kBufferBytes);
  return std::make_shared<thrift::protocol::TBinaryProtocol>(
      buffered, static_cast<std::int32_t>(kMostReplyBytes), kMostListItems, false, true);
}

void check(const tcli::TStatus& status) {
  if (status.statusCode >= tcli::TStatusCode::ERROR_STATUS) raise_report(status.errorMessage);
}

/// One session. Spark stops what is running in it when it is closed, or its connection is lost.
class ServerSession {
 public:
  ServerSession(const ServerAddress& address, const Context& context)
      : execution_(context.environment.execution),
        user_(context.settings.spark_user.empty() ? context.environment.user
                                                  : context.settings.spark_user),
        password_(context.settings.spark_password.text.empty()
                      ? "anonymous"
                      : context.settings.spark_password.text),
        client_(connect(address, user_, password_)) {
    tcli::TOpenSessionReq request;
    request.client_protocol = tcli::TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V8;
    request.__set_username(user_);
    // A cancel would otherwise wait for up to five seconds.
    request.__set_configuration({{"set:hiveconf:hive.server2.long.polling.timeout", "100ms"}});
    tcli::TOpenSessionResp reply;
    client_.OpenSession(reply, request);
    check(reply.status);
    session_ = reply.sessionHandle;
  }
  ServerSession(const ServerSession&) = delete;
  ServerSession& operator=(const ServerSession&) = delete;

  ~ServerSession() {
    if (!is_answering_) return;
    try {
      tcli::TCloseSessionReq request;
      request.sessionHandle = session_;
      tcli::TCloseSessionResp reply;
      client_.CloseSession(reply, request);
    } catch (const std::exception& error) {
      log::warning(absl::StrCat("a session on Spark was not closed: ", error.what()));
    }
  }

  tcli::TOperationHandle run(const std::string& statement) {
    tcli::TExecuteStatementReq request;
    request.sessionHandle = session_;
    request.statement = statement;
    request.__set_runAsync(true);
    const auto operation = ask(&tcli::TCLIServiceClient::ExecuteStatement, request).operationHandle;
    while (!has_finished(operation)) {
      stop_if_cancelled(operation);
      std::this_thread::sleep_for(kPause);
    }
    return operation;
  }

  /// The first row's second column, which is text. Empty if there is none.
  std::string look_up(const std::string& statement) {
    tcli::TFetchResultsReq request;
    request.operationHandle = run(statement);
    request.maxRows = 1;
    const auto columns = ask(&tcli::TCLIServiceClient::FetchResults, request).results.columns;
    return columns.size() < 2 || columns[1].stringVal.values.empty()
               ? ""
               : columns[1].stringVal.values[0];
  }

 private:
  template <class Reply, class Request>
  Reply ask(void (tcli::TCLIServiceClient::*method)(Reply&, const Request&),
            const Request& request) {
    Reply reply;
    is_answering_ = false;
    (client_.*method)(reply, request);
    is_answering_ = true;
    check(reply.status);
    return reply;
  }

  /// Spark marks an operation as failed a moment before it records why.
  tcli::TGetOperationStatusResp status_of(const tcli::TOperationHandle& operation) {
    constexpr int kMostAttempts = 100;
    constexpr std::chrono::milliseconds kMoment(20);
    tcli::TGetOperationStatusReq request;
    request.operationHandle = operation;
    for (int attempt = 1;; ++attempt) {
      auto reply = ask(&tcli::TCLIServiceClient::GetOperationStatus, request);
      const bool lacks_cause =
          reply.operationState == State::ERROR_STATE && reply.errorMessage.empty();
      if (!lacks_cause || attempt == kMostAttempts) return reply;
      std::this_thread::sleep_for(kMoment);
    }
  }

  bool has_finished(const tcli::TOperationHandle& operation) {
    const auto reply = status_of(operation);
    const auto state = reply.operationState;
    if (state == State::INITIALIZED_STATE || state == State::PENDING_STATE ||
        state == State::RUNNING_STATE)
      return false;
    if (state == State::FINISHED_STATE) return true;
    raise_report(state == State::ERROR_STATE ? reply.errorMessage : "the job was stopped there");
  }

  void stop_if_cancelled(const tcli::TOperationHandle& operation) {
    try {
      execution_.check_cancelled();
    } catch (const Error&) {
      tcli::TCancelOperationReq request;
      request.operationHandle = operation;
      tcli::TCancelOperationResp reply;
      client_.CancelOperation(reply, request);
      throw;
    }
  }

  const Execution& execution_;
  std::string user_;
  std::string password_;
  tcli::TCLIServiceClient client_;
  tcli::TSessionHandle session_;
  bool is_answering_ = true;
};

bool names_this_machine(std::string_view address) {
  static const RE2 kLoopback(R"(localhost|(^|/)127\.|::1\b)");
  return RE2::PartialMatch(address, kLoopback);
}

/// Shows Spark a view that no other catalog can have, not even a copy of this one.
bool sees_new_view(Context& context, ServerSession& session) {
  hms::Table view;
  view.dbName = context.catalog.database();
  view.tableName = "skep_spark_check_" + unique_id();
  view.__set_owner(context.environment.user);
  view.__set_tableType(std::string(table_type::kView));
  view.__set_viewOriginalText("SELECT 1");
  view.__set_viewExpandedText("SELECT 1");
  view.__set_sd(new_storage({.format = "textfile"}, {{"one", Kind::kInt}}, context.settings));
  Client& client = context.catalog.client();
  client.create_table(view);
  bool is_seen = false;
  std::exception_ptr failure;
  try {
    is_seen = !session
                   .look_up(absl::StrCat("SHOW TABLES IN ", spell_database(view.dbName), " LIKE ",
                                         spell_string(view.tableName)))
                   .empty();
  } catch (const Error& error) {
    // Spark refuses a database that it lacks.
    if (error.kind() != ErrorKind::kUnsupported) failure = std::current_exception();
  } catch (const thrift::TException&) {
    failure = std::current_exception();
  }
  client.drop_table(view.dbName, view.tableName, {.purge = true});
  if (failure) std::rethrow_exception(failure);
  return is_seen;
}

void check_catalog(Context& context, const ServerAddress& address, ServerSession& session) {
  const std::string& ours = context.settings.uris;
  const std::string theirs = session.look_up("SET hive.metastore.uris");
  const bool is_same_address = !ours.empty() && ours == theirs &&
                               (!names_this_machine(ours) || names_this_machine(address.host));
  if (is_same_address || sees_new_view(context, session)) return;
  fail(ErrorKind::kFailed, address.name(),
       " does not see this catalog: its hive.metastore.uris is ",
       theirs.starts_with("thrift:") ? theirs : "not set", ", and this statement uses ",
       ours.empty() ? "a store in its own process, which skep serve must serve to Spark" : ours,
       kWayOut);
}

}  // namespace

void run_on_server(Context& context, const Script& script) {
  const ServerAddress address = ServerAddress::parse(context.settings.spark_server);
  bool has_started = false;
  try {
    ServerSession session(address, context);
    check_catalog(context, address, session);
    has_started = true;
    for (const std::string& statement : script) session.run(statement);
  } catch (const thrift::TException& error) {
    context.environment.execution.check_cancelled();
    if (has_started) fail(ErrorKind::kFailed, address.name(), " stopped answering: ", error.what());
    fail(ErrorKind::kFailed, "cannot reach ", address.name(), ": ", error.what(), kWayOut);
  }
}

}  // namespace skep::query::spark
