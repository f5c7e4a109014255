#include "support/api.h"
#include "support/requests.h"

namespace skep::test {
namespace {

template <class Constraint>
Constraint on(const hms::Table& table, const std::string& column_name, int position = 1) {
  auto constraint = about<Constraint>(table);
  constraint.__set_column(column_name);
  constraint.rely = true;
  if constexpr (requires { constraint.position; }) constraint.position = position;
  return constraint;
}

hms::SQLForeignKey referring(const hms::Table& child, const hms::Table& parent,
                             const std::string& column_name) {
  auto key = on<hms::SQLForeignKey>(child, column_name);
  key.parentDbName = parent.dbName;
  key.parentTblName = parent.tableName;
  key.parentColumn = column_name;
  return key;
}

hms::SQLAllTableConstraints constraints_of(Api& api, const std::string& name) {
  return api
      .get(&Api::get_all_table_constraints,
           about<hms::TableConstraintsRequest>(sample_table("db", name)))
      .constraints;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "a table is created with all six kinds of constraint, or not at all") {
  hms::CreateTableRequest request;
  const hms::Table& table = request.definition = sample_table("db", "t", {column("p", "int")});
  request.__set_primaryKeys(
      {on<hms::SQLPrimaryKey>(table, "ID"), on<hms::SQLPrimaryKey>(table, "p", 2)});
  request.__set_uniqueConstraints(
      {on<hms::SQLUniqueConstraint>(table, "id"), on<hms::SQLUniqueConstraint>(table, "name")});
  request.__set_foreignKeys({referring(table, table, "name")});
  request.__set_notNullConstraints({on<hms::SQLNotNullConstraint>(table, "id")});
  request.__set_defaultConstraints({on<hms::SQLDefaultConstraint>(table, "missing")});
  request.__set_checkConstraints({about<hms::SQLCheckConstraint>(table)});
  request.checkConstraints[0].expression = "id > p";
  CHECK(FAILURE(api.create_table_req(request)) ==
        "InvalidObject: Column missing not found in db.t");
  CHECK(api.get(&Api::get_all_tables, "db").empty());

  request.defaultConstraints[0].column = "name";
  api.create_table_req(request);
  const auto all = constraints_of(api, "t");
  REQUIRE(all.primaryKeys.size() == 2);
  CHECK(all.primaryKeys[0].name == all.primaryKeys[1].name);
  REQUIRE(all.uniqueConstraints.size() == 2);
  CHECK(all.uniqueConstraints[0].name != all.uniqueConstraints[1].name);
  CHECK(all.foreignKeys.at(0).parentKeyName == all.uniqueConstraints[1].name);
  CHECK(all.notNullConstraints.at(0).rely);
  CHECK(all.defaultConstraints.at(0).column == "name");
  CHECK(all.checkConstraints.at(0).expression == "id > p");
  CHECK_FALSE(all.checkConstraints.at(0).__isset.column);

  auto drop = about<hms::DropConstraintRequest>(table);
  drop.name = all.primaryKeys[0].name;
  api.drop_constraint(drop);
  CHECK(api.get(&Api::get_primary_keys, about<hms::TableConstraintsRequest>(table))
            .constraints.empty());
  CHECK_THAT(FAILURE(api.drop_constraint(drop)), ContainsSubstring("does not exist"));
}

TEST_CASE_METHOD(Fixture, "constraints follow renames of tables and columns, drops and undrops") {
  hms::Table parent = api.create(sample_table("db", "parent"));
  const hms::Table child = api.create(sample_table("db", "child"));
  hms::ForeignKeys foreign;
  foreign.constraints = {referring(child, parent, "id")};
  CHECK_THAT(FAILURE(api.add_foreign_key(foreign)), ContainsSubstring("no primary or unique key"));
  hms::PrimaryKeys primary;
  primary.constraints = {on<hms::SQLPrimaryKey>(parent, "id"),
                         on<hms::SQLPrimaryKey>(parent, "ID", 2)};
  CHECK_THAT(FAILURE(api.add_primary_key(primary)), ContainsSubstring("the column id twice"));
  primary.constraints.pop_back();
  api.add_primary_key(primary);
  CHECK_THAT(FAILURE(api.add_primary_key(primary)),
             ContainsSubstring("Primary key already exists"));
  api.add_foreign_key(foreign);
  auto drop = about<hms::DropConstraintRequest>(parent);
  drop.name = constraints_of(api, "parent").primaryKeys.at(0).name;
  CHECK_THAT(FAILURE(api.drop_constraint(drop)), ContainsSubstring("of db.child refers to"));

  api.setMetaConf("hive.metastore.disallow.incompatible.col.type.changes", "false");
  parent.sd.cols.front().name = "key";
  std::ranges::reverse(parent.sd.cols);
  api.rename(parent, "db", "renamed");
  hms::ForeignKeysRequest referring_to;
  referring_to.__set_parentDbName("db");
  referring_to.__set_parentTblName("renamed");
  const hms::SQLForeignKey key = api.get(&Api::get_foreign_keys, referring_to).constraints.at(0);
  CHECK(Strings{key.tblName, key.column, key.parentTblName, key.parentColumn} ==
        Strings{"child", "id", "renamed", "key"});

  parent = api.table("db", "renamed");
  api.drop(parent);
  CHECK(constraints_of(api, "child").foreignKeys.empty());
  REQUIRE(skep({"undrop", "db.renamed"}).status == 0);
  CHECK(constraints_of(api, "child").foreignKeys == std::vector{key});

  hms::NotificationEventRequest since;
  since.lastEvent = api.get(&Api::get_current_notificationEventId).eventId;
  since.__set_eventTypeList({"DROP_CONSTRAINT"});
  parent.sd.cols.pop_back();
  api.alter(parent);
  CHECK(api.get(&Api::get_next_notification, since).events.size() == 2);
  CHECK(constraints_of(api, "renamed").primaryKeys.empty());
  CHECK(constraints_of(api, "child").foreignKeys.empty());
}

}  // namespace skep::test
