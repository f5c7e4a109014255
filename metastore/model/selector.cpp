#include "model/selector.h"

#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <skep/partition_name.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/expression.h"
#include "model/filter_parser.h"

namespace skep {
namespace {

/// A quick test for the usual case: the table's keys in order, and no value that needs escaping.
bool is_plainly_canonical(const PartitionKeys& keys, std::string_view name) {
  for (const hms::FieldSchema& key : keys) {
    if (&key != &keys.front() && !absl::ConsumePrefix(&name, "/")) return false;
    if (!absl::ConsumePrefix(&name, key.name) || !absl::ConsumePrefix(&name, "=")) return false;
    const auto* end = std::ranges::find_if_not(name, [](char character) {
      return (character >= '0' && character <= '9') || (character >= 'a' && character <= 'z') ||
             (character >= 'A' && character <= 'Z') || character == '-' || character == '_';
    });
    if (end == name.begin()) return false;
    name = {end, name.end()};
  }
  return name.empty();
}

Selection filtered(Filter filter, const PartitionKeys& keys) {
  std::string prefix = filter.name_prefix(keys);
  return {.filter = std::move(filter), .name_prefix = std::move(prefix)};
}

Selection resolve_choice(const Selector::All& /*all*/, const PartitionKeys& /*keys*/) { return {}; }

Selection resolve_choice(const Selector::Values& one, const PartitionKeys& keys) {
  return {.names = std::vector{partition_name(keys, one.values)},
          .missing = "partition values=" + bracketed(one.values)};
}

Selection resolve_choice(const Selector::Name& one, const PartitionKeys& keys) {
  if (one.name.empty()) fail(ErrorKind::kFailed, "Partition name is invalid. It is empty");
  auto values = values_from_name(keys, one.name);
  if (!values) fail(ErrorKind::kNoSuchObject, "incomplete partition name - ", one.name);
  return resolve_choice(Selector::Values{std::move(*values)}, keys);
}

Selection resolve_choice(const Selector::Names& several, const PartitionKeys& keys) {
  std::vector<std::string> names;
  names.reserve(several.names.size());
  for (const std::string& name : several.names) {
    names.push_back(canonical_partition_name(keys, name));
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return {.names = std::move(names)};
}

Selection resolve_choice(const Selector::PartialValues& partial, const PartitionKeys& keys) {
  if (partial.values.empty() || partial.values.size() > keys.size()) {
    fail(ErrorKind::kFailed, "Incorrect number of partition values. numPartKeys=", keys.size(),
         ", part_val=", partial.values.size());
  }
  Filter::Builder filter;
  bool is_first = true;
  for (size_t key = 0; key < partial.values.size(); ++key) {
    if (partial.values[key].empty()) continue;
    filter.push({.key = key, .texts = {partial.values[key]}});
    if (!std::exchange(is_first, false)) filter.join_and();
  }
  return filtered(std::move(filter).build(), keys);
}

KeyResolver resolver_for(const PartitionKeys& keys) {
  return [&keys](std::string_view name) {
    const size_t position = key_position(keys, name);
    return FilterKey{position, key_type(keys[position].type), keys[position].type};
  };
}

Selection resolve_choice(const Selector::Where& where, const PartitionKeys& keys) {
  const KeyResolver as_text = [&](std::string_view name) {
    return FilterKey{key_position(keys, name), KeyType::kUntyped};
  };
  return filtered(parse_filter(where.filter, where.compares_text ? as_text : resolver_for(keys)),
                  keys);
}

Selection resolve_choice(const Selector::Expressions& any, const PartitionKeys& keys) {
  if (any.serialized.empty()) return {.names = std::vector<std::string>()};
  size_t bytes = 0;
  for (const std::string& expression : any.serialized) bytes += expression.size();
  if (bytes > kMaxExpressionListBytes) {
    fail(ErrorKind::kUnsupported, "The partition expressions are longer than ",
         kMaxExpressionListBytes, " bytes together");
  }
  Filter::Builder filter;
  for (const std::string& expression : any.serialized) {
    filter.push_filter(decode_expression(expression, resolver_for(keys)));
    if (&expression != &any.serialized.front()) filter.join_or();
  }
  return filtered(std::move(filter).build(), keys);
}

}  // namespace

void Selection::check_found(size_t count) const {
  if (count == 0 && !missing.empty()) fail(ErrorKind::kNoSuchObject, missing);
}

Selection Selector::resolve(const PartitionKeys& keys) const {
  Selection selection =
      std::visit([&](const auto& by) { return resolve_choice(by, keys); }, choice);
  if (limit >= 0) selection.limit = static_cast<size_t>(limit);
  return selection;
}

std::optional<std::vector<std::string>> values_from_name(const PartitionKeys& keys,
                                                         std::string_view name,
                                                         bool may_have_more) {
  std::vector<std::pair<std::string, std::string>> parts;
  try {
    parts = parse_partition_name(name);
  } catch (const Error&) {
    return std::nullopt;
  }
  if (parts.size() != keys.size() && !may_have_more) return std::nullopt;
  std::vector<std::string> values;
  for (const hms::FieldSchema& key : keys) {
    const auto part = std::ranges::find(parts, key.name, &decltype(parts)::value_type::first);
    if (part == parts.end()) return std::nullopt;
    values.push_back(std::move(part->second));
  }
  return values;
}

std::string canonical_partition_name(const PartitionKeys& keys, const std::string& name) {
  if (is_plainly_canonical(keys, name)) return name;
  const auto values = values_from_name(keys, name);
  return values && !keys.empty() ? partition_name(keys, *values) : name;
}

size_t key_position(const PartitionKeys& keys, std::string_view name) {
  const auto key = std::ranges::find(keys, lower_case(name), &hms::FieldSchema::name);
  if (key == keys.end()) {
    fail(ErrorKind::kFailed, "Specified key <", name, "> is not a partitioning key for the table");
  }
  return static_cast<size_t>(key - keys.begin());
}

std::string bracketed(const std::vector<std::string>& values) {
  return absl::StrCat("[", absl::StrJoin(values, ", "), "]");
}

}  // namespace skep
