#include "model/column_type.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <span>

namespace skep {
namespace {

using Names = std::span<const std::string_view>;

/// Each can be widened to those after it.
constexpr auto kNumbers = std::to_array<std::string_view>(
    {"tinyint", "smallint", "int", "bigint", "decimal", "float", "double"});
constexpr auto kIntegers = Names(kNumbers).first(4);
constexpr auto kStrings = std::to_array<std::string_view>({"string", "varchar", "char"});
constexpr auto kTimes = std::to_array<std::string_view>({"date", "datetime", "timestamp"});
constexpr auto kOtherPrimitives = std::to_array<std::string_view>(
    {"void", "boolean", "binary", "variant", "interval_year_month", "interval_day_time"});

bool is_among(std::string_view name, Names names) {
  return std::ranges::find(names, name) != names.end();
}

bool is_primitive(std::string_view base) {
  return is_among(base, kNumbers) || is_among(base, kStrings) || is_among(base, kTimes) ||
         is_among(base, kOtherPrimitives);
}

std::string_view leading_word(std::string_view type) {
  const auto* end = std::ranges::find_if(type, [](unsigned char character) {
    return !absl::ascii_isalnum(character) && character != '_';
  });
  return {type.begin(), end};
}

/// What may follow a primitive's name: nothing, `(9,2)`, or the words of a longer name.
bool is_valid_suffix(std::string_view base, std::string_view suffix) {
  if (absl::ConsumePrefix(&suffix, "(")) {
    suffix.remove_prefix(std::min(suffix.size(), suffix.find_first_not_of("0123456789, ")));
    if (!absl::ConsumePrefix(&suffix, ")")) return false;
  }
  const std::string words = absl::AsciiStrToLower(absl::StripAsciiWhitespace(suffix));
  return words.empty() || (base == "double" && words == "precision") ||
         (base == "timestamp" &&
          (words.starts_with("with local time zone") || words.starts_with("with time zone")));
}

/// Where a map's key type ends. The key may have a comma of its own, as `decimal(9,2)` has.
size_t end_of_key(std::string_view members) {
  int depth = 0;
  for (size_t at = 0; at < members.size(); ++at) {
    if (members[at] == '(' || members[at] == '<') ++depth;
    if (members[at] == ')' || members[at] == '>') --depth;
    if (members[at] == ',' && depth == 0) return at;
  }
  return std::string_view::npos;
}

}  // namespace

std::string base_type(std::string_view type) {
  return absl::AsciiStrToLower(leading_word(absl::StripAsciiWhitespace(type)));
}

bool is_valid_type(std::string_view type) {
  if (type == "<derived from deserializer>") return true;  // Hive's own, for some SerDes
  if (leading_word(type) != base_type(type)) return false;
  // A loop, not recursion: the nesting is as deep as the client likes.
  while (true) {
    type = absl::StripAsciiWhitespace(type);
    const std::string base = base_type(type);
    type = absl::StripLeadingAsciiWhitespace(type.substr(base.size()));
    if (is_primitive(base)) return is_valid_suffix(base, type);
    if (!absl::ConsumePrefix(&type, "<") || !absl::ConsumeSuffix(&type, ">")) return false;
    if (base == "struct" || base == "uniontype") return true;
    if (base == "map") {
      const size_t comma = end_of_key(type);
      if (comma == std::string_view::npos) return false;
      const std::string key = base_type(type);
      if (!is_primitive(key) && key != "struct" && key != "array" && key != "map") return false;
      type.remove_prefix(comma + 1);
    } else if (base != "array") {
      return false;
    }
  }
}

bool is_compatible_change(std::string_view from, std::string_view to) {
  if (from == to) return true;
  const std::string before = base_type(from);
  const std::string after = base_type(to);
  if (before == after) return true;
  if (before == "void") return is_primitive(after);
  if (is_string_type(after)) {
    return is_string_type(before) || is_among(before, kNumbers) || is_among(before, kTimes);
  }
  return is_among(after, kNumbers) &&
         std::ranges::find(kNumbers, before) < std::ranges::find(kNumbers, after);
}

std::vector<std::string> column_names(const std::vector<hms::FieldSchema>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const hms::FieldSchema& column : columns) names.push_back(column.name);
  return names;
}

bool is_string_type(std::string_view base) { return is_among(base, kStrings); }
bool is_integer_type(std::string_view base) { return is_among(base, kIntegers); }

}  // namespace skep
