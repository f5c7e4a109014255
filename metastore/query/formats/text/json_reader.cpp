#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <simdjson.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/parameters.h"
#include "query/formats/text/json.h"
#include "query/formats/text/timestamp_formats.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"
#include "query/value/order.h"

namespace skep::query {
namespace {

namespace json = simdjson::ondemand;

constexpr int kMaxDepth = 500;

[[noreturn]] void mismatch(std::string_view what, const Type& type) {
  fail(ErrorKind::kFailed, "'", printable(utf8_prefix(what, 60)), "' is not of type ", type.name());
}

template <class Stored, class Read>
Value required(const std::optional<Read>& read, std::string_view text, const Type& type) {
  if (!read) mismatch(text, type);
  return {Stored{*read}};
}

/// Its fraction is dropped.
std::optional<std::int64_t> read_whole(std::string_view text, Kind kind) {
  if (text.find_first_of("eE") == std::string_view::npos) return read_integer(text, kind);
  const std::optional<double> number = read_double(text);
  return number ? read_integer(std::to_string(*number), kind) : std::nullopt;
}

/// A string's content, or a number or truth value as it is written.
std::string_view scalar_text(json::value value) {
  if (value.type() == json::json_type::string) return value.get_string().value();
  const std::string_view token = absl::StripAsciiWhitespace(value.raw_json_token());
  if (token != "true" && token != "false" && token != "null" && !read_double(token))
    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  return token;
}

/// The library does not look at what it is not asked for.
void validate(json::value value, int depth) {
  if (depth > kMaxDepth) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  const json::json_type shape = value.type();
  if (shape == json::json_type::array) {
    for (json::value element : value.get_array()) validate(element, depth + 1);
  } else if (shape == json::json_type::object) {
    for (json::field field : value.get_object()) validate(field.value(), depth + 1);
  } else {
    scalar_text(value);
  }
}

/// In any letter case. Hive has also written `_col0` and so on. The number of fields if it is none.
size_t position_of(std::string_view key, const std::vector<Field>& fields) {
  const std::string lower = lower_case(key);
  const auto found = std::ranges::find_if(
      fields, [&](const Field& field) { return absl::EqualsIgnoreCase(field.name, lower); });
  if (found != fields.end() || !lower.starts_with("_col")) return found - fields.begin();
  const auto position = static_cast<size_t>(parse_integer(lower.substr(4)).value_or(-1));
  return std::min(position, fields.size());
}

void refuse_openx_options(const Parameters& properties) {
  for (const auto& [key, value] : properties) {
    const bool is_on = absl::EqualsIgnoreCase(value, "true");
    if (key.starts_with("mapping.") || (key == "case.insensitive" && !is_on) ||
        (is_on && (key == "dots.in.keys" || key == "ignore.malformed.json")))
      fail(ErrorKind::kUnsupported, "The property ", key, " of ", kOpenxSerde, " is not supported");
  }
}

class JsonParser final : public LineParser {
 public:
  JsonParser(const Layout& layout, std::vector<size_t> wanted)
      : columns_(layout.columns),
        timestamps_(layout),
        is_openx_(parameter(layout.properties, "serialization.lib") == kOpenxSerde),
        wanted_(std::move(wanted)),
        is_wanted_(columns_.size() + 1) {
    if (is_openx_) refuse_openx_options(layout.properties);
    for (const size_t index : wanted_) is_wanted_[index] = true;
  }

  bool parse(std::string_view line, std::span<Column> columns, size_t row) override {
    line = absl::StripAsciiWhitespace(line);
    if (line.empty()) return false;
    if (!line.starts_with('{')) fail(ErrorKind::kFailed, "The line is not a JSON object");
    try {
      read_row(line);
    } catch (const simdjson::simdjson_error& error) {
      fail(ErrorKind::kFailed, "The line is not one whole JSON object: ", error.what());
    }
    for (size_t i = 0; i < columns.size(); ++i) columns[i].set_value(row, row_[wanted_[i]]);
    return true;
  }

 private:
  void read_row(std::string_view line) {
    padded_.assign(line).append(simdjson::SIMDJSON_PADDING, ' ');
    json::document document = parser_.iterate(padded_.data(), line.size(), padded_.size());
    row_.assign(columns_.size(), {});
    for (json::field field : document.get_object()) {
      const size_t index = position_of(field.unescaped_key(), columns_);
      if (is_wanted_[index]) {
        row_[index] = read_value(field.value(), columns_[index].type);
      } else {
        validate(field.value(), 1);
      }
    }
    if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
  }

  Value read_value(json::value value, const Type& type) {
    const json::json_type shape = value.type();
    if (shape == json::json_type::array && type.kind == Kind::kArray) {
      Value::List elements;
      for (json::value element : value.get_array())
        elements.push_back(read_value(element, type.element()));
      return {std::move(elements)};
    }
    if (shape == json::json_type::object && type.kind == Kind::kMap) return read_map(value, type);
    if (shape == json::json_type::object && type.kind == Kind::kStruct)
      return read_struct(value, type);
    if (shape == json::json_type::array || shape == json::json_type::object) {
      const std::string_view text = value.raw_json();
      if (!type.is_text()) mismatch(text, type);
      return read_scalar(absl::StripAsciiWhitespace(text), type);
    }
    const std::string_view text = scalar_text(value);
    return shape == json::json_type::null ? Value{} : read_scalar(text, type);
  }

  Value read_map(json::value object, const Type& type) {
    Value::List entries;
    for (json::field field : object.get_object()) {
      const std::string_view name = field.unescaped_key();
      Value::List entry(2);
      entry[0] = read_scalar(is_openx_ ? lower_case(name) : name, type.key());
      if (entry[0].is_null()) mismatch(name, type.key());
      entry[1] = read_value(field.value(), type.value());
      entries.push_back({std::move(entry)});
    }
    return {with_distinct_keys(std::move(entries), type.key())};
  }

  Value read_struct(json::value object, const Type& type) {
    Value::List members(type.fields.size());
    for (json::field field : object.get_object()) {
      const size_t index = position_of(field.unescaped_key(), type.fields);
      if (index < members.size()) {
        members[index] = read_value(field.value(), type.fields[index].type);
      } else {
        validate(field.value(), 1);
      }
    }
    return {std::move(members)};
  }

  [[nodiscard]] Value read_scalar(std::string_view text, const Type& type) const {
    if (type.is_integer()) return required<std::int64_t>(read_whole(text, type.kind), text, type);
    switch (type.kind) {
      case Kind::kBoolean:
        return {absl::EqualsIgnoreCase(text, "true")};
      case Kind::kFloat:
        return required<double>(read_float(text), text, type);
      case Kind::kDouble:
        return required<double>(read_double(text), text, type);
      case Kind::kDecimal: {
        const std::optional<Int128> number = read_decimal(text, type);
        return number ? Value{*number} : Value{};
      }
      case Kind::kString:
      case Kind::kBinary:
        return {std::string(text)};
      case Kind::kChar:
      case Kind::kVarchar:
        return {std::string(fit_text(text, type))};
      case Kind::kDate:
        return required<std::int64_t>(read_plain_date(text), text, type);
      case Kind::kTimestamp:
        return required<Int128>(timestamps_.read(text), text, type);
      default:
        mismatch(text, type);
    }
  }

  const std::vector<Field>& columns_;
  TimestampFormats timestamps_;
  bool is_openx_;
  std::vector<size_t> wanted_;
  std::vector<bool> is_wanted_;  ///< With one more, for keys that are no column.
  json::parser parser_;
  std::string padded_;
  Value::List row_;
};

class JsonFormat final : public LineFormat {
 public:
  [[nodiscard]] std::string_view name() const override { return "JSON"; }

  [[nodiscard]] std::unique_ptr<LineParser> parser(const Layout& layout,
                                                   std::vector<size_t> wanted) const override {
    return std::make_unique<JsonParser>(layout, std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<LinePrinter> printer(const Layout& layout) const override {
    return json_printer(layout);
  }

  void check(const Layout& layout, std::span<const std::string> lines) const override {
    if (!lines.empty()) JsonParser(layout, {}).parse(lines.front(), {}, 0);
  }
};

}  // namespace

const LineFormat& json_format() {
  static const JsonFormat kFormat;
  return kFormat;
}

}  // namespace skep::query
