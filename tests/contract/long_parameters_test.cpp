// A table's long parameters are stored apart from it, which no client may notice.

#include <absl/strings/str_cat.h>

#include <random>

#include "support/api.h"
#include "support/requests.h"
#include "support/rows.h"

namespace skep::test {
namespace {

struct LongParameters : Fixture {
  hms::Table table = api.create(with_long_parameters(sample_table("db", "t")));
};

}  // namespace

TEST_CASE_METHOD(LongParameters, "a write stores only the long parameters that it changes") {
  const std::int64_t stored = rows_in<"skep_long_parameters">(sandbox);
  REQUIRE(stored > 0);
  table.parameters["short"] = "1";
  api.alter(table);
  api.rename(api.table("db", "t"), "db", "u");
  table = api.table("db", "u");
  api.update_table_column_statistics(statistics_of(table, {integer_statistics("id", 1, 9)}));
  api.truncate_table("db", "u", {});
  api.drop(table);
  REQUIRE(skep({"undrop", "db.u"}).status == 0);
  CHECK(rows_in<"skep_long_parameters">(sandbox) == stored);

  auto update = about<hms::TableParamsUpdate>(table);
  update.parameters = {{"schema.part.1", std::string(2000, 'x')}, {"schema.part.2", "short"}};
  api.update_table_params({update});
  CHECK(rows_in<"skep_long_parameters">(sandbox) == stored + 1);
  const Parameters now = api.table("db", "u").parameters;
  CHECK(now.at("schema.part.0") == table.parameters.at("schema.part.0"));
  CHECK(now.at("schema.part.1") == std::string(2000, 'x'));
  CHECK(now.at("schema.part.2") == "short");
}

TEST_CASE_METHOD(LongParameters, "long parameters serve in conditions, filters and views") {
  const std::string old_value = table.parameters.at("schema.part.3");
  table.parameters["schema.part.3"] += "changed";
  const auto alter_if = [&](const std::string& value) {
    api.alter(table,
              {{"expected_parameter_key", "schema.part.3"}, {"expected_parameter_value", value}});
  };
  CHECK_THAT(FAILURE(alter_if("other")), ContainsSubstring(old_value));
  alter_if(old_value);
  CHECK(api.get(&Api::get_table_names_by_filter, "db",
                R"(hive_filter_field_params__schema.part.3 like ".*changed")",
                kAll) == Strings{"t"});
  CHECK(api.get(&Api::get_table_objects_by_name, "db", {"t"}) == std::vector{api.table("db", "t")});
  CHECK(Prompt(sandbox).ask(
            R"(SELECT "PARAM_VALUE" FROM "TABLE_PARAMS" WHERE "PARAM_KEY" = 'schema.part.3')") ==
        Strings{old_value + "changed"});
}

TEST_CASE_METHOD(LongParameters, "a long parameter must be UTF-8, and a padded flag still counts") {
  table.parameters["EXTERNAL"] = "TRUE" + std::string(2000, ' ');
  api.alter(table);
  table.parameters["schema.part.1"] += '\xFF';
  CHECK_THAT(FAILURE(api.alter(table)), ContainsSubstring("not UTF-8"));
  api.drop(table);
  CHECK(sandbox.has("db/t"));
}

TEST_CASE_METHOD(LongParameters, "random parameters come back as they were sent") {
  api.alter(table);  // Which counts its files.
  table = api.table("db", "t");
  std::mt19937 random(1);
  const Strings pieces = {"a", "\"", "é", std::string(1, '\0'), " "};
  for (int round = 0; round < 60; ++round) {
    for (int change = 0; change < 4; ++change) {
      const std::string key = absl::StrCat("schema.part.", random() % 14);
      std::string& value = table.parameters[key] = "";
      const std::string& piece = pieces[random() % pieces.size()];
      for (size_t count = random() % 3 == 0 ? random() % 1100 : random() % 9000; count > 0; --count)
        value += piece;
      if (random() % 6 == 0) table.parameters.erase(key);
    }
    api.alter(table);
    REQUIRE(api.table("db", "t").parameters == table.parameters);
  }
}

}  // namespace skep::test
