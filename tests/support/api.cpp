#include "support/api.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "base/log.h"
#include "store/validation.h"
#include "support/rows.h"
#include "support/wire.h"

namespace skep::test {
namespace {

namespace thrift = apache::thrift;
using Buffered = thrift::transport::TBufferedTransport;

std::shared_ptr<thrift::protocol::TProtocol> connect(int port) {
  [[maybe_unused]] static const bool kIsSilent = (log::silence_thrift(), true);
  const auto socket = open_socket(port);
  const auto transport = std::make_shared<Buffered>(socket, 64 * 1024, socket->getConfiguration());
  return std::make_shared<thrift::protocol::TBinaryProtocolT<Buffered>>(transport);
}

}  // namespace

Api::Api(int port) : MetastoreClient(connect(port)) {}

hms::Table Api::table(const std::string& database, const std::string& name) {
  return get(&Api::get_table, database, name);
}

hms::Table Api::create(const hms::Table& definition) {
  create_table(definition);
  return table(definition.dbName, definition.tableName);
}

void Api::alter(const hms::Table& definition, const Parameters& context) {
  alter_table_with_environment_context(definition.dbName, definition.tableName, definition,
                                       context_of(context));
}

void Api::rename(const hms::Table& before, const std::string& database, const std::string& name) {
  hms::Table after = before;
  after.dbName = database;
  after.tableName = name;
  alter_table(before.dbName, before.tableName, after);
}

void Api::drop(const hms::Table& table, const Parameters& context) {
  drop_table_with_environment_context(table.dbName, table.tableName, true, context_of(context));
}

hms::Partition Api::add(const hms::Table& table, const Strings& values,
                        const std::string& location) {
  return get(&Api::add_partition, sample_partition(table, values, location));
}

hms::Partition Api::partition(const hms::Table& table, const Strings& values) {
  return get(&Api::get_partition, table.dbName, table.tableName, values);
}

Strings Api::partition_names(const hms::Table& table) {
  return get(&Api::get_partition_names, table.dbName, table.tableName, kAll);
}

Strings Api::filter(const hms::Table& table, const std::string& text) {
  return values_of(get(&Api::get_partitions_by_filter, table.dbName, table.tableName, text, kAll));
}

void Api::drop_partition_of(const hms::Table& table, const Strings& values) {
  drop_partition(table.dbName, table.tableName, values, true);
}

hms::EnvironmentContext context_of(const Parameters& properties) {
  hms::EnvironmentContext context;
  context.properties = properties;
  return context;
}

Strings values_of(const std::vector<hms::Partition>& partitions) {
  Strings joined;
  for (const hms::Partition& partition : partitions)
    joined.push_back(absl::StrJoin(partition.values, "/"));
  return joined;
}

std::string failure_of(const std::function<void()>& call) {
  try {
    call();
    return "none";
  } catch (const thrift::TApplicationException& error) {
    return absl::StrCat("Application: ", error.what());
  } catch (const thrift::transport::TTransportException& error) {
    return absl::StrCat("Transport: ", error.what());
  } catch (const thrift::TException& error) {
    // Generated exceptions describe themselves as `... thrown: KindException(message=text)`.
    constexpr std::string_view kBetween = "Exception(message=";
    const std::string_view text = absl::StripSuffix(
        absl::StripPrefix(error.what(), "TException - service has thrown: "), ")");
    const size_t between = text.find(kBetween);
    if (between == std::string_view::npos) throw;
    return absl::StrCat(text.substr(0, between), ": ", text.substr(between + kBetween.size()));
  } catch (const Error& error) {
    return error.what();
  }
}

Fixture::Fixture(const Strings& settings) : server(sandbox, settings) {
  api.create_database(sample_database("db", sandbox.location("db")));
}

Fixture::~Fixture() {
  Strings faults;
  CHECK_NOTHROW([&] {
    const Prompt prompt(sandbox);
    prompt->begin_read();
    faults = store::find_faults({*prompt});
  }());
  CAPTURE(faults);
  CHECK(faults.empty());
}

Outcome Fixture::skep(Strings arguments) const {
  arguments.push_back("--store=" + sandbox.store());
  return run_skep(sandbox, arguments);
}

}  // namespace skep::test
