#include <absl/strings/str_cat.h>
#include <skep/error.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>
#include <random>

#include "query/formats/avro/avro.h"
#include "query/formats/orc/orc.h"
#include "query/formats/parquet/parquet.h"
#include "query/formats/sequence_file.h"
#include "query/formats/text/line_format.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

// The formats alone, on files in memory.
namespace skep::query {
namespace {

using Catch::Matchers::ContainsSubstring;
using Table = std::vector<Value::List>;

struct MemoryFile final : InputFile, OutputFile {
  size_t read_at(std::int64_t offset, std::span<char> buffer) override {
    return bytes.copy(buffer.data(), buffer.size(), std::min<size_t>(offset, bytes.size()));
  }
  void write(std::string_view more) override { bytes += more; }
  [[nodiscard]] std::int64_t size() const override { return std::ssize(bytes); }
  void close() override {}

  std::string bytes;
};

Layout layout_for(const Format& format, const std::string& fields,
                  std::map<std::string, std::string> properties = {}) {
  return {.format = &format,
          .columns = stored_type("struct<" + fields + ">").fields,
          .properties = std::move(properties),
          .zone = TimeZone::find("Asia/Kolkata").value_or(TimeZone())};
}

std::string written(const Layout& layout, const Table& rows) {
  MemoryFile file;
  const auto writer = layout.format->write(layout, file);
  const auto source = fixed_rows(layout.columns, rows);
  for (Batch batch = source->next(); batch.rows > 0; batch = source->next())
    writer->write(batch.columns, 0, batch.rows);
  writer->finish();
  return file.bytes;
}

/// In splits of `step` bytes, if the format allows.
Table read_back(const Layout& layout, const std::string& bytes, std::int64_t step = 1L << 30U) {
  const auto input = std::make_shared<MemoryFile>();
  input->bytes = bytes;
  const DataFile file{"memory:/f" + layout.format->extension(layout), input->size()};
  if (!layout.format->can_split(layout, file)) step = file.size;
  std::vector<size_t> wanted(layout.columns.size());
  std::iota(wanted.begin(), wanted.end(), 0);
  Table rows;
  for (std::int64_t begin = 0; begin < file.size; begin += step) {
    const Split split{file, begin, std::min(begin + step, file.size)};
    const auto reader = layout.format->read(layout, split, input, wanted);
    for (size_t count = 1; count > 0;) {
      Batch batch(layout.columns);
      count = reader->read(batch.columns);
      for (size_t row = 0; row < count; ++row) {
        rows.emplace_back();
        for (const Column& column : batch.columns) rows.back().push_back(column.value(row));
      }
    }
  }
  return rows;
}

std::string shown(const Layout& layout, const Table& rows) {
  std::string text;
  for (const Value::List& row : rows) append_printed(text, {row}, Type::structure(layout.columns));
  return text;
}

/// Values that every format can hold: so no collection is empty, and nothing in one is null.
class Samples {
 public:
  Table rows(const Layout& layout, size_t count, bool has_nulls = true) {
    Table table(count);
    for (Value::List& row : table) {
      for (const Field& column : layout.columns)
        row.push_back(has_nulls && within(3) == 0 ? Value{} : value(column.type));
    }
    return table;
  }

  std::vector<std::string> letters = {"a",  "é",  "😀", ",",  "\"", "\\",
                                      "\1", "\2", "\n", "\r", " n"};

 private:
  std::int64_t within(std::int64_t most) {
    return std::uniform_int_distribution<std::int64_t>(-most, most)(random_);
  }

  Value value(const Type& type) {
    if (type.is_integer()) {
      const auto wider = static_cast<unsigned>(type.kind) - static_cast<unsigned>(Kind::kTinyint);
      return {within(static_cast<std::int64_t>((1ULL << ((8U << wider) - 1)) - 1))};
    }
    if (type.is_text() || type.kind == Kind::kBinary) {
      std::string text = "x";
      for (int i = 0; i < 3; ++i) text += letters[random_() % letters.size()];
      return {text};
    }
    switch (type.kind) {
      case Kind::kBoolean:
        return {within(1) > 0};
      case Kind::kFloat:
        return {double{static_cast<float>(within(1'000'000)) / 7}};
      case Kind::kDouble:
        return {static_cast<double>(within(1'000'000'000)) / 7};
      case Kind::kDecimal:
        return {Int128{within(INT64_MAX)} * within(INT64_MAX) % power_of_ten(type.precision)};
      case Kind::kDate:
        return {within(100'000)};
      case Kind::kTimestamp:  // In milliseconds, and since the zone's last change.
        return {Int128{within(2'000'000'000'000) + 1'500'000'000'000} * 1'000'000};
      default:
        return {members(type)};
    }
  }

  Value::List members(const Type& type) {
    Value::List list;
    for (const Field& field : type.fields) list.push_back(value(field.type));
    if (type.kind == Kind::kArray && within(1) > 0) list.push_back(value(type.element()));
    return list;
  }

  std::mt19937_64 random_{6};  // NOLINT(cert-msc51-cpp, cert-msc32-c)
};

constexpr const char* kEveryType =
    "a:boolean,b:int,c:bigint,d:float,e:double,f:decimal(4,2),g:decimal(18,0),h:decimal(38,10),"
    "i:string,j:char(9),k:varchar(9),l:binary,m:date,n:timestamp,o:array<string>,"
    "p:map<string,array<decimal(9,3)>>,q:array<struct<x:timestamp,y:map<string,date>>>";

Value text(const char* content) { return {std::string(content)}; }

}  // namespace

TEST_CASE("every type comes back from every format, however the file is split") {
  const Format* format =
      GENERATE(as<const Format*>(), &delimited_format(), &json_format(), &avro_format(),
               &orc_format(), &parquet_format(), &sequence_format());
  CAPTURE(format->name());
  const char* narrow = format == &avro_format() ? "" : ",r:tinyint,s:smallint";
  const Layout layout =
      layout_for(*format, absl::StrCat(kEveryType, narrow), {{"escape.delim", "\\"}});
  const Table rows = Samples().rows(layout, kBatchRows + 50);
  const Table read = read_back(layout, written(layout, rows), 50'000);
  REQUIRE(read.size() == rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    if (read[i] != rows[i]) FAIL(shown(layout, {rows[i], read[i]}));
}

TEST_CASE("CSV comes back with any marks") {
  const Layout layout = layout_for(csv_format(), "a:string,b:string",
                                   {{"separatorChar", GENERATE(",", "é")},
                                    {"quoteChar", GENERATE("\"", "'")},
                                    {"escapeChar", GENERATE("\"", "\\", "a")}});
  Samples samples;
  samples.letters = {"a", "é", ",", "\"", "'", "\\", " "};
  const Table rows = samples.rows(layout, 200, false);
  CHECK(shown(layout, read_back(layout, written(layout, rows))) == shown(layout, rows));
}

TEST_CASE("each line is in one split, wherever the splits end") {
  const Layout layout =
      layout_for(delimited_format(), "a:string", {{"skip.header.line.count", "1"}});
  const std::string bytes = "\xEF\xBB\xBFhead\r\none\r\n\r\ntwo\rthree\n\nfour";
  const Table rows = {{text("one")},   {text("")}, {text("two")},
                      {text("three")}, {text("")}, {text("four")}};
  for (std::int64_t step = 1; step <= std::ssize(bytes); ++step)
    CHECK(shown(layout, read_back(layout, bytes, step)) == shown(layout, rows));
}

TEST_CASE("compressed files come back, and cut-off ones are errors") {
  const auto [format, codec] = GENERATE(table<const Format*, std::string>({
      {&delimited_format(), "GzipCodec"},
      {&delimited_format(), "DefaultCodec"},
      {&delimited_format(), "BZip2Codec"},
      {&delimited_format(), "ZStandardCodec"},
      {&sequence_format(), "DefaultCodec"},
      {&avro_format(), "null"},
      {&avro_format(), "deflate"},
      {&avro_format(), "snappy"},
      {&avro_format(), "bzip2"},
      {&avro_format(), "zstandard"},
      {&orc_format(), "DefaultCodec"},
      {&parquet_format(), "DefaultCodec"},
  }));
  CAPTURE(format->name(), codec);
  Layout layout = layout_for(*format, "a:bigint,b:double", {{"avro.output.codec", codec}});
  layout.settings.compresses_output = true;
  layout.settings.output_codec = codec;
  const Table rows = Samples().rows(layout, 500);
  const std::string bytes = written(layout, rows);
  CHECK(shown(layout, read_back(layout, bytes)) == shown(layout, rows));
  if (format == &delimited_format()) CHECK(read_back(layout, bytes + bytes).size() == 1000);
  for (const size_t size : {size_t{5}, bytes.size() / 2, bytes.size() - 1})
    CHECK_THROWS_AS(read_back(layout, bytes.substr(0, size)), Error);
}

TEST_CASE("a header and a footer that a table skips are written") {
  const Layout layout =
      layout_for(delimited_format(), "a:string,b:int",
                 {{"skip.header.line.count", "2"}, {"skip.footer.line.count", "1"}});
  const Table rows = {{text("x"), {}}, {text("y"), {}}};
  CHECK(written(layout, rows) == "a\1b\n\nx\1\\N\ny\1\\N\n\n");
  CHECK(read_back(layout, written(layout, rows)) == rows);
}

TEST_CASE("a value that would not be read back is not written") {
  const auto [format, value] =
      GENERATE(table<const Format*, const char*>({{&delimited_format(), "a\1b"},
                                                  {&delimited_format(), "a\nb"},
                                                  {&csv_format(), "a\rb"},
                                                  {&json_format(), "\xFF"}}));
  CHECK_THROWS_WITH(written(layout_for(*format, "note:string"), {{text(value)}}),
                    ContainsSubstring("column note"));
}

TEST_CASE("timestamp.formats are tried before Hive's own") {
  const auto [pattern, field, expected] = GENERATE(table<const char*, const char*, const char*>({
      {"yyyyMMddHHmmss", "20240315102030", "2024-03-15 10:20:30"},
      {"millis", "1710498030123.9", "2024-03-15 10:20:30.123"},
      {"dd/MM/yyyy,MMM d\\, yyyy h:mm a", "Mar 5, 2024 12:07 am", "2024-03-05 00:07:00"},
      {"yyyy-MM-dd'T'HH:mm:ss.SSSSSSZ", "2024-03-15T10:20:30.123456+01:00",
       "2024-03-15 09:20:30.123"},
      {"dd/MM/yyyy", "2024-03-15T10:20:30", "2024-03-15 10:20:30"},
      {"dd/MM/yyyy", "30/02/2024", "NULL"},
  }));
  const Layout layout =
      layout_for(delimited_format(), "t:timestamp", {{"timestamp.formats", pattern}});
  CHECK(printed(read_back(layout, field).at(0).at(0), Kind::kTimestamp) == expected);
}

TEST_CASE("untidy JSON reads as clean JSON, and a bad line is named") {
  const Layout layout = layout_for(json_format(), "id:int,s:struct<name:string>");
  const std::string untidy =
      "\xEF\xBB\xBF{\"ID\":1,\"S\":{\"Name\":1.50}}\r\n\r\n {\"other\":[{}],\"id\":null}\r\n";
  CHECK(shown(layout, read_back(layout, untidy)) ==
        R"({"id":1,"s":{"name":"1.50"}}{"id":null,"s":null})");
  const char* line = GENERATE(R"({"id":1)", R"({"id":"x"})", R"({"id":1}{"id":2})", "[1]",
                              R"({"other":tru})", R"({"id":3000000000})", R"({"s":1})");
  CAPTURE(line);
  CHECK_THROWS_WITH(read_back(layout, untidy + line, 20), ContainsSubstring("memory:/f, line 4"));
}

TEST_CASE("Avro fields match by name or alias, and take their defaults") {
  const auto reading = [](const std::string& columns, const std::string& fields) {
    const std::string bytes =
        written(layout_for(avro_format(), "gone:array<int>,old:int"), {{{}, {std::int64_t{7}}}});
    const Layout layout =
        layout_for(avro_format(), columns,
                   {{kAvroSchema, R"({"type":"record","name":"r","fields":[)" + fields + "]}"}});
    return shown(layout, read_back(layout, bytes));
  };
  CHECK(reading("n:double,m:map<string,int>",
                R"({"name":"n","type":"double","aliases":["old"]},
                   {"name":"m","type":{"type":"map","values":"int"},"default":{"k":1,"p":2}})") ==
        R"({"n":7.0,"m":{"p":2,"k":1}})");
  CHECK_THROWS_WITH(reading("n:int", R"({"name":"n","type":"int"})"),
                    ContainsSubstring("no default"));
  CHECK_THROWS_WITH(reading("old:string", R"({"name":"old","type":"string"})"),
                    ContainsSubstring("int where the table has string"));
}

}  // namespace skep::query
