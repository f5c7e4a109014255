// Calls about databases, tables and partitions.

#include <absl/strings/str_cat.h>

#include "scripts.h"
#include "support/requests.h"

namespace skep::bench {
namespace {

using test::Strings;

constexpr const char* kDb = Shop::kDatabase;
constexpr int kSeveral = Shop::kSeveral;

void read_databases(Shop& shop) {
  shop.time(request(&Service::send_get_database, absl::StrCat("database_", shop.pick(1))));
  shop.time(request(&Service::send_get_all_databases));
  shop.time(request(&Service::send_get_databases, "sho*|default"));
}

void database_life(Shop& shop) {
  const std::string name = shop.own("database");
  hms::Database database = test::sample_database(name, shop.make_directory(name));
  shop.time(request(&Service::send_create_database, database));
  database.parameters["version"] = "2";
  shop.time(request(&Service::send_alter_database, name, database));
  for (int i = 0; i < 10; ++i) shop.create(shop.table(name, absl::StrCat("table_", i)));
  shop.time("drop_database, 10 tables", request(&Service::send_drop_database, name, true, true));
}

void read_tables(Shop& shop) {
  shop.time(get_table_request(kDb, shop.pick_table()));
  hms::GetTablesRequest wanted;
  wanted.dbName = kDb;
  wanted.__set_tblNames(generate(10, [&](int /*i*/) { return shop.pick_table(); }));
  shop.time("get_table_objects_by_name_req, 10",
            request(&Service::send_get_table_objects_by_name_req, wanted));
}

void list_tables(Shop& shop) {
  shop.time(request(&Service::send_get_all_tables, kDb));
  shop.time("get_tables, one name", request(&Service::send_get_tables, kDb, shop.pick_table()));
  shop.time("get_tables, a suffix", request(&Service::send_get_tables, kDb, "*ents"));
  shop.time("get_tables_by_type, views",
            request(&Service::send_get_tables_by_type, kDb, ".*", "VIRTUAL_VIEW"));
  shop.time("get_table_meta, all", request(&Service::send_get_table_meta, kDb, "*", Strings()));
  shop.time("get_table_meta, one name",
            request(&Service::send_get_table_meta, kDb, shop.pick_table(), Strings()));
  shop.time(request(&Service::send_get_materialized_views_for_rewriting, kDb));
}

/// `shape` is added to the name of each call.
void table_life(Shop& shop, const hms::Table& like, const std::string& shape) {
  const std::string name = shop.own("new_" + like.tableName);
  hms::Table table = shop.table(kDb, name, like.partitionKeys, like.sd.cols.size());
  table.parameters = like.parameters;
  shop.time("create_table" + shape, request(&Service::send_create_table, table));
  table.parameters["version"] = "2";
  shop.time("alter_table" + shape, request(&Service::send_alter_table, kDb, name, table));
  shop.time("get_table_req after a write" + shape, get_table_request(kDb, name));
  table.tableName = "re" + name;
  shop.time("rename a table" + shape, request(&Service::send_alter_table, kDb, name, table));
  shop.time("drop_table" + shape, request(&Service::send_drop_table, kDb, table.tableName, true));
}

void read_partitions(Shop& shop) {
  const auto one = [&] { return shop.pick(Shop::kPartitionsPerSize); };
  const auto one_day = [&] { return day(one() / kHours); };
  const auto week = [&] { return mornings_of_a_week(std::max(one() / kHours - 7, 0)); };
  shop.time(request(&Service::send_get_partition, kDb, "events", values_of(one())));
  shop.time(request(&Service::send_get_partition_with_auth, kDb, "events", values_of(one()), "etl",
                    Strings()));
  shop.time("get_partitions_by_names, 100",
            request(&Service::send_get_partitions_by_names, kDb, "events",
                    generate(kSeveral, [&](int /*i*/) { return name_of(one()); })));
  shop.time("get_partitions_by_filter, 84 match",
            request(&Service::send_get_partitions_by_filter, kDb, "events", week(), kAll));
  shop.time(request(&Service::send_get_num_partitions_by_filter, kDb, "events", week()));
  shop.time("get_partitions_ps_with_auth, a day",
            request(&Service::send_get_partitions_ps_with_auth, kDb, "events", Strings{one_day()},
                    kAll, "etl", Strings()));
  shop.time("get_partition_names_ps, a day", request(&Service::send_get_partition_names_ps, kDb,
                                                     "events", Strings{one_day()}, kAll));
}

void list_partitions(Shop& shop) {
  shop.time("get_partition_names, all",
            request(&Service::send_get_partition_names, kDb, "events", kAll));
  auto days = test::about<hms::PartitionValuesRequest>(shop.events);
  days.partitionKeys = {shop.events.partitionKeys.front()};
  shop.time("get_partition_values, all days", request(&Service::send_get_partition_values, days));
}

void partition_life(Shop& shop) {
  const auto values = [&](int hour) { return Strings{shop.own("day"), absl::StrCat(hour)}; };
  const auto at_its_place = [&](int hour) {
    const std::string path = absl::StrCat(kDb, "/events/day=", values(hour)[0], "/hour=", hour);
    return test::sample_partition(shop.events, values(hour), shop.make_directory(path));
  };
  hms::Partition partition = at_its_place(0);
  shop.time(request(&Service::send_add_partition, partition));
  partition.parameters["version"] = "2";
  shop.time(request(&Service::send_alter_partition, kDb, "events", partition));
  partition.values = values(1);
  shop.time(request(&Service::send_rename_partition, kDb, "events", values(0), partition));
  shop.time(request(&Service::send_drop_partition, kDb, "events", values(1), true));
}

void batch_life(Shop& shop) {
  const auto values = [&](int hour) { return Strings{shop.own("batch"), absl::StrCat(hour)}; };
  auto partitions = shop.crowded_partitions(shop.events, values, 0, kSeveral);
  shop.time("add_partitions, 100", request(&Service::send_add_partitions, partitions));
  for (hms::Partition& partition : partitions) partition.parameters["version"] = "2";
  shop.time("alter_partitions, 100",
            request(&Service::send_alter_partitions, kDb, "events", partitions));
  auto drop = test::about<hms::DropPartitionsRequest>(shop.events);
  drop.parts.__set_names(generate(
      kSeveral, [&](int hour) { return absl::StrCat("day=", values(hour)[0], "/hour=", hour); }));
  drop.__set_deleteData(false);
  shop.time("drop_partitions_req, 100", request(&Service::send_drop_partitions_req, drop));
}

void partitioned_table_life(Shop& shop) {
  const std::string name = shop.own("partitioned");
  hms::Table table = shop.create(shop.table(kDb, name, day_and_hour()));
  shop.time("add_partitions, 100 column lists",
            request(&Service::send_add_partitions, shop.varied_partitions(table, 0, kSeveral)));
  table.sd.cols.push_back(test::column("added", "string"));
  shop.time("alter_table_with_cascade, 100 column lists",
            request(&Service::send_alter_table_with_cascade, kDb, name, table, true));
  shop.time("drop_table, 100 partitions", request(&Service::send_drop_table, kDb, name, true));
}

void read_shapes(Shop& shop) {
  for (const auto& [table, shape] :
       {std::pair("wide", ", 2,000 columns"), std::pair("heavy", ", 1 MB")}) {
    shop.time(absl::StrCat("get_table_req", shape), get_table_request(kDb, table));
    shop.time(absl::StrCat("get_partitions, 10", shape),
              request(&Service::send_get_partitions, kDb, table, kAll));
  }
  shop.time(
      "get_partitions_by_names, 100 column lists",
      request(&Service::send_get_partitions_by_names, kDb, "varied", partition_names(0, kSeveral)));
}

void read_five_keys(Shop& shop) {
  const Strings values = five_values(shop.pick(Shop::kPartitionsPerSize));
  const auto time_filter = [&](const std::string& name, const std::string& filter) {
    shop.time(name,
              request(&Service::send_get_partitions_by_filter, kDb, "five_keys", filter, kAll));
  };
  shop.time("get_partition, five keys",
            request(&Service::send_get_partition, kDb, "five_keys", values));
  time_filter(
      "get_partitions_by_filter, first three of five keys",
      absl::StrCat("year = ", values[0], " and month = ", values[1], " and day = ", values[2]));
  time_filter("get_partitions_by_filter, last three of five keys",
              absl::StrCat("day = ", values[2], " and region = '", values[3], "' and kind = '",
                           values[4], "'"));
}

}  // namespace

std::vector<Script> object_scripts() {
  return {
      {"databases", read_databases},
      {"databases", database_life},
      {"tables", read_tables},
      {"tables", [](Shop& shop) { table_life(shop, shop.events, ""); }},
      {"listings", list_tables},
      {"listings", list_partitions},
      {"partitions", read_partitions},
      {"partitions", partition_life},
      {"partitions", batch_life},
      {"shapes", read_shapes},
      {"shapes", read_five_keys},
      {"shapes", partitioned_table_life},
      {"shapes", [](Shop& shop) { table_life(shop, shop.wide, ", 2,000 columns"); }},
      {"shapes", [](Shop& shop) { table_life(shop, shop.heavy, ", 1 MB"); }},
  };
}

}  // namespace skep::bench
