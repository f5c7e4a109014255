#include "model/avro_schema.h"

#include <absl/strings/str_cat.h>

#include <catch2/generators/catch_generators.hpp>

#include "support/api.h"

namespace skep::test {
namespace {

std::string type_of(const std::string& field_type) {
  return avro_columns(
             R"({"type": "record", "name": "r", "namespace": "n", "fields": [{"name": "F", "type": )" +
             field_type + "}]}")
      .at(0)
      .type;
}

}  // namespace

TEST_CASE("Avro's types become Hive's") {
  const auto [avro, hive] = GENERATE(table<std::string, std::string>({
      {R"("long")", "bigint"},
      {R"(["null", "bytes"])", "binary"},
      {R"(["int", "null", "string"])", "uniontype<int,string>"},
      {R"({"type": {"type": "array", "items": "null"}})", "array<void>"},
      {R"({"type": "map", "values": {"type": "enum", "name": "e", "symbols": ["A"]}})",
       "map<string,string>"},
      {R"({"type": "bytes", "logicalType": "decimal", "precision": 9})", "decimal(9,0)"},
      {R"({"type": "string", "logicalType": "varchar", "maxLength": "20"})", "varchar(20)"},
      {R"({"type": "int", "logicalType": "date"})", "date"},
      {R"({"type": "long", "logicalType": "timestamp-millis"})", "timestamp"},
      {R"({"type": "string", "logicalType": "uuid"})", "string"},
      {R"({"type": "record", "name": "s", "fields": [{"name": "a", "type": {"type": "fixed", "name": "f", "size": 2}},
           {"name": "b", "type": "f"}, {"name": "c", "type": "n.f"}]})",
       "struct<a:binary,b:binary,c:binary>"},
  }));
  CHECK(type_of(avro) == hive);
}

TEST_CASE("an Avro schema that has no columns in Hive says why") {
  CHECK_THAT(FAILURE(type_of(R"(["null", "r"])")), ContainsSubstring("recursive"));
  CHECK_THAT(FAILURE(type_of(R"("other")")), ContainsSubstring("does not define"));
  CHECK_THAT(FAILURE(type_of("7")), ContainsSubstring("lacks a member"));
  CHECK_THAT(FAILURE(type_of(std::string(100'000, '['))), ContainsSubstring("nested too deeply"));
  CHECK_THAT(FAILURE(avro_columns(R"("string")")), ContainsSubstring("not a record"));

  std::string doubling = R"([{"type": "enum", "name": "t0"})";
  for (int i = 1; i < 60; ++i) {
    absl::StrAppend(&doubling, R"(, {"type": "record", "name": "t)", i,
                    R"(", "fields": [{"name": "a", "type": "t)", i - 1,
                    R"("}, {"name": "b", "type": "t)", i - 1, R"("}]})");
  }
  CHECK_THAT(FAILURE(type_of(doubling + "]")), ContainsSubstring("too large"));
}

}  // namespace skep::test
