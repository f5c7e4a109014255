#include "query/spark/confinement.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "model/parameters.h"
#include "query/spark/survey.h"

namespace skep::query::spark {
namespace {

/// Hive's own SerDes, and the input formats that read just the files that they are given.
bool is_plain_class(std::string_view name) {
  constexpr auto kFormats = std::to_array<std::string_view>(
      {"textfile", "sequencefile", "rcfile", "avro", "orc", "parquet"});
  return name.empty() || name.starts_with("org.apache.hadoop.hive.serde2.") ||
         name.ends_with(".JsonSerDe") || std::ranges::any_of(kFormats, [&](auto format) {
           const StorageClasses classes = find_storage(format).value_or(StorageClasses{});
           return name == classes.serde || name == classes.input_format;
         });
}

void check_class(std::string_view name) {
  if (!is_plain_class(name))
    fail(ErrorKind::kForbidden, "HiveServer2 keeps the class ", name, " from Spark");
}

[[noreturn]] void refuse_property(std::string_view key) {
  fail(ErrorKind::kForbidden, "HiveServer2 keeps the property ", key, " from Spark");
}

/// Those that name other files, or are copied into the settings of Hadoop's readers.
bool names_other_files(std::string_view key) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"metadata_location", "avro.schema.url", "fs.", "mapred.input", "mapreduce.input", "paths"});
  return std::ranges::any_of(
      kStarts, [&](std::string_view start) { return absl::StartsWithIgnoreCase(key, start); });
}

void check_stored(Context& context, const Parameters& properties) {
  for (const auto& [key, value] : properties) {
    if (names_other_files(key)) refuse_property(key);
    if (absl::EqualsIgnoreCase(key, "path"))
      context.files.check_allowed(context.files.qualify(value));
  }
}

void check_storage(Context& context, const hms::StorageDescriptor& storage) {
  // Spark expands these in a path.
  if (storage.location.find_first_of("*?[{\\,") != std::string::npos)
    fail(ErrorKind::kForbidden, "Spark would take ", storage.location, " for a pattern");
  context.files.check_allowed(storage.location);
  std::ignore = context.files.data_files(storage.location);  // It checks where each link leads.
  check_class(storage.serdeInfo.serializationLib);
  check_class(storage.inputFormat);
  check_stored(context, storage.serdeInfo.parameters);
}

void check_given(const ast::Properties& properties) {
  for (const auto& [key, value] : properties) {
    // A schema's file is Skep's to read too, and no row of Spark's comes from it.
    if (key == "avro.schema.url") continue;
    if (names_other_files(key) || absl::EqualsIgnoreCase(key, "path") ||
        absl::StartsWithIgnoreCase(key, "spark.sql."))
      refuse_property(key);
  }
}

void check_given(const ast::Storage& storage) {
  check_class(storage.input_format);
  if (storage.handler.empty()) check_class(storage.serde);
  check_given(storage.serde_properties);
}

void check_given(const ast::alter::Action& action) {
  if (const auto* set = std::get_if<ast::alter::SetProperties>(&action))
    check_given(set->properties);
  if (const auto* set = std::get_if<ast::alter::SetFormat>(&action)) check_given(set->storage);
  if (const auto* set = std::get_if<ast::alter::SetSerde>(&action)) {
    check_class(set->serde);
    check_given(set->properties);
  }
}

}  // namespace

void check_opens_only_allowed_files(Context& context, const hms::Table& table) {
  const std::string provider = provider_of(table);
  constexpr auto kOfFiles = std::to_array<std::string_view>({"", "parquet", "orc"});
  if (keeps_history(table) || std::ranges::find(kOfFiles, provider) == kOfFiles.end()) {
    fail(ErrorKind::kForbidden, "HiveServer2 cannot tell which files Spark would open for ",
         full_name(table));
  }
  check_stored(context, table.parameters);
  check_storage(context, table.sd);
  if (table.partitionKeys.empty()) return;
  // Spark prunes by rules of its own.
  for (const hms::Partition& partition :
       context.catalog.client().partitions(table.dbName, table.tableName)) {
    context.environment.execution.check_cancelled();
    check_storage(context, partition.sd);
  }
}

void check_unchanged(Context& context, const std::vector<hms::Table>& tables) {
  for (const hms::Table& before : tables) {
    const hms::Table now = context.catalog.client().get_table(before.dbName, before.tableName);
    if (now.createTime != before.createTime || now.tableType != before.tableType ||
        now.sd != before.sd || provider_of(now) != provider_of(before))
      fail(ErrorKind::kForbidden, full_name(before), " was changed while Spark read it");
  }
}

void check_cannot_steer_spark(const ast::Ddl& ddl) {
  if (const auto* create = std::get_if<ast::CreateTable>(&ddl.statement)) {
    check_given(create->properties);
    check_given(create->storage);
  }
  if (const auto* alter = std::get_if<ast::AlterTable>(&ddl.statement)) check_given(alter->action);
}

}  // namespace skep::query::spark
