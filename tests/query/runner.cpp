#include "runner.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "query/session/printer.h"
#include "query/session/script.h"
#include "query/session/session.h"
#include "server/local_transport.h"

namespace skep::test {
namespace {

std::vector<Property> properties_of(const Sandbox& sandbox, const Strings& settings) {
  std::vector<Property> properties = {
      {"skep.store", sandbox.store(), "test"},
      {"hive.metastore.warehouse.dir", sandbox.location("warehouse"), "test"},
      {"hive.local.time.zone", "UTC", "test"}};
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    properties.push_back(
        {setting.substr(0, equals),
         absl::StrReplaceAll(setting.substr(equals + 1), {{"@/", sandbox.path().string() + "/"}}),
         "test"});
  }
  return properties;
}

Settings without_audits(Settings settings) {
  settings.audits = false;
  return settings;
}

ClientOptions as_the_command_connects() {
  ClientOptions options;
  options.insert_only_tables = true;
  return options;
}

}  // namespace

struct Runner::Parts {
  Parts(const std::vector<Property>& properties, Strings& notices, Seat seat)
      : settings(without_audits(Settings::from(properties))),
        files(settings, seat == Seat::kRemote),
        session(engine, files, client, settings,
                {.user = "tester",
                 .properties = properties,
                 .notify = [&notices](const std::string& line) { notices.push_back(line); },
                 .is_remote = seat == Seat::kRemote}) {}

  Settings settings;
  server::Metastore metastore{settings, sql::IfMissing::kCreate};
  Client client{server::connect_locally(metastore), as_the_command_connects()};
  query::Files files;
  query::Engine engine{settings};
  query::Session session;
};

Runner::Runner(const Strings& settings, Seat seat)
    : parts_(std::make_unique<Parts>(properties_of(sandbox, settings), notices, seat)) {}

Runner::~Runner() = default;

Strings Runner::run(const std::string& script) {
  std::string text;
  for (const query::ScriptStatement& statement : query::split_script(script)) {
    text.clear();
    const query::Result result = session().execute(statement.text);
    if (!result.rows) continue;
    query::Printer printer(result.rows->fields(), query::Style::kTabs,
                           session().settings().prints_header && !result.is_setting);
    for (bool more = true; more;) {
      const query::Batch batch = result.rows->next();
      printer.append(text, batch);
      more = batch.rows > 0;
    }
  }
  Strings lines = absl::StrSplit(text, '\n');
  lines.pop_back();
  return lines;
}

std::string Runner::error(const std::string& script) {
  try {
    run(script);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

Client& Runner::client() { return parts_->client; }

query::Session& Runner::session() { return parts_->session; }

}  // namespace skep::test
