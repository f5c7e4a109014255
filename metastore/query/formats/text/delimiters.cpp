#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/parameters.h"
#include "query/formats/text/delimited.h"

namespace skep::query {
namespace {

/// From the first of the keys that is set: a byte's number, or else a character.
char byte_property(const Parameters& properties, std::initializer_list<const char*> keys,
                   char otherwise) {
  const auto* key =
      std::ranges::find_if(keys, [&](const char* name) { return properties.contains(name); });
  const std::string_view text = key == keys.end() ? "" : parameter(properties, *key);
  if (text.empty()) return otherwise;
  const std::optional<std::int64_t> number = parse_integer(text);
  if (number && *number >= -128 && *number <= 127) return static_cast<char>(*number);
  return static_cast<char>(FirstCharacter(text).unit);
}

std::string separators_of(const Parameters& properties) {
  // Before version 3, Hive misspelled the second key.
  std::string separators = {
      byte_property(properties, {"field.delim", "serialization.format"}, '\1'),
      byte_property(properties, {"collection.delim", "colelction.delim"}, '\2'),
      byte_property(properties, {"mapkey.delim"}, '\3')};
  constexpr std::string_view kNotUsed = "\t\n\f\r\033";
  for (int byte = 4; byte < 256; ++byte) {
    const char c = static_cast<char>(byte);
    if ((byte < 32 || byte >= 128) && kNotUsed.find(c) == std::string_view::npos) separators += c;
  }
  if (!is_true(properties, "hive.serialization.extend.additional.nesting.levels"))
    separators.resize(is_true(properties, "hive.serialization.extend.nesting.levels") ? 24 : 8);
  return separators;
}

/// A map counts twice, for its entries are structs.
size_t depth_of(const Type& type) {
  size_t depth = 0;
  for (const Field& field : type.fields) depth = std::max(depth, 1 + depth_of(field.type));
  return depth;
}

class DelimitedFormat final : public LineFormat {
 public:
  [[nodiscard]] std::string_view name() const override { return "text"; }

  [[nodiscard]] std::unique_ptr<LineParser> parser(const Layout& layout,
                                                   std::vector<size_t> wanted) const override {
    return delimited_parser(layout, std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<LinePrinter> printer(const Layout& layout) const override {
    return delimited_printer(layout);
  }

  void check(const Layout& layout, std::span<const std::string> lines) const override {
    if (layout.columns.empty()) return;
    const std::string separators = Delimiters(layout).separators;
    check_separator(layout, lines, separators.substr(0, 1),
                    separators.substr(1, depth_of(layout.columns.front().type)));
  }
};

}  // namespace

Delimiters::Delimiters(const Layout& layout)
    : separators(separators_of(layout.properties)),
      last_takes_rest(is_true(layout.properties, "serialization.last.column.takes.rest")),
      charset(Charset::find(std::string(parameter(layout.properties, "serialization.encoding")))) {
  if (layout.properties.contains("escape.delim"))
    escape = byte_property(layout.properties, {"escape.delim"}, '\\');
  if (layout.properties.contains("serialization.null.format"))
    null = layout.properties.at("serialization.null.format");
  for (const Field& column : layout.columns) {
    if (depth_of(column.type) < separators.size()) continue;
    fail(ErrorKind::kInvalidInput, "The column ", column.name, " is nested more than ",
         separators.size() - 1, " levels deep. Set the SerDe property ",
         "hive.serialization.extend.additional.nesting.levels to true");
  }
}

const LineFormat& delimited_format() {
  static const DelimitedFormat kFormat;
  return kFormat;
}

}  // namespace skep::query
