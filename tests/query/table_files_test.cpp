#include <absl/strings/escaping.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runner.h"

namespace skep::test {

using Catch::Matchers::ContainsSubstring;
using namespace std::string_literals;

TEST_CASE("text files give the rows that Hive gives") {
  Runner r;
  std::ifstream cases(SKEP_SOURCE_DIR "/tests/query/data/text-tables.jsonl");
  REQUIRE(cases.is_open());
  for (std::string line; std::getline(cases, line);) {
    const auto sample = nlohmann::json::parse(line);
    const std::string name = sample["name"];
    CAPTURE(name);
    std::string bytes;
    REQUIRE(absl::HexStringToBytes(sample["hex"].get<std::string>(), &bytes));
    r.run("CREATE TABLE " + name + " " + sample["create"].get<std::string>());
    r.sandbox.write("warehouse/" + name + "/data", bytes);
    CHECK(r.run("SELECT * FROM " + name) == sample["rows"].get<Strings>());
  }
}

TEST_CASE("LOAD DATA refuses a file that is plainly not the table's") {
  const auto [storage, bytes, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"TEXTFILE", "1,a\n2,b\n", "separator is ','"},
      {"TEXTFILE", "{\"a\":1}\n{\"a\":2}\n", "JSON"},
      {"TEXTFILE", "\xFF\xFEx\0\n\0"s, "UTF-16"},
      {"TEXTFILE", "x\0\1\0y\0\n\0"s, "UTF-16"},
      {"TEXTFILE", "PAR1 and so on PAR1", "Parquet"},
      {"TEXTFILE", "\x1F\x8B\x08", "gzip"},
      {"JSONFILE", "1,a\n", "not a JSON object"},
      {"ORC", "ORCHID\1a\n", "stored as ORC"},
      {"AVRO", "PAR1 and so on PAR1", "Parquet"},
  }));
  Runner r;
  r.sandbox.write("input", bytes);
  r.run("CREATE TABLE t (a string, b string) STORED AS " + storage);
  const std::string load =
      "LOAD DATA LOCAL INPATH '" + r.sandbox.path("input").string() + "' INTO TABLE t";
  CHECK_THAT(r.error(load), ContainsSubstring(cause));
  CHECK(r.error("SET hive.fileformat.check=false; " + load) == "no error");
}

TEST_CASE("a table whose rows are not those of its files is refused by name") {
  const auto [key, value, kind] = GENERATE(table<std::string, std::string, std::string>({
      {"table_type", "ICEBERG", "Iceberg"},
      {"spark.sql.sources.provider", "delta", "Delta Lake"},
      {"spark.sql.sources.provider", "csv", "USING csv"},
      {"storage_handler", "org.example.Handler", "org.example.Handler"},
  }));
  Runner r;
  r.run("CREATE TABLE t (a int)");
  r.run("ALTER TABLE t SET TBLPROPERTIES ('" + key + "'='" + value + "')");
  CHECK_THAT(r.error("SELECT * FROM t"), ContainsSubstring(kind));
}

}  // namespace skep::test
