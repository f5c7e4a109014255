#include "query/spark/survey.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "model/location.h"
#include "model/parameters.h"
#include "query/formats/table_words.h"
#include "query/spark/agreement.h"

namespace skep::query::spark {
namespace {

void keep_first(std::string& reason, std::string_view found) {
  if (reason.empty()) reason = found;
}

bool skips_lines(const Parameters& properties) {
  return std::ranges::any_of(std::array{kHeaderLines, kFooterLines}, [&](const char* key) {
    const std::string_view count = parameter(properties, key);
    return !count.empty() && count != "0";
  });
}

bool has_timestamp(const Field& field) { return field.type.holds(Kind::kTimestamp); }

bool is_rc_file(const hms::Table& table) {
  return table.sd.inputFormat.ends_with(".RCFileInputFormat");
}

/// What Spark's readers would pass over, or read in another way.
std::string_view misread_part(const Layout& layout) {
  const std::string_view format = layout.format->name();
  if (format == "JSON") return "JSON files";
  if (skips_lines(layout.properties)) return "headers and footers";
  const bool is_by_position = (format == "Parquet" && layout.settings.parquet_by_position) ||
                              (format == "ORC" && layout.settings.orc_by_position) ||
                              is_true(layout.properties, "parquet.column.index.access") ||
                              is_true(layout.properties, "orc.force.positional.evolution");
  return is_by_position ? "columns that go by position" : "";
}

std::string_view misread_part(const hms::Table& table, const hms::StorageDescriptor& storage,
                              const TablePart& part) {
  if (storage.serdeInfo.serializationLib != table.sd.serdeInfo.serializationLib ||
      storage.inputFormat != table.sd.inputFormat)
    return "partitions in another format";
  const auto [own, shared] = std::ranges::mismatch(
      storage.cols, table.sd.cols, {}, &hms::FieldSchema::type, &hms::FieldSchema::type);
  if (own != storage.cols.end() && shared != table.sd.cols.end()) return "changed column types";
  const bool is_nested = std::ranges::any_of(part.files, [&](const DataFile& file) {
    return file.location.find('/', storage.location.size() + 1) != std::string::npos;
  });
  return is_nested ? "subdirectories" : misread_part(*part.layout);
}

/// Spark has the SerDes of Hive 2.3, which take other spellings of dates, timestamps and bytes, and
/// know the delimiter of collections only by a misspelled key.
bool parses_alike(const Layout& layout, const Type& type) {
  const std::string_view serde = parameter(layout.properties, "serialization.lib");
  if (!serde.ends_with(".LazySimpleSerDe") && !serde.ends_with(".ColumnarSerDe")) return true;
  const auto holds = [&](Kind kind) { return type.holds(kind); };
  if (std::ranges::any_of(std::array{Kind::kDate, Kind::kTimestamp, Kind::kBinary}, holds))
    return false;
  const std::string_view delimiter = parameter(layout.properties, "collection.delim");
  return type.is_primitive() || !layout.properties.contains("collection.delim") ||
         delimiter == parameter(layout.properties, "colelction.delim");
}

/// Hive reads that name as text, and Spark as NULL.
bool has_default_text_partition(Client& client, const hms::Table& table) {
  std::vector<std::string> signs;
  for (const hms::FieldSchema& key : table.partitionKeys) {
    if (key.type == "string") signs.push_back(absl::StrCat(key.name, "=", kDefaultPartition));
  }
  const auto has_sign = [&](const std::string& name) {
    return std::ranges::any_of(signs, [&](auto& sign) { return absl::StrContains(name, sign); });
  };
  return !signs.empty() &&
         std::ranges::any_of(client.partition_names(table.dbName, table.tableName), has_sign);
}

/// The same for expressions that differ only in their constants and in how columns are qualified.
std::string outline_of(const ast::Expr& expr) {
  if (expr.form == ast::Expr::Form::kName || expr.form == ast::Expr::Form::kField) return expr.name;
  std::string text = absl::StrCat(expr.name, " ", expr.type.name(), "(");
  for (const ast::Expr& argument : expr.arguments)
    absl::StrAppend(&text, outline_of(argument), ",");
  return text + ")";
}

bool has_foreign_handler(const hms::Table& table) {
  return table.parameters.contains(kStorageHandler) && !keeps_history(table);
}

/// Whether it is a table that Spark can read and Skep cannot.
bool is_for_spark_alone(Context& context, const hms::Table& table) {
  if (is_view(table) || is_temporary(table) || is_transactional(table.parameters) ||
      has_foreign_handler(table))
    return false;
  if (table.parameters.contains("textinputformat.record.delimiter")) return false;
  try {
    layout_of(table, table.sd, context.settings, context.environment.zone, context.files);
    return false;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kUnsupported) throw;
    return true;
  }
}

void refuse_unseen(const hms::Table& table, const TimeZone& zone) {
  const auto refuse = [&](std::string_view what) {
    fail(ErrorKind::kUnsupported, "Spark cannot use ", full_name(table), ", which ", what);
  };
  if (is_temporary(table)) refuse("is temporary");
  if (is_transactional(table.parameters)) refuse("is transactional");
  if (has_foreign_handler(table)) refuse("has a storage handler");
  if (!table.catName.empty() && table.catName != "hive") refuse("is in another catalog");
  if (skips_lines(table.parameters)) refuse("has headers or footers");
  const auto is_timed = [](const hms::FieldSchema& column) {
    return stored_type(column.type).holds(Kind::kTimestamp);
  };
  if (is_rc_file(table) && !zone.name().ends_with("UTC") &&
      std::ranges::any_of(table.sd.cols, is_timed))
    refuse("has timestamps in UTC");
  const std::string_view path = parameter(table.sd.serdeInfo.parameters, "path");
  if (!path.empty() && !absl::StrContains(table.sd.location, "__PLACEHOLDER__") &&
      canonical_location(path) != canonical_location(table.sd.location))
    refuse("has a path apart from its location");
}

}  // namespace

std::string provider_of(const hms::Table& table) {
  std::string provider =
      absl::AsciiStrToLower(parameter(table.parameters, "spark.sql.sources.provider"));
  return provider == "hive" ? "" : provider;
}

bool keeps_history(const hms::Table& table) {
  return is_iceberg(table.parameters) || provider_of(table) == "delta";
}

bool is_written_by_spark_alone(Context& context, const hms::Table& table) {
  // Spark has another hash for buckets.
  return table.sd.numBuckets <= 0 &&
         (is_for_spark_alone(context, table) || (is_rc_file(table) && !is_temporary(table)));
}

void Survey::doubt_about(std::string_view what) {
  keep_first(doubt, absl::StrCat("Spark's answer for ", what, " can differ from Hive's"));
}

void Survey::need_for(std::string_view what) {
  keep_first(need, absl::StrCat("only Spark can ", what));
}

void Survey::see_call(const ast::Expr& call, std::span<const Term> arguments, const Type& result) {
  if (call.name == "avg" || call.form == ast::Expr::Form::kCast) {
    signatures_[outline_of(call)].emplace(call.place.begin, Signature{arguments[0].type, result});
  }
  if (!doubt.empty() || (agrees(call, arguments, result) && rounds_alike(call, arguments, result)))
    return;
  const std::string types = absl::StrJoin(
      arguments, ", ", [](std::string* out, const Term& term) { *out += term.type.name(); });
  doubt_about(call.form == ast::Expr::Form::kCast
                  ? absl::StrCat("cast(", types, " AS ", result.name(), ")")
                  : absl::StrCat(call.name, "(", types, ")"));
}

const Survey::Signature* Survey::signature_of(const ast::Expr& call) {
  if (!columns || !doubt.empty()) return nullptr;
  const auto& alike = signatures_[outline_of(call)];
  auto [first, last] = alike.equal_range(call.place.begin);
  // The planner passes over the repeat of an aggregate, or of a key of GROUP BY.
  if (first == last) std::tie(first, last) = std::pair(alike.begin(), alike.end());
  const auto is_as_first = [&](const auto& other) { return other.second == first->second; };
  if (first != last && std::all_of(first, last, is_as_first)) return &first->second;
  doubt_about("a mean or a cast that stands for several types");
  return nullptr;
}

bool Survey::rounds_alike(const ast::Expr& call, std::span<const Term> arguments,
                          const Type& result) {
  if (result.kind != Kind::kDecimal || call.form == ast::Expr::Form::kCast) return true;
  const auto is_unsure = [&](const Term& term) { return unsure_types_.contains(term.type.name()); };
  if (!may_get_other_digits(call, arguments, result) && std::ranges::none_of(arguments, is_unsure))
    return true;
  unsure_types_.insert(result.name());
  return !is_rounded_to_its_type(call, result);
}

void Survey::see_meeting(const Type& left, const Type& right) {
  if (left.kind == Kind::kBigint && right.kind == Kind::kDecimal)
    unsure_types_.insert(right.name());
  if (!meet_alike(left, right) || is_retyped_beside(left, right) || is_retyped_beside(right, left))
    doubt_about(absl::StrCat(left.name(), " with ", right.name()));
}

void Survey::see_result(const std::vector<Field>& fields, const std::vector<std::string>& names) {
  columns = fields;
  headings = names;
}

void Survey::see_scan(const ScanRequest& request, const TableScan& scan) {
  const hms::Table& table = request.table;
  reads_timestamps = reads_timestamps || std::ranges::any_of(scan.outputs, has_timestamp);
  for (size_t i = 0; i < scan.parts.size(); ++i) {
    const TablePart& part = scan.parts[i];
    files += std::ssize(part.files);
    bytes += total_size(part.files);
    const std::string_view misread = misread_part(
        table, table.partitionKeys.empty() ? table.sd : request.partitions[i].sd, part);
    if (!misread.empty())
      keep_first(obstacle,
                 absl::StrCat("Spark would misread the ", misread, " of ", full_name(table)));
    for (size_t output = 0; output < scan.outputs.size(); ++output) {
      if (scan.is_stored(output)) see_column(table, *part.layout, scan.outputs[output]);
    }
  }
}

void Survey::see_column(const hms::Table& table, const Layout& layout, const Field& column) {
  if (!doubt.empty()) return;
  if (!parses_alike(layout, column.type))
    doubt_about(absl::StrCat(column.type.name(), " stored as text in ", full_name(table)));
  // Only its rows tell whether a file has nanoseconds, but Avro has no room for them.
  if (is_written && has_timestamp(column) && layout.format->name() != "Avro" &&
      (!columns || std::ranges::any_of(*columns, has_timestamp)))
    keep_first(doubt, "Spark would drop the nanoseconds of the timestamps in " + full_name(table));
}

void Survey::see_table(Context& context, const hms::Table& table) {
  if (std::ranges::find(tables, full_name(table), full_name) != tables.end()) return;
  refuse_unseen(table, context.environment.zone);
  tables.push_back(table);
  if (is_for_spark_alone(context, table)) {
    need_for("read " + full_name(table));
    has_hidden_columns = has_hidden_columns || !provider_of(table).empty();
  }
  if (has_default_text_partition(context.catalog.client(), table))
    doubt_about("the default partition of " + full_name(table));
}

void Survey::list_files(Context& context) {
  for (const hms::Table& table : tables) {
    if (is_for_spark_alone(context, table)) continue;
    ScanRequest request{.table = table};
    if (!table.partitionKeys.empty())
      request.partitions = context.catalog.client().get_partitions(table.dbName, table.tableName);
    const TableScan scan = prepare_scan(context, request);
    see_scan(request, scan);
    // Any of its columns may be read.
    for (const TablePart& part : scan.parts) {
      for (const Field& column : part.layout->columns) see_column(table, *part.layout, column);
    }
  }
}

}  // namespace skep::query::spark
