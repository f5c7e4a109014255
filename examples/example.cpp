// A round through the client library, the same against Skep and Hive 2.3, 3.1 and 4. It makes the
// database `skep_example`, and drops it again.
//
//     skep-example [thrift://HOST:PORT]     with no address, that of $HIVE_CONF_DIR/hive-site.xml

#include <skep/client.h>

#include <iostream>
#include <optional>

namespace {

namespace hms = skep::hms;

constexpr const char* kDatabase = "skep_example";
constexpr const char* kTable = "orders";

hms::FieldSchema column(const std::string& name, const std::string& type) {
  hms::FieldSchema field;
  field.name = name;
  field.type = type;
  return field;
}

void create(skep::Client& client) {
  hms::Database database;
  database.name = kDatabase;
  client.create_database(database);

  // An optional field is sent only if it was assigned through its setter.
  hms::SerDeInfo serde;
  serde.__set_serializationLib("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
  hms::StorageDescriptor storage;
  storage.cols = {column("id", "bigint"), column("item", "string")};
  storage.__set_serdeInfo(serde);
  storage.__set_inputFormat("org.apache.hadoop.mapred.TextInputFormat");
  storage.__set_outputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");

  hms::Table table;
  table.dbName = kDatabase;
  table.tableName = kTable;
  table.tableType = "MANAGED_TABLE";
  table.partitionKeys = {column("day", "string")};
  table.parameters["version"] = "1";
  table.__set_sd(storage);
  client.create_table(table);

  std::vector<hms::Partition> partitions;
  for (const char* day : {"2024-01-01", "2024-01-02", "2024-01-03"}) {
    hms::Partition& partition = partitions.emplace_back();
    partition.dbName = kDatabase;
    partition.tableName = kTable;
    partition.values = {day};
    partition.__set_sd(storage);
  }
  client.add_partitions(partitions, {.if_not_exists = true});
}

void read(skep::Client& client) {
  // This program reads no files, so no table need be kept from it. A site file can say so too.
  client.set_setting("hive.metastore.client.capability.check", "false");
  const hms::Database database = client.get_database(kDatabase);
  for (const std::string& name : client.table_names(database.name)) {
    for (const hms::FieldSchema& field : client.get_table(database.name, name).sd.cols) {
      std::cout << "column " << name << '.' << field.name << ' ' << field.type << '\n';
    }
  }
  for (const auto& partition : client.partitions(kDatabase, kTable, "day > '2024-01-01'")) {
    std::cout << "partition " << partition.values.front() << '\n';
  }
}

void commit(skep::Client& client) {
  const skep::Lock lock = client.lock({kDatabase, kTable});
  hms::Table table = client.get_table(kDatabase, kTable);
  const skep::ExpectedParameter as_read{"version", table.parameters["version"]};
  table.parameters["version"] = "2";
  try {
    if (client.alter_table_if(kDatabase, kTable, table, as_read) == skep::AlterResult::kConflict) {
      std::cout << "another writer came first\n";
    }
  } catch (const skep::Error& error) {
    if (error.kind() != skep::ErrorKind::kUnsupported) throw;
    lock.confirm();  // On this server, the lock alone keeps writers apart.
    client.alter_table(kDatabase, kTable, table);
  }
  std::cout << "version " << client.get_table(kDatabase, kTable).parameters["version"] << '\n';
}

void analyze(skep::Client& client) {
  hms::LongColumnStatsData numbers;
  numbers.numDVs = 42;
  hms::ColumnStatisticsObj id;
  id.colName = "id";
  id.colType = "bigint";
  id.statsData.__set_longStats(numbers);
  const skep::Target first_day{kDatabase, kTable, "day=2024-01-01"};
  client.set_statistics(first_day, {id});
  for (const auto& found : client.get_statistics(first_day, {"id", "item"})) {
    std::cout << "distinct " << found.colName << ' ' << found.statsData.longStats.numDVs << '\n';
  }
}

/// Hive 3 and 4 keep their events from all but proxy users, unless told otherwise.
std::optional<std::int64_t> latest_event(skep::Client& client) {
  try {
    return client.current_event_id();
  } catch (const skep::Error&) {
    return std::nullopt;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    skep::Client client = argc > 1 ? skep::Client(argv[1]) : skep::Client();
    const auto start = latest_event(client);
    create(client);
    read(client);
    commit(client);
    analyze(client);
    client.drop_database(kDatabase, /*cascade=*/true);
    if (start) {
      for (const auto& event : client.events_after(*start)) {
        std::cout << "event " << event.eventType << '\n';
      }
    }
  } catch (const skep::Error& error) {
    std::cerr << "skep-example: " << error.what() << '\n';
    return 1;
  }
}
