#include "hs2_logins/front_door.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <re2/re2.h>
#include <skep/tcli/TCLIService.h>
#include <thrift/protocol/TBinaryProtocol.h>

#include <algorithm>
#include <csignal>

#include "security/password_file.h"
#include "transports.h"

namespace skep::test {
namespace {

namespace thrift = apache::thrift;

Strings command_for(const Sandbox& sandbox, const Strings& settings) {
  Strings words = {"hiveserver2", "--port=0", "--hiveconf=hive.server2.thrift.http.port=0"};
  const auto names_server = [](const std::string& one) { return absl::StrContains(one, ".uris="); };
  if (std::ranges::none_of(settings, names_server))
    words = words + Strings{"--store=" + sandbox.store(), "--warehouse=warehouse"};
  for (const std::string& setting : settings) words.push_back("--hiveconf=" + setting);
  return words;
}

void check(const tcli::TStatus& status) {
  if (status.statusCode != tcli::TStatusCode::SUCCESS_STATUS)
    throw Error(ErrorKind::kFailed, status.errorMessage);
}

bool uses_http(const Strings& settings) { return site_options(properties_of(settings)).http; }

}  // namespace

int announced_port(Process& process, const std::string& after_port) {
  const RE2 line(R"( serving jdbc:hive2://[\d.]+:(\d+))" + after_port + ".*\n");
  int port = 0;
  eventually(
      [&] { return RE2::PartialMatch(process.errors(), line, &port) || !process.is_running(); });
  if (port == 0) throw std::runtime_error("the server did not start: " + process.errors());
  return port;
}

FrontDoor::FrontDoor(const Sandbox& sandbox, const Strings& settings, const Strings& environment)
    : Process(sandbox, command_for(sandbox, settings), environment), port_(announced_port(*this)) {}

FrontDoor::~FrontDoor() {
  const int status = stop(SIGTERM);
  INFO(errors());
  CHECK(status == 0);
}

int FrontDoor::http_port() const {
  int port = 0;
  eventually([&] { return RE2::PartialMatch(errors(), R"(:(\d+)/;transportMode=http)", &port); });
  return port;
}

std::string refusal_to_start(const Sandbox& sandbox, const Strings& settings,
                             const Strings& environment) {
  const Outcome outcome = run_skep(sandbox, command_for(sandbox, settings), environment);
  CHECK(outcome.status == 1);
  return outcome.errors;
}

Visit::Visit(const FrontDoor& server, const Strings& settings,
             const std::map<std::string, std::string>& configuration)
    : Visit(uses_http(settings) ? server.http_port() : server.port(), settings, configuration) {}

Visit::Visit(int port, const Strings& settings,
             const std::map<std::string, std::string>& configuration)
    : options_(site_options(properties_of(settings))) {
  const wire::Address address{"", "127.0.0.1", port};
  const auto socket = std::make_shared<wire::Socket>(address, std::chrono::minutes(1));
  client_ =
      std::make_unique<tcli::TCLIServiceClient>(std::make_shared<thrift::protocol::TBinaryProtocol>(
          std::make_shared<thrift::transport::TBufferedTransport>(
              detail::open_transport(socket, address, options_), 64 * 1024)));
  tcli::TOpenSessionReq request;
  request.__set_username("claimed");
  request.__set_configuration(configuration);
  tcli::TOpenSessionResp response;
  client_->OpenSession(response, request);
  check(response.status);
  session_ = std::make_unique<tcli::TSessionHandle>(response.sessionHandle);
}

Visit::~Visit() = default;

void Visit::send(const std::string& statement) {
  tcli::TExecuteStatementReq request;
  request.sessionHandle = *session_;
  request.statement = statement;
  client_->send_ExecuteStatement(request);
}

Strings Visit::run(const std::string& statement) {
  send(statement);
  tcli::TExecuteStatementResp response;
  client_->recv_ExecuteStatement(response);
  check(response.status);
  if (!response.operationHandle.hasResultSet) return {};
  tcli::TFetchResultsReq fetch;
  fetch.operationHandle = response.operationHandle;
  fetch.maxRows = 1000;
  tcli::TFetchResultsResp rows;
  client_->FetchResults(rows, fetch);
  check(rows.status);
  return rows.results.columns.at(0).stringVal.values;
}

std::string visitor(const FrontDoor& server, const Strings& settings,
                    const std::map<std::string, std::string>& configuration) {
  try {
    return Visit(server, settings, configuration).run("SELECT current_user()").at(0);
  } catch (const std::exception& failure) {
    return absl::StrCat("refused: ", failure.what());
  }
}

Strings hiveserver2_passwords(const Sandbox& sandbox, const Strings& users) {
  const std::string file = sandbox.path("hiveserver2-passwords");
  for (const std::string& user : users) security::change_password(file, user, password_of(user));
  return {"skep.hiveserver2.password.file=" + file};
}

Strings over_cliservice() {
  return over_http() + Strings{"metastore.client.thrift.http.path=cliservice"};
}

Strings on_both_ports() { return {"hive.server2.transport.mode=all"}; }

}  // namespace skep::test
