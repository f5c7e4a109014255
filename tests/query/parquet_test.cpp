#include <absl/strings/str_cat.h>
#include <arrow/io/file.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "runner.h"

// Files in forms that other writers use and ours does not.
namespace skep::test {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;
using parquet::schema::PrimitiveNode;
using Notes = std::unordered_map<std::string, std::string>;

template <class Physical>
struct Leaf {
  std::vector<typename Physical::c_type> values;
  std::vector<std::int16_t> definitions = {1};
  std::vector<std::int16_t> repetitions = {0};
};

/// Makes the table `t`, with one column `c` of that type, over a file whose every leaf is `leaf`.
template <class Physical>
void create(Runner& r, std::string_view type, const NodePtr& column, const Leaf<Physical>& leaf,
            const Notes& notes = {}) {
  r.sandbox.write("data/file");
  const auto writer = parquet::ParquetFileWriter::Open(
      arrow::io::FileOutputStream::Open(r.sandbox.path("data/file")).ValueOrDie(),
      std::static_pointer_cast<GroupNode>(GroupNode::Make("m", Repetition::REQUIRED, {column})),
      parquet::default_writer_properties(), arrow::key_value_metadata(notes));
  parquet::RowGroupWriter* group = writer->AppendRowGroup();
  for (int i = 0; i < writer->num_columns(); ++i) {
    static_cast<parquet::TypedColumnWriter<Physical>*>(group->NextColumn())
        ->WriteBatch(std::ssize(leaf.definitions), leaf.definitions.data(), leaf.repetitions.data(),
                     leaf.values.data());
  }
  writer->Close();
  r.run(absl::StrCat("create external table t (c ", type, ") stored as parquet location '",
                     r.sandbox.location("data"), "'"));
}

NodePtr number(const std::string& name, Repetition::type repetition = Repetition::REQUIRED) {
  return PrimitiveNode::Make(name, repetition, parquet::Type::INT32);
}

NodePtr repeated(const std::string& name, const parquet::schema::NodeVector& fields) {
  return GroupNode::Make(name, Repetition::REPEATED, fields);
}

NodePtr marked(const NodePtr& field, parquet::ConvertedType::type mark) {
  return GroupNode::Make("C", Repetition::REQUIRED, {field}, mark);
}

NodePtr list(const NodePtr& field) { return marked(field, parquet::ConvertedType::LIST); }

NodePtr optional(parquet::Type::type physical, const std::shared_ptr<const LogicalType>& logical) {
  return PrimitiveNode::Make("c", Repetition::OPTIONAL, logical, physical);
}

TEST_CASE("Parquet's older lists and maps are read") {
  const NodePtr pair = repeated("map", {number("x"), number("y")});
  const auto [column, type, row] = GENERATE_REF(table<NodePtr, std::string, std::string>({
      {number("c", Repetition::REPEATED), "array<int>", "[1,2]"},
      {repeated("c", {number("x")}), "array<struct<x:int>>", R"([{"x":1},{"x":2}])"},
      {list(number("array", Repetition::REPEATED)), "array<bigint>", "[1,2]"},
      {list(repeated("bag", {number("array_element")})), "array<int>", "[1,2]"},
      {list(repeated("array", {number("x")})), "array<struct<x:int>>", R"([{"x":1},{"x":2}])"},
      {list(repeated("C_tuple", {number("x")})), "array<struct<x:int>>", R"([{"x":1},{"x":2}])"},
      {list(pair), "array<struct<y:int>>", R"([{"y":1},{"y":2}])"},
      {list(pair), "map<int,int>", "{1:1,2:2}"},
      {marked(pair, parquet::ConvertedType::MAP_KEY_VALUE), "map<int,int>", "{1:1,2:2}"},
  }));
  Runner r;
  create<parquet::Int32Type>(r, type, column, {{1, 2}, {1, 1, 0}, {0, 1, 0}});
  CHECK(r.run("select * from t") == Strings{row, type.starts_with("map") ? "{}" : "[]"});
}

TEST_CASE("A key that Parquet repeats is kept once") {
  Runner r;
  create<parquet::Int32Type>(r, "map<int,int>", list(repeated("map", {number("x"), number("y")})),
                             {{2, 1, 2}, {1, 1, 1}, {0, 1, 1}});
  CHECK(r.run("select * from t") == Strings{"{2:2,1:1}"});
}

TEST_CASE("Parquet's INT96 is shown in the zone and calendar that the footer asks for") {
  constexpr std::uint32_t kYear2000 = 2'451'545;
  constexpr std::uint32_t kYear1000 = 2'086'308;  // 1 January, in the Julian calendar.
  const Notes old_spark = {{"org.apache.spark.version", "3.0.3"}};
  const auto [day, notes, skips, shown] =
      GENERATE_REF(table<std::uint32_t, Notes, std::string, std::string>({
          {kYear2000, {}, "false", "1999-12-31 16:00:00"},
          {kYear2000, {}, "true", "2000-01-01 00:00:00"},
          {kYear2000, {{"writer.time.zone", "Asia/Kolkata"}}, "true", "2000-01-01 05:30:00"},
          {kYear1000, {}, "false", "1000-01-05 16:07:02"},
          {kYear1000, {{"writer.zone.conversion.legacy", "true"}}, "false", "1000-01-05 16:00:00"},
          {kYear1000, old_spark, "false", "0999-12-31 16:00:00"},
      }));
  Runner r;
  create<parquet::Int96Type>(r, "timestamp", optional(parquet::Type::INT96, LogicalType::None()),
                             {{parquet::Int96{{0, 0, day}}}}, notes);
  CHECK(r.run("set hive.local.time.zone=America/Los_Angeles;"
              "set hive.parquet.timestamp.skip.conversion=" +
              skips + "; select * from t") == Strings{shown});
}

TEST_CASE("Parquet's INT64 means what its annotation says") {
  using Unit = LogicalType::TimeUnit;
  const auto [logical, type, shown] =
      GENERATE(table<std::shared_ptr<const LogicalType>, std::string, std::string>({
          {LogicalType::Timestamp(true, Unit::MILLIS), "timestamp", "1970-01-01 08:59:59.999"},
          {LogicalType::Timestamp(false, Unit::MICROS), "timestamp", "1969-12-31 23:59:59.999999"},
          {LogicalType::Timestamp(false, Unit::NANOS), "bigint", "-1"},
          {LogicalType::Decimal(18, 2), "decimal(30,3)", "-0.010"},
          {LogicalType::Int(64, false), "bigint", "NULL"},
      }));
  Runner r;
  create<parquet::Int64Type>(r, type, optional(parquet::Type::INT64, logical), {{-1}});
  CHECK(r.run("set hive.local.time.zone=Asia/Tokyo; select * from t") == Strings{shown});
}

TEST_CASE("A bare number in Parquet is not taken for a time") {
  Runner r;
  create<parquet::Int64Type>(r, "timestamp", optional(parquet::Type::INT64, LogicalType::None()),
                             {{1}});
  CHECK_THAT(r.error("select * from t"), Catch::Matchers::ContainsSubstring("c is INT64"));
}

TEST_CASE("Parquet's dates are in the calendar that the footer names") {
  const auto [notes, shown] = GENERATE(table<Notes, std::string>({
      {Notes(), "1000-01-06"},
      {{{"writer.date.proleptic", "false"}}, "1000-01-01"},
      {{{"org.apache.spark.version", "2.4.8"}}, "1000-01-01"},
      {{{"org.apache.spark.version", "3.5.0"}}, "1000-01-06"},
      {{{"org.apache.spark.version", "3.5.0"}, {"org.apache.spark.legacyDateTime", ""}},
       "1000-01-01"},
  }));
  Runner r;
  create<parquet::Int32Type>(r, "date", optional(parquet::Type::INT32, LogicalType::Date()),
                             {{-354'280}}, notes);
  CHECK(r.run("select * from t") == Strings{shown});
}

}  // namespace
}  // namespace skep::test
