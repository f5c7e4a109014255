#include "query/spark/survey.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <array>

#include "model/location.h"
#include "model/parameters.h"
#include "query/spark/agreement.h"

namespace skep::query::spark {
namespace {

void keep_first(std::string& reason, std::string_view found) {
  if (reason.empty()) reason = found;
}

bool skips_lines(const Parameters& properties) {
  return std::ranges::any_of(std::array{"skip.header.line.count", "skip.footer.line.count"},
                             [&](const char* key) {
                               const std::string_view count = parameter(properties, key);
                               return !count.empty() && count != "0";
                             });
}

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

bool has_handler(const hms::Table& table) {
  return table.parameters.contains("storage_handler") && !keeps_history(table);
}

void refuse_unseen(const hms::Table& table, const TimeZone& zone) {
  const auto refuse = [&](std::string_view what) {
    fail(ErrorKind::kUnsupported, "Spark cannot use ", full_name(table), ", which ", what);
  };
  if (is_temporary(table)) refuse("is temporary");
  if (is_transactional(table.parameters)) refuse("is transactional");
  if (has_handler(table)) refuse("has a storage handler");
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

bool is_for_spark_alone(Context& context, const hms::Table& table) {
  if (is_view(table) || is_temporary(table) || is_transactional(table.parameters) ||
      has_handler(table))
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
  if (call.name == "avg" && means.emplace(call.place.begin, result).first->second != result)
    doubt_about("means of several types");
  if (!doubt.empty() || (agrees(call, arguments, result) && rounds_alike(call, arguments, result)))
    return;
  const std::string types = absl::StrJoin(
      arguments, ", ", [](std::string* out, const Term& term) { *out += term.type.name(); });
  doubt_about(call.form == ast::Expr::Form::kCast
                  ? absl::StrCat("cast(", types, " AS ", result.name(), ")")
                  : absl::StrCat(call.name, "(", types, ")"));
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
  if (!meet_alike(left, right)) doubt_about(absl::StrCat(left.name(), " with ", right.name()));
}

void Survey::see_result(const std::vector<Field>& fields, const std::vector<std::string>& names) {
  columns = fields;
  headings = names;
}

void Survey::see_scan(const ScanRequest& request, const TableScan& scan) {
  const hms::Table& table = request.table;
  reads_timestamps = reads_timestamps || std::ranges::any_of(scan.outputs, [](const Field& field) {
                       return field.type.holds(Kind::kTimestamp);
                     });
  for (size_t i = 0; i < scan.parts.size(); ++i) {
    const TablePart& part = scan.parts[i];
    files += std::ssize(part.files);
    for (const DataFile& file : part.files) bytes += file.size;
    const std::string_view misread = misread_part(
        table, table.partitionKeys.empty() ? table.sd : request.partitions[i].sd, part);
    if (!misread.empty())
      keep_first(obstacle,
                 absl::StrCat("Spark would misread the ", misread, " of ", full_name(table)));
  }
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
    see_scan(request, prepare_scan(context, request));
  }
}

}  // namespace skep::query::spark
