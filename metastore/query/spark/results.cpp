#include "query/spark/results.h"

#include <absl/strings/str_join.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "query/engine/sql_text.h"
#include "query/formats/parquet/file.h"
#include "query/formats/parquet/parquet.h"
#include "query/scan/source.h"
#include "query/spark/spelling.h"

namespace skep::query::spark {
namespace {

using Json = nlohmann::json;

Type type_of(const Json& described);

std::vector<Field> fields_of(const Json& described) {
  std::vector<Field> fields;
  for (const Json& field : described.at("fields"))
    fields.push_back({lower_case(field.at("name").get<std::string>()), type_of(field.at("type"))});
  return fields;
}

Type type_of(const Json& described) {
  if (described.is_string()) {
    const std::map<std::string, Kind> renamed = {{"byte", Kind::kTinyint},
                                                 {"short", Kind::kSmallint},
                                                 {"integer", Kind::kInt},
                                                 {"long", Kind::kBigint},
                                                 {"timestamp_ntz", Kind::kTimestamp}};
    const auto name = described.get<std::string>();
    return renamed.contains(name) ? renamed.at(name) : stored_type(name);
  }
  const auto sort = described.at("type").get<std::string>();
  if (sort == "array") return Type::array(type_of(described.at("elementType")));
  if (sort == "map")
    return Type::map(type_of(described.at("keyType")), type_of(described.at("valueType")));
  return sort == "struct" ? Type::structure(fields_of(described)) : Type::opaque(sort);
}

/// Spark names a column that has no alias by its expression.
bool is_given_name(std::string_view name) { return name.find('(') == std::string_view::npos; }

/// From the schema that Spark puts in each file.
std::vector<Field> columns_in(const Files& files, const DataFile& file) {
  std::vector<Field> columns = columnar::explained("Cannot read Spark's result", [&] {
    const auto notes = open_parquet(file, files.open(file))->metadata()->key_value_metadata();
    const std::string schema =
        notes ? notes->Get("org.apache.spark.sql.parquet.row.metadata").ValueOr("") : "";
    return fields_of(Json::parse(schema));
  });
  for (size_t i = 0; i < columns.size(); ++i) {
    Field& column = columns[i];
    if (!can_return(column.type)) {
      fail(ErrorKind::kUnsupported, "Spark gives ", column.name, " the type ", column.type.name(),
           ", which is not supported");
    }
    if (!is_given_name(column.name)) column.name = absl::StrCat("_c", i);
  }
  return columns;
}

/// Spark numbers them in the order of their rows: `part-00012-ID-c003.parquet`.
std::vector<DataFile> files_in_order(const Files& files, const std::string& directory) {
  std::vector<DataFile> found = files.data_files(directory);
  const auto rank = [](const DataFile& file) {
    const std::string name = base_name(file.location);
    const std::string task = name.substr(0, name.find('-', name.find('-') + 1));
    return std::tuple(task.size(), task, name.size(), name);
  };
  std::ranges::sort(found, {}, rank);
  // Even a query with no rows leaves one.
  if (found.empty()) {
    fail(ErrorKind::kFailed, "Spark's result is not in ", directory,
         "; Spark and Skep must see the same files there");
  }
  return found;
}

}  // namespace

bool can_return(const Type& type) {
  return type.kind == Kind::kVoid ||
         std::ranges::none_of(
             std::array{Kind::kVoid, Kind::kYearMonth, Kind::kDayTime, Kind::kOpaque},
             [&](Kind kind) { return type.holds(kind); });
}

std::string writing_statement(const std::string& query, const std::vector<Field>& columns,
                              const std::string& directory) {
  const std::string start =
      absl::StrCat("INSERT OVERWRITE DIRECTORY ", spell_string(directory), " USING parquet ");
  if (columns.empty()) return absl::StrCat(start, "SELECT * FROM (\n", query, "\n) AS result");
  // Parquet has no type for a bare NULL, and no two columns of one name.
  std::vector<std::string> names;
  std::vector<std::string> items;
  for (const Field& column : columns) {
    const std::string& name = names.emplace_back(sql_field(names.size()));
    items.push_back(column.type.kind == Kind::kVoid ? "CAST(NULL AS STRING) AS " + name : name);
  }
  return absl::StrCat(start, "SELECT ", absl::StrJoin(items, ", "), " FROM (", query,
                      ") AS result(", absl::StrJoin(names, ", "), ")");
}

Plan reading_plan(Context& context, std::vector<Field> columns, const std::string& directory) {
  std::vector<DataFile> files = files_in_order(context.files, directory);
  if (columns.empty()) columns = columns_in(context.files, files.front());
  TableScan scan{.outputs = columns, .stored_columns = columns.size()};
  std::vector<std::string> items;
  for (Field& output : scan.outputs) {
    const std::string name = sql_field(items.size());
    scan.indexes.push_back(items.size());
    const bool is_void = output.type.kind == Kind::kVoid;
    items.push_back(is_void ? sql_literal({}, output.type) + " AS " + name : name);
    if (is_void) output.type = Kind::kString;
  }
  const auto layout =
      std::make_shared<const Layout>(Layout{.format = &parquet_format(),
                                            .columns = scan.outputs,
                                            .properties = {{"parquet.column.index.access", "true"}},
                                            .zone = context.environment.zone,
                                            .settings = context.settings});
  scan.parts.push_back({layout, {}, std::move(files)});
  const std::string rows =
      context.environment.execution.scan(table_source(std::move(scan), context.files));
  return {.sql = absl::StrCat("SELECT ", absl::StrJoin(items, ", "), " FROM ", rows),
          .columns = std::move(columns)};
}

}  // namespace skep::query::spark
