#include "caller.h"

#include <absl/strings/str_cat.h>

#include <format>

#include "server/local_transport.h"

namespace skep::test {
namespace {

using Api = tcli::TCLIServiceIf;

template <class Value>
std::string shown(const Value& value) {
  return absl::StrCat(value);
}

std::string shown(double value) { return std::format("{:.15g}", value); }

/// Calls `visit` with the arm that is set.
template <class Union, class Visit>
void visit_arm(const Union& either, const Visit& visit) {
  if (either.__isset.boolVal) visit(either.boolVal);
  if (either.__isset.byteVal) visit(either.byteVal);
  if (either.__isset.i16Val) visit(either.i16Val);
  if (either.__isset.i32Val) visit(either.i32Val);
  if (either.__isset.i64Val) visit(either.i64Val);
  if (either.__isset.doubleVal) visit(either.doubleVal);
  if (either.__isset.stringVal) visit(either.stringVal);
  if constexpr (std::is_same_v<Union, tcli::TColumn>) {
    if (either.__isset.binaryVal) visit(either.binaryVal);
  }
}

std::vector<Property> properties_of(const Sandbox& sandbox, const Pairs& settings) {
  std::vector<Property> properties = {
      {"skep.store", sandbox.store(), "test"},
      {"hive.metastore.warehouse.dir", sandbox.location("warehouse"), "test"},
      {"hive.server2.long.polling.timeout", "20", "test"},
      {"hive.local.time.zone", "UTC", "test"}};
  for (const auto& [key, value] : settings) properties.push_back({key, value, "test"});
  return properties;
}

Settings quiet_settings(const std::vector<Property>& properties) {
  Settings settings = Settings::from(properties);
  settings.audits = false;
  return settings;
}

}  // namespace

std::string numbers(size_t count) {
  return absl::StrCat("(SELECT posexplode(split(space(", count - 1, "), ' ')) AS (i, blank))");
}

std::string endless_query() {
  const std::string many = numbers(100'000);
  return absl::StrCat("SELECT max(a.i + b.i * c.i) AS m FROM ", many, " a, ", many, " b, ", many,
                      " c");
}

Strings lines_of(const tcli::TRowSet& set) {
  Strings lines;
  for (const tcli::TRow& row : set.rows) {
    std::string& line = lines.emplace_back();
    for (const tcli::TColumnValue& cell : row.colVals) {
      visit_arm(cell, [&](const auto& arm) {
        absl::StrAppend(&line, arm.__isset.value ? shown(arm.value) : "NULL", "|");
      });
    }
  }
  for (const tcli::TColumn& column : set.columns) {
    visit_arm(column, [&](const auto& arm) {
      lines.resize(arm.values.size());
      for (size_t i = 0; i < lines.size(); ++i) {
        const bool is_null = (static_cast<unsigned char>(arm.nulls.at(i / 8)) >> i % 8 & 1U) != 0;
        absl::StrAppend(&lines[i], is_null ? "NULL" : shown(arm.values[i]), "|");
      }
    });
  }
  for (std::string& line : lines) line.pop_back();
  return lines;
}

Caller::Caller(std::shared_ptr<Api> connection, const tcli::TOpenSessionReq& request)
    : service(std::move(connection)) {
  opened = call(&Api::OpenSession, request);
}

void Caller::check(const tcli::TStatus& status) {
  if (status.statusCode == tcli::TStatusCode::SUCCESS_STATUS) return;
  throw std::runtime_error(
      absl::StrCat(status.sqlState, " ", status.errorCode, " ", status.errorMessage));
}

Caller::Handle Caller::execute(const std::string& statement, const Pairs& overlay) {
  tcli::TExecuteStatementReq request;
  request.statement = statement;
  request.__set_confOverlay(overlay);
  return call(&Api::ExecuteStatement, request).operationHandle;
}

Caller::Handle Caller::submit(const std::string& statement, std::int64_t timeout) {
  tcli::TExecuteStatementReq request;
  request.statement = statement;
  request.__set_runAsync(true);
  request.__set_queryTimeout(timeout);
  return call(&Api::ExecuteStatement, request).operationHandle;
}

tcli::TGetOperationStatusResp Caller::outcome(const Handle& handle) {
  while (true) {
    auto status = ask(&Api::GetOperationStatus, handle);
    if (status.__isset.operationCompleted) return status;
  }
}

tcli::TOperationState::type Caller::state(const Handle& handle) {
  return ask(&Api::GetOperationStatus, handle).operationState;
}

tcli::TFetchResultsResp Caller::fetch(const Handle& handle, std::int64_t rows, bool from_start,
                                      std::int16_t type) {
  tcli::TFetchResultsReq request;
  request.operationHandle = handle;
  request.maxRows = rows;
  request.__set_fetchType(type);
  if (from_start) request.orientation = tcli::TFetchOrientation::FETCH_FIRST;
  return call(&Api::FetchResults, request);
}

Strings Caller::rows(const Handle& handle, std::int64_t at_once) {
  Strings all;
  for (bool goes_on = true; goes_on;) {
    const Strings lines = lines_of(fetch(handle, at_once).results);
    all.insert(all.end(), lines.begin(), lines.end());
    goes_on = !lines.empty();
  }
  ask(&Api::CloseOperation, handle);
  return all;
}

struct LocalHiveServer::Parts {
  Parts(const std::vector<Property>& properties, Strings& users)
      : settings(quiet_settings(properties)),
        service(settings, properties,
                {.connect =
                     [this, &users](const security::Identity& user) {
                       users.push_back(user.user);
                       return std::make_unique<Client>(server::connect_locally(metastore));
                     },
                 .act_for =
                     [](const hs2::Peer& peer, const std::string& other) {
                       if (peer.identity.user != "hue") security::refuse("only hue is a proxy");
                       security::Identity user = peer.identity;
                       user.user = other;
                       return user;
                     }}) {}

  Settings settings;
  server::Metastore metastore{settings, sql::IfMissing::kCreate};
  hs2::Service service;
};

LocalHiveServer::LocalHiveServer(const Pairs& settings)
    : parts_(std::make_unique<Parts>(properties_of(sandbox, settings), catalog_users)) {}

LocalHiveServer::~LocalHiveServer() = default;

hs2::Service& LocalHiveServer::service() { return parts_->service; }

Caller LocalHiveServer::connect(const tcli::TOpenSessionReq& request, hs2::Peer peer) {
  return Caller(service().handler(std::move(peer)), request);
}

}  // namespace skep::test
