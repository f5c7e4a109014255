#include <skep/partition_name.h>

#include <algorithm>
#include <set>

#include "model/location.h"
#include "model/parameters.h"
#include "query/context/partitions.h"
#include "query/context/reach.h"
#include "query/ddl/alter.h"
#include "query/value/order.h"

namespace skep::query::ddl {
namespace {

/// One comparison of DROP PARTITION, made in the key's type.
class Condition {
 public:
  Condition(Context& context, const hms::Table& table, const ast::PartitionValue& part)
      : position_(key_position(table, part)),
        type_(stored_type(table.partitionKeys[position_].type)),
        text_(given_text(context, part, type_)),
        value_(partition_value(text_, type_)),
        is_unequal_(part.comparison == "!=" || part.comparison == "<>"),
        takes_less_(is_unequal_ || part.comparison.starts_with('<')),
        takes_equal_(!is_unequal_ && part.comparison.ends_with('=')),
        takes_greater_(is_unequal_ || part.comparison.starts_with('>')) {
    if (text_ == kDefaultPartition && takes_less_ != takes_greater_) {
      fail_at(part.place, ErrorKind::kInvalidInput,
              "The default partition can be compared only with = and !=");
    }
  }

  [[nodiscard]] bool holds(const std::vector<std::pair<std::string, std::string>>& parts) const {
    const std::string& text = parts.at(position_).second;
    if (text_ == kDefaultPartition) return (text == text_) != is_unequal_;
    const Value value = partition_value(text, type_);
    if (value.is_null()) return false;
    const int order = compare(value, value_, type_);
    if (order == 0) return takes_equal_;
    return order < 0 ? takes_less_ : takes_greater_;
  }

 private:
  size_t position_;
  Type type_;
  std::string text_;
  Value value_;
  bool is_unequal_;
  bool takes_less_;
  bool takes_equal_;
  bool takes_greater_;
};

/// A relative location is under the table's.
std::string partition_location(Context& context, const hms::Table& table,
                               const std::string& given) {
  const bool is_relative = !given.starts_with('/') && given.find(":/") == std::string::npos;
  return context.files.admit(is_relative ? absl::StrCat(table.sd.location, "/", given) : given);
}

}  // namespace

Columns changed_keys(Context& context, const hms::Table& table, const ast::ColumnDefinition& key) {
  const size_t position = key_position(table, {key.name, std::nullopt, "=", {}});
  check_key(stored_definition(key));
  for (const std::string& name : matching_names(context, table, {})) {
    const std::string text = parse_partition_name(name).at(position).second;
    if (text != kDefaultPartition && partition_value(text, key.type).is_null()) {
      fail(ErrorKind::kInvalidOperation, "Partition column ", key.name, " cannot become ",
           key.type.name(), ": there is a partition ", name);
    }
  }
  Columns keys = table.partitionKeys;
  keys[position] = stored_definition(key);
  return keys;
}

void add_partitions(Context& context, const hms::Table& table,
                    const ast::alter::AddPartitions& add) {
  std::vector<hms::Partition> partitions;
  std::set<std::vector<std::string>> seen;
  for (const auto& entry : add.entries) {
    hms::Partition partition =
        new_partition(table, all_partition_values(context, table, entry.partition));
    if (entry.location) {
      if (is_view(table)) fail(ErrorKind::kInvalidInput, "A view's partition has no LOCATION");
      partition.sd.__set_location(partition_location(context, table, *entry.location));
    } else {
      context.files.check_allowed(
          table.sd.location.empty()
              ? ""
              : child_location(table.sd.location,
                               partition_name(table.partitionKeys, partition.values)));
    }
    if (seen.insert(partition.values).second || !add.if_not_exists)
      partitions.push_back(std::move(partition));
  }
  context.catalog.client().add_partitions(std::move(partitions),
                                          {.if_not_exists = add.if_not_exists});
}

void drop_partitions(Context& context, const hms::Table& table,
                     const ast::alter::DropPartitions& drop) {
  std::vector<std::vector<Condition>> choices;
  for (const ast::PartitionSpec& spec : drop.partitions) {
    std::vector<Condition>& conditions = choices.emplace_back();
    for (const ast::PartitionValue& part : spec) conditions.emplace_back(context, table, part);
  }
  Client& client = context.catalog.client();
  std::vector<std::string> names = client.partition_names(table.dbName, table.tableName);
  std::erase_if(names, [&](const std::string& name) {
    const auto parts = parse_partition_name(name);
    const auto holds = [&](const Condition& condition) { return condition.holds(parts); };
    return std::ranges::none_of(
        choices, [&](const auto& conditions) { return std::ranges::all_of(conditions, holds); });
  });
  if (owns_files(table.parameters)) check_partition_directories(context, table, names);
  client.drop_partitions(table.dbName, table.tableName, names, {.purge = drop.purges});
  for (const std::string& name : names) context.notify("Dropped the partition " + name);
}

void rename_partition(Context& context, const hms::Table& table, const ast::PartitionSpec& from,
                      const ast::PartitionSpec& to) {
  hms::Partition partition = require_partition(context, table, from);
  const std::vector<std::string> values =
      std::exchange(partition.values, all_partition_values(context, table, to));
  if (owns_files(table.parameters))
    check_partition_directories(context, table, {partition_name(table.partitionKeys, values)});
  context.catalog.client().rename_partition(values, std::move(partition));
}

void exchange_partitions(Context& context, const hms::Table& table,
                         const ast::alter::ExchangePartitions& exchange) {
  const hms::Table source = require_table(context, exchange.source, "EXCHANGE PARTITION");
  if (is_transactional(table.parameters) || is_transactional(source.parameters))
    fail(ErrorKind::kUnsupported, "EXCHANGE PARTITION is not supported for transactional tables");
  require_partitions(context, source, exchange.partition);
  check_partition_directories(context, source, matching_names(context, source, exchange.partition));
  context.files.check_allowed(table.sd.location);
  const auto given = partition_values(context, table, exchange.partition);
  std::map<std::string, std::string> values;
  for (size_t i = 0; i < exchange.partition.size(); ++i) {
    const std::optional<std::string>& value = given[i];
    if (!value) {
      fail(ErrorKind::kInvalidInput,
           "EXCHANGE PARTITION needs values for the first partition columns, with no gap");
    }
    values[table.partitionKeys[i].name] = *value;
  }
  context.catalog.client().exchange_partitions(values, {source.dbName, source.tableName},
                                               {table.dbName, table.tableName});
}

}  // namespace skep::query::ddl
