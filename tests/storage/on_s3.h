#pragma once

#include <optional>

#include "mock_s3.h"
#include "support/api.h"

namespace skep::test {

using Verdict = MockS3::Verdict;

inline constexpr const char* kAccessKey = "AKIAOFTHETESTS";
inline constexpr const char* kSecretKey = "hush/hush";

/// A server that reaches a mock store, with the database `db` at `s3a://b/db`.
struct OnS3 {
  explicit OnS3(Strings more = {}) : settings(std::move(more)) {
    // A long wait keeps drops in the foreground, however busy the machine.
    settings.insert(settings.begin(),
                    {"fs.s3a.endpoint=" + s3.url(), std::string("fs.s3a.access.key=") + kAccessKey,
                     std::string("fs.s3a.secret.key=") + kSecretKey, "skep.storage.move.wait=1m"});
    start();
    api->create_database(sample_database("db", "s3a://b/db"));
  }
  OnS3(const OnS3&) = delete;
  OnS3& operator=(const OnS3&) = delete;
  ~OnS3() { s3.on_request({}); }

  void start() {
    server.emplace(sandbox, settings);
    api.emplace(server->port());
  }

  /// Gives `verdict` to the requests with that action, or to all if it is empty.
  void answer(const std::string& action, Verdict verdict) {
    s3.on_request([=](const MockS3::Request& request) {
      return action.empty() || request.action == action ? verdict : Verdict::kServe;
    });
  }

  /// Returns the names.
  Strings fill(const std::string& directory, int count) {
    for (int i = 0; i < count; ++i) s3.put(directory + "/part-" + std::to_string(i));
    return s3.files(directory);
  }

  [[nodiscard]] Outcome skep(Strings arguments) const {
    arguments.push_back("--store=" + sandbox.store());
    for (const std::string& setting : settings) arguments.push_back("--hiveconf=" + setting);
    return run_skep(sandbox, arguments);
  }

  void truncate(const std::string& name) {
    hms::TruncateTableRequest request;
    request.dbName = "db";
    request.tblName = name;
    api->get(&Api::truncate_table_req, request);
  }

  Strings tables() { return api->get(&Api::get_all_tables, "db"); }

  MockS3 s3;
  Sandbox sandbox;
  Strings settings;
  std::optional<Server> server;
  std::optional<Api> api;
};

}  // namespace skep::test
