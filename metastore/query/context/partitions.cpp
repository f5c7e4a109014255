#include "query/context/partitions.h"

#include <skep/partition_name.h>

#include <algorithm>

#include "query/value/convert.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

using Wanted = std::vector<std::optional<std::string>>;

Term constant_term(Environment& environment, const ast::Expr& expr) {
  if (expr.form == ast::Expr::Form::kLiteral) return literal(expr.value, expr.type);
  if (expr.form == ast::Expr::Form::kCall) {
    std::vector<Term> arguments;
    arguments.reserve(expr.arguments.size());
    for (const ast::Expr& argument : expr.arguments)
      arguments.push_back(constant_term(environment, argument));
    Term term = call_function(environment, expr.name, std::move(arguments));
    term.value = environment.execution.constant(term);
    if (term.value) return term;
  }
  fail_at(expr.place, ErrorKind::kInvalidInput, "The value of a partition key must be a constant");
}

bool has_values(const std::string& name, const Wanted& wanted) {
  return std::ranges::equal(parse_partition_name(name), wanted,
                            [](const auto& part, const std::optional<std::string>& value) {
                              return !value || *value == part.second;
                            });
}

/// Nothing unless every key has a value.
std::optional<std::vector<std::string>> if_whole(const Wanted& wanted) {
  std::vector<std::string> values;
  for (const auto& value : wanted) {
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

void require_keys(const hms::Table& table) {
  if (table.partitionKeys.empty())
    fail(ErrorKind::kInvalidOperation, "Table ", full_name(table), " is not a partitioned table");
}

}  // namespace

Value partition_value(const std::string& text, const Type& type) {
  if (type.kind == Kind::kString) return {text};
  if (text == kDefaultPartition) return {};
  return convert({text}, Kind::kString, type);
}

std::string partition_text(const Value& value, const Type& type) {
  if (value.is_null()) return std::string(kDefaultPartition);
  // A decimal is not padded to its scale here.
  const std::string text = type.kind == Kind::kDecimal ? convert(value, type, Kind::kString).text()
                                                       : printed(value, type);
  return text.empty() ? std::string(kDefaultPartition) : text;
}

size_t key_position(const hms::Table& table, const ast::PartitionValue& part) {
  require_keys(table);
  const auto key = std::ranges::find(table.partitionKeys, part.key, &hms::FieldSchema::name);
  if (key == table.partitionKeys.end()) {
    fail_at(part.place, ErrorKind::kInvalidInput, part.key, " is not a partition column of ",
            full_name(table));
  }
  return static_cast<size_t>(key - table.partitionKeys.begin());
}

std::string given_text(Context& context, const ast::PartitionValue& part, const Type& type) {
  if (!part.value)
    fail_at(part.place, ErrorKind::kInvalidInput, "Partition column ", part.key, " needs a value");
  const Term term = constant_term(context.environment, *part.value);
  const Value given = term.value.value_or(Value());
  const bool is_text = term.type.is_text() && !given.is_null();
  if (given.is_null() || (is_text && given.text() == kDefaultPartition))
    return std::string(kDefaultPartition);
  if (is_text && given.text().empty()) {
    fail_at(part.place, ErrorKind::kInvalidInput, "The value of partition column ", part.key,
            " is empty");
  }
  const Value value = convert(given, term.type, type);
  if (value.is_null()) {
    fail_at(part.place, ErrorKind::kInvalidInput, "Partition column ", part.key, " is of type ",
            type.name(), ", and cannot be '", printed(given, term.type), "'");
  }
  return partition_text(value, type);
}

Wanted partition_values(Context& context, const hms::Table& table, const ast::PartitionSpec& spec) {
  Wanted values(table.partitionKeys.size());
  std::vector<bool> is_named(values.size());
  for (const ast::PartitionValue& part : spec) {
    const size_t position = key_position(table, part);
    if (is_named[position])
      fail_at(part.place, ErrorKind::kInvalidInput, "Partition column ", part.key, " is repeated");
    is_named[position] = true;
    if (part.comparison != "=") {
      fail_at(part.place, ErrorKind::kInvalidInput, "Only DROP PARTITION can compare with ",
              part.comparison);
    }
    if (part.value)
      values[position] = given_text(context, part, stored_type(table.partitionKeys[position].type));
  }
  return values;
}

std::vector<std::string> all_partition_values(Context& context, const hms::Table& table,
                                              const ast::PartitionSpec& spec) {
  require_keys(table);
  const Wanted wanted = partition_values(context, table, spec);
  if (auto values = if_whole(wanted)) return std::move(*values);
  const auto missing = std::ranges::find(wanted, std::optional<std::string>()) - wanted.begin();
  fail(ErrorKind::kInvalidInput, "Partition column ",
       table.partitionKeys[static_cast<size_t>(missing)].name, " of ", full_name(table),
       " needs a value");
}

std::vector<std::string> matching_names(Context& context, const hms::Table& table,
                                        const ast::PartitionSpec& spec) {
  require_keys(table);
  const Wanted wanted = partition_values(context, table, spec);
  auto names = context.catalog.client().partition_names(table.dbName, table.tableName);
  std::erase_if(names, [&](const std::string& name) { return !has_values(name, wanted); });
  std::ranges::sort(names);
  return names;
}

std::vector<hms::Partition> matching_partitions(Context& context, const hms::Table& table,
                                                const ast::PartitionSpec& spec) {
  require_keys(table);
  const auto whole = if_whole(partition_values(context, table, spec));
  auto found = context.catalog.client().get_partitions_by_names(
      table.dbName, table.tableName,
      whole ? std::vector{partition_name(table.partitionKeys, *whole)}
            : matching_names(context, table, spec));
  std::ranges::sort(found, {}, [&](const hms::Partition& partition) {
    return partition_name(table.partitionKeys, partition.values);
  });
  return found;
}

hms::Partition new_partition(const hms::Table& table, std::vector<std::string> values) {
  hms::Partition partition;
  partition.__set_dbName(table.dbName);
  partition.__set_tableName(table.tableName);
  partition.values = std::move(values);
  if (is_view(table)) return partition;
  partition.__set_sd(table.sd);
  partition.sd.location.clear();
  partition.sd.__isset.location = false;
  return partition;
}

}  // namespace skep::query
