#include "query/handlers/hbase/mapping.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace skep::query::hbase {
namespace {

using Part = Place::Part;
using Words = std::vector<std::string_view>;

constexpr std::string_view kKey = ":key";
constexpr std::string_view kTime = ":timestamp";
/// The values of a family's map are nested as those of any other map are.
constexpr size_t kMapValueDepth = 3;

void refuse_java_classes(const Parameters& properties) {
  for (const auto& [key, value] : properties) {
    const bool is_other_codec =
        key.ends_with(".serialization.type") && (value == "avro" || value == "struct");
    if (is_other_codec || key == "hbase.composite.key.class" ||
        key == "hbase.composite.key.factory") {
      fail(ErrorKind::kUnsupported, "HBase tables with ", key, "=", value, " are not supported");
    }
  }
}

std::string_view target_of(std::string_view entry) { return entry.substr(0, entry.find('#')); }

/// One for each column: the key comes first if it is not named.
Words entries_of(const Parameters& properties, size_t columns) {
  Words entries = absl::StrSplit(parameter(properties, "hbase.columns.mapping"), ',');
  for (std::string_view& entry : entries) entry = absl::StripAsciiWhitespace(entry);
  while (!entries.empty() && entries.back().empty()) entries.pop_back();
  if (entries.empty())
    fail(ErrorKind::kInvalidInput, "An HBase table needs the property hbase.columns.mapping");
  if (std::ranges::count(entries, kKey, target_of) == 0) entries.insert(entries.begin(), kKey);
  for (const std::string_view once : {kKey, kTime}) {
    if (std::ranges::count(entries, once, target_of) > 1)
      fail(ErrorKind::kInvalidInput, "hbase.columns.mapping has ", once, " more than once");
  }
  if (entries.size() != columns) {
    fail(ErrorKind::kInvalidInput, "The table has ", columns, " columns, but ",
         "hbase.columns.mapping has ", entries.size(), " entries, counting the key");
  }
  return entries;
}

bool is_binary_by_default(const Parameters& properties) {
  const std::string_view storage = parameter(properties, "hbase.table.default.storage.type");
  if (storage.empty() || storage == "string" || storage == "binary") return storage == "binary";
  fail(ErrorKind::kInvalidInput, "hbase.table.default.storage.type is '", storage,
       "', but must be string or binary");
}

class EntryParser {
 public:
  EntryParser(std::string_view entry, const Field& column, const Parameters& properties)
      : entry_(entry), column_(column), properties_(properties) {}

  [[nodiscard]] Place parse() const {
    if (column_.type.holds(Kind::kOpaque)) {
      fail(ErrorKind::kUnsupported, "The column ", column_.name, " is of type ",
           column_.type.name(), ", which is not supported in HBase tables");
    }
    if (entry_.find_first_of("\r\n") != std::string_view::npos)
      refuse("a line may end only before or after a comma");
    Place place = locate(target_of(entry_));
    const Type& type = column_.type;
    const Words storage = storage_words();
    if (place.part == Part::kFamily) {
      if (type.kind != Kind::kMap || !type.key().is_primitive())
        refuse("a whole family needs a map with primitive keys");
      place.map_key = encoding(type.key(), storage.front(), kMapValueDepth);
      place.value = encoding(type.value(), storage.back(), kMapValueDepth);
    } else if (place.part != Part::kTime) {
      place.value = encoding(type, storage.front(), 1);
    } else if (type.kind != Kind::kTimestamp && type.kind != Kind::kBigint) {
      refuse("it needs a timestamp or a bigint");
    }
    return place;
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    fail(ErrorKind::kInvalidInput, "In hbase.columns.mapping, '", printable(entry_),
         "' does not suit the column ", column_.name, " ", column_.type.name(), ": ", reason);
  }

  [[nodiscard]] Place locate(std::string_view target) const {
    if (target == kKey) return {.part = Part::kKey};
    if (target == kTime) return {.part = Part::kTime};
    const Words halves = absl::StrSplit(target, ':');
    if (halves.size() != 2 || halves[0].empty())
      refuse("it is not :key, :timestamp, FAMILY:QUALIFIER or FAMILY:");
    const std::string matching = "hbase.columns.mapping.regex.matching";
    const bool takes_prefixes = !properties_.contains(matching) || is_true(properties_, matching);
    const bool is_prefix = takes_prefixes && absl::ConsumeSuffix(&target, ".*");
    const bool hides = is_true(properties_, "hbase.columns.mapping.prefix.hide");
    return {.part = is_prefix || halves[1].empty() ? Part::kFamily : Part::kCell,
            .family = std::string(halves[0]),
            .cell = std::string(target),
            .hidden = hides ? target.size() : halves[0].size() + 1};
  }

  [[nodiscard]] Words storage_words() const {
    const std::string_view suffix = entry_.substr(target_of(entry_).size());
    if (suffix.size() <= 1) return {"-"};
    Words words = absl::StrSplit(suffix.substr(1), ':');
    const bool is_map = column_.type.kind == Kind::kMap;
    if (words.size() != (is_map ? 2 : 1))
      refuse(is_map ? "a map takes two storage types, as in #s:b" : "it takes one storage type");
    return words;
  }

  [[nodiscard]] bool means_binary(std::string_view word) const {
    if (word == "-") return is_binary_by_default(properties_);
    if (word.empty() || (!absl::StartsWith("binary", word) && !absl::StartsWith("string", word)))
      refuse("a storage type is -, or the start of the word string or binary");
    return word.front() == 'b';
  }

  [[nodiscard]] Encoding encoding(const Type& type, std::string_view word, size_t depth) const {
    const bool is_binary = means_binary(word) && type.is_primitive() && type.kind != Kind::kString;
    if (is_binary && type.kind != Kind::kBinary && binary_width(type.kind) == 0)
      refuse(absl::StrCat(type.name(), " cannot be stored in binary. Mark it with #s"));
    return {.type = type, .is_binary = is_binary, .depth = depth};
  }

  std::string_view entry_;
  const Field& column_;
  const Parameters& properties_;
};

std::optional<std::int64_t> put_time_of(const Parameters& properties) {
  const auto found = properties.find("hbase.put.timestamp");
  if (found == properties.end()) return std::nullopt;
  const std::optional<std::int64_t> time = parse_integer(found->second);
  if (!time)
    fail(ErrorKind::kInvalidInput, found->first, " is '", found->second, "', not a whole number");
  return *time < 0 ? std::nullopt : time;
}

bool is_name(std::string_view name) {
  return !name.empty() && !name.starts_with('.') && !name.starts_with('-') &&
         std::ranges::all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || !absl::ascii_isascii(c) || absl::StrContains("_-.", c);
         });
}

}  // namespace

size_t binary_width(Kind kind) {
  switch (kind) {
    case Kind::kBoolean:
    case Kind::kTinyint:
      return 1;
    case Kind::kSmallint:
      return 2;
    case Kind::kInt:
    case Kind::kFloat:
      return 4;
    case Kind::kBigint:
    case Kind::kDouble:
      return 8;
    default:
      return 0;
  }
}

Mapping::Mapping(std::vector<Field> table_columns, Parameters table_properties)
    : columns(std::move(table_columns)),
      properties(std::move(table_properties)),
      put_time(put_time_of(properties)) {
  refuse_java_classes(properties);
  properties.erase("serialization.encoding");  // Hive applies it to files alone.
  const Words entries = entries_of(properties, columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    places.push_back(EntryParser(entries[i], columns[i], properties).parse());
    if (places[i].part == Part::kKey) key = i;
    if (places[i].part == Part::kTime) time = i;
  }
  if (families().empty())
    fail(ErrorKind::kInvalidInput, "hbase.columns.mapping must name a column besides the key");
}

std::set<std::string> Mapping::families() const {
  std::set<std::string> names;
  for (const Place& place : places)
    if (!place.family.empty()) names.insert(place.family);
  return names;
}

std::vector<std::string> Mapping::cells_of(const std::vector<size_t>& wanted) const {
  std::set<std::string> names;
  for (const size_t column : wanted)
    if (places[column].part == Part::kFamily) names.insert(places[column].family);
  // HBase would take a cell to narrow its family.
  for (const size_t column : wanted) {
    const Place& place = places[column];
    if (place.part == Part::kCell && !names.contains(place.family)) names.insert(place.cell);
  }
  return {names.begin(), names.end()};
}

std::string table_name(const Parameters& properties, const std::string& database,
                       const std::string& table) {
  const auto found = properties.find("hbase.table.name");
  if (found == properties.end())
    return lower_case(database == "default" ? table : absl::StrCat(database, ".", table));
  const Words parts = absl::StrSplit(found->second, absl::MaxSplits(':', 1));
  if (!std::ranges::all_of(parts, is_name)) {
    fail(ErrorKind::kInvalidInput, "hbase.table.name is '", printable(found->second),
         "', which is not of the form TABLE or NAMESPACE:TABLE");
  }
  return found->second;
}

}  // namespace skep::query::hbase
