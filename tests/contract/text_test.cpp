// Every back end keeps text byte for byte, and orders it so.

#include <random>

#include <ranges>
#include "support/api.h"

namespace skep::test {

TEST_CASE("values that differ only in case, accents or trailing spaces stay apart, in byte order") {
  Fixture fixture({"skep.cache.size=0"});
  Api& api = fixture.api;
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "string")}));
  const Strings values = {"A", "B", "Z",  "_", "a", "a ",   "a  ", "a-b", "ab",
                          "b", "e", "ss", "ß", "é", "数量", "😀",  "😁"};
  for (const std::string& value : std::views::reverse(values)) api.add(table, {value});
  CHECK(values_of(api.get(&Api::get_partitions, "db", "t", kAll)) == values);
  for (const std::string& value : values) {
    CHECK(api.partition(table, {value}).values == Strings{value});
    CHECK(api.filter(table, "p = '" + value + "'") == Strings{value});
  }
}

TEST_CASE_METHOD(Fixture, "any text in a property comes back as it was sent") {
  const Strings pieces = {std::string(1, '\0'),
                          "\x01",
                          "\n",
                          "\r",
                          " ",
                          "\\",
                          "\\u0000",
                          "'",
                          "\"",
                          "?",
                          "$1",
                          ";",
                          "--",
                          "é",
                          "😀",
                          "\xEF\xBF\xBF"};
  std::mt19937 random(1);
  const auto text = [&] {
    std::string made;
    for (auto left = random() % 9; left > 0; --left) made += pieces[random() % pieces.size()];
    return made;
  };
  hms::Table table = sample_table("db", "t");
  for (int i = 0; i < 200; ++i) table.parameters[text()] = text();
  table.parameters["long"] = std::string(size_t{20} << 20U, 'x');
  const Parameters stored = api.create(table).parameters;
  CHECK(std::ranges::includes(stored, table.parameters));
}

TEST_CASE_METHOD(Fixture, "a name that no store could hold is simply not found") {
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "string")}));
  api.add(table, {"1"});
  for (const std::string& odd :
       {std::string("t\0x", 3), std::string("t\xFF"), std::string(5000, 't')}) {
    CHECK_THAT(FAILURE(api.table("db", odd)), StartsWith("NoSuchObject"));
    CHECK_THAT(FAILURE(api.get(&Api::get_database, odd)), StartsWith("NoSuchObject"));
    CHECK(api.get(&Api::get_partitions_by_names, "db", "t", {"p=" + odd, "p=1"}).size() == 1);
  }
}

TEST_CASE_METHOD(Fixture, "an object above MySQL's packet limit is refused by that name",
                 "[mysql]") {
  hms::Table table = sample_table("db", "t");
  table.parameters["long"] = std::string(size_t{70} << 20U, 'x');
  CHECK_THAT(FAILURE(api.create(table)), ContainsSubstring("max_allowed_packet"));
  api.create(sample_table("db", "t"));
}

}  // namespace skep::test
