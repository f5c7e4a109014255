#include <absl/strings/strip.h>

#include <algorithm>

#include "catalog/tables.h"
#include "model/filter_parser.h"
#include "model/pattern.h"
#include "store/databases.h"
#include "store/tables.h"

namespace skep::catalog {
namespace {

/// One of the things about a table that Hive's table filters can name.
class TableField {
 public:
  explicit TableField(std::string_view key) {
    std::string_view field = key;
    if (absl::ConsumePrefix(&field, "hive_filter_field_")) {
      if (absl::ConsumePrefix(&field, "params__")) {
        read_ = [name = std::string(field)](const hms::Table& table) -> Text {
          const auto found = table.parameters.find(name);
          return found == table.parameters.end() ? Text() : found->second;
        };
      } else if (field == "owner__") {
        read_ = [](const hms::Table& table) { return table.__isset.owner ? table.owner : Text(); };
      } else if (field == "tableName__") {
        read_ = &hms::Table::tableName;
      } else if (field == "tableType__") {
        read_ = &hms::Table::tableType;
      } else if (field == "last_access__") {
        read_ = [](const hms::Table& table) { return absl::StrCat(table.lastAccessTime); };
        type_ = KeyType::kInteger;
      }
    }
    is_in_listing_ = key == "hive_filter_field_owner__" || key == "hive_filter_field_tableName__" ||
                     key == "hive_filter_field_tableType__";
    if (!read_) fail(ErrorKind::kFailed, "Invalid key name in filter: ", key);
  }

  [[nodiscard]] KeyType type() const { return type_; }
  [[nodiscard]] bool is_in_listing() const { return is_in_listing_; }

  /// As a batch of one row.
  [[nodiscard]] KeyColumn column(const hms::Table& table) const {
    const Text text = read_(table);
    if (!text) return {};
    return {{*text, ordinal(type_, *text), RowSet(1)}};
  }

 private:
  using Text = std::optional<std::string>;

  std::function<Text(const hms::Table&)> read_;
  KeyType type_ = KeyType::kUntyped;
  bool is_in_listing_ = false;
};

hms::TableMeta summarize(const DatabaseName& database, const hms::Table& table) {
  hms::TableMeta summary;
  summary.__set_catName(database.catalog);
  summary.dbName = database.name;
  summary.tableName = table.tableName;
  summary.tableType = table.tableType;
  if (table.parameters.contains("comment")) summary.__set_comments(table.parameters.at("comment"));
  if (table.__isset.owner) summary.__set_ownerName(table.owner);
  summary.__set_ownerType(table.ownerType);
  return summary;
}

}  // namespace

std::vector<std::string> Tables::names(const DatabaseName& database, std::string_view pattern,
                                       std::string_view type) const {
  return Pattern::for_names(pattern).keep_matching(
      context_.store.read([&](const Snapshot& snapshot) {
        const auto found = store::find_database(snapshot, database);
        return found ? store::table_names(snapshot, found->id, type, start_of_names(pattern))
                     : std::vector<std::string>();
      }));
}

std::vector<hms::TableMeta> Tables::summaries(const DatabaseName& database_pattern,
                                              std::string_view table_pattern,
                                              const std::vector<std::string>& types) const {
  const Pattern databases = Pattern::for_names(database_pattern.name);
  const Pattern tables = Pattern::for_names(table_pattern);
  std::vector<hms::TableMeta> found;
  context_.store.read([&](const Snapshot& snapshot) {
    for (const std::string& name :
         databases.keep_matching(store::database_names(snapshot, database_pattern.catalog))) {
      const DatabaseName database(name, database_pattern.catalog);
      store::for_each_table(
          snapshot, store::require_database(snapshot, database).id, start_of_names(table_pattern),
          [&](const hms::Table& table) {
            if (tables.matches(table.tableName) &&
                (types.empty() || std::ranges::find(types, table.tableType) != types.end())) {
              found.push_back(summarize(database, table));
            }
          });
    }
  });
  return found;
}

std::vector<hms::Table> Tables::listing(const DatabaseName& database,
                                        std::string_view pattern) const {
  const Pattern wanted = Pattern::for_names(pattern);
  std::vector<hms::Table> found;
  context_.store.read([&](const Snapshot& snapshot) {
    store::for_each_table(snapshot, store::require_database(snapshot, database).id,
                          start_of_names(pattern), [&](const hms::Table& table) {
                            if (!wanted.matches(table.tableName)) return;
                            hms::Table& listed = found.emplace_back();
                            listed.__set_catName(database.catalog);
                            listed.dbName = database.name;
                            listed.tableName = table.tableName;
                            listed.tableType = table.tableType;
                            if (table.__isset.owner) listed.__set_owner(table.owner);
                            listed.__set_ownerType(table.ownerType);
                          });
  });
  return found;
}

Tables::Filtered Tables::names_by_filter(const DatabaseName& database, std::string_view filter,
                                         int limit) const {
  std::vector<TableField> fields;
  std::map<std::string_view, size_t> positions;
  const Filter parsed = parse_filter(filter, [&](std::string_view key) {
    const auto [position, is_new] = positions.emplace(key, fields.size());
    if (is_new) fields.emplace_back(key);
    return FilterKey{position->second, fields[position->second].type()};
  });
  Filtered found{.is_by_listing_alone = std::ranges::all_of(fields, &TableField::is_in_listing)};
  context_.store.read([&](const Snapshot& snapshot) {
    const auto home = store::find_database(snapshot, database);
    if (!home) return;
    std::vector<KeyColumn> columns(fields.size());
    const auto test = [&](const hms::Table& table) {
      for (size_t i = 0; i < fields.size(); ++i) columns[i] = fields[i].column(table);
      if (std::ssize(found.names) != limit && parsed.select(columns, 1).any())
        found.names.push_back(table.tableName);
    };
    store::for_each_table(
        snapshot, home->id, "", test,
        found.is_by_listing_alone ? store::LongParameters::kSkip : store::LongParameters::kRead);
  });
  return found;
}

}  // namespace skep::catalog
