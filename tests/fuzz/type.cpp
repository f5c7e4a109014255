// Column types, as Hive spells them and as an Avro schema does.

#include "model/avro_schema.h"
#include "model/column_type.h"
#include "target.h"

namespace skep::test {

void fuzz(std::string_view input) {
  if (input.starts_with('{')) {
    for (const hms::FieldSchema& field : avro_columns(input))
      ensure(is_valid_type(field.type), "an Avro schema gives valid types");
    return;
  }
  const std::string_view from = input.substr(0, input.find('|'));
  const std::string_view to = input.substr(input.find('|') + 1);
  ensure(base_type(from).size() <= from.size(), "a base type is part of its type");
  std::ignore = is_compatible_change(from, to);
  if (is_valid_type(from)) ensure(is_compatible_change(from, from), "a type can stay as it is");
}

Strings seeds() {
  const std::string nested =
      R"({"type":"record","name":"r","namespace":"n","fields":[{"name":"a","type":["null","int"],"doc":"d"},)"
      R"({"name":"b","type":{"type":"array","items":{"type":"map","values":{"type":"record","name":"s","fields":[{"name":"x","type":"long"}]}}}},)"
      R"({"name":"c","type":["n.s","string"]},{"name":"e","type":{"type":"enum","name":"e","symbols":["x"]}}]})";
  const std::string logical =
      R"({"type":"record","name":"r","fields":[{"name":"a","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},)"
      R"({"name":"b","type":{"type":"string","logicalType":"varchar","maxLength":5}},{"name":"f","type":{"type":"fixed","name":"f","size":4}},)"
      R"({"name":"d","type":{"type":"int","logicalType":"date"}},{"name":"t","type":{"type":"long","logicalType":"timestamp-millis"}}]})";
  return {"int|bigint",
          "decimal(10,2)|decimal(12, 4)",
          "varchar(5)|string",
          "timestamp with local time zone|date",
          "array<map<string,struct<a:int,`b c`:uniontype<double,char(3)>>>>|array<int>",
          nested,
          logical};
}

}  // namespace skep::test
