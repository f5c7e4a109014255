#include "model/parameters.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "base/clock.h"
#include "base/error.h"

namespace skep {
namespace {

bool is_external_key(const Parameters::value_type& entry) {
  return absl::EqualsIgnoreCase(entry.first, "EXTERNAL");
}

bool means_true(std::string_view value) {
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(value), "true");
}

}  // namespace

size_t bytes_of(const Parameters& parameters) {
  size_t bytes = 0;
  for (const auto& [key, value] : parameters) bytes += key.size() + value.size();
  return bytes;
}

std::string_view parameter(const Parameters& parameters, const std::string& key) {
  const auto found = parameters.find(key);
  return found == parameters.end() ? std::string_view() : found->second;
}

bool is_true(const Parameters& parameters, const std::string& key) {
  return means_true(parameter(parameters, key));
}

bool is_external(const Parameters& table) {
  return std::ranges::any_of(
      table, [](const auto& entry) { return is_external_key(entry) && means_true(entry.second); });
}

bool owns_files(const Parameters& table) {
  return !is_external(table) || is_true(table, "external.table.purge");
}

bool skips_trash(const Parameters& table) {
  return is_true(table, "auto.purge") || is_true(table, "skip.trash");
}

bool is_iceberg(const Parameters& table) {
  return absl::EqualsIgnoreCase(parameter(table, "table_type"), "ICEBERG");
}

bool is_transactional(const Parameters& table) {
  return std::ranges::any_of(table, [](const auto& entry) {
    return absl::EqualsIgnoreCase(entry.first, "transactional") && means_true(entry.second);
  });
}

bool is_insert_only(const Parameters& table) {
  return absl::EqualsIgnoreCase(parameter(table, "transactional_properties"), "insert_only");
}

bool follows_its_name(const Parameters& table) {
  return !is_iceberg(table) && (!is_external(table) || is_true(table, "TRANSLATED_TO_EXTERNAL"));
}

bool has_partition_grants(const Parameters& table) {
  return is_true(table, "PARTITION_LEVEL_PRIVILEGE");
}

void settle_table_type(std::string& type, Parameters& table) {
  absl::AsciiStrToUpper(&type);
  if (type == table_type::kView || type == table_type::kMaterializedView || type == "INDEX_TABLE")
    return;
  if (!type.empty() && type != table_type::kManaged && type != table_type::kExternal) {
    fail(ErrorKind::kInvalidObject, "Invalid table type: ", type);
  }
  // Hive would make such a table managed, and delete its files on the next drop.
  if (type == table_type::kExternal && std::ranges::none_of(table, is_external_key)) {
    table["EXTERNAL"] = "TRUE";
  }
  type = is_external(table) ? table_type::kExternal : table_type::kManaged;
}

void stamp_ddl_time(Parameters& parameters) {
  std::string& time = parameters[kLastDdlTime];
  if (time.empty() || time == "0") time = absl::StrCat(now_seconds());
}

}  // namespace skep
