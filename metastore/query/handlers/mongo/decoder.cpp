#include "query/handlers/mongo/decoder.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "query/handlers/mongo/document.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query::mongo {
namespace {

template <class T>
Value or_null(const std::optional<T>& value) {
  return value ? Value{*value} : Value{};
}

std::string_view text_in(const bson_value_t& value) {
  return {value.value.v_utf8.str, value.value.v_utf8.len};
}

std::string_view bytes_in(const bson_value_t& value) {
  return {reinterpret_cast<const char*>(value.value.v_binary.data), value.value.v_binary.data_len};
}

std::string decimal_text(const bson_value_t& value) {
  std::array<char, BSON_DECIMAL128_STRING> text{};
  bson_decimal128_to_string(&value.value.v_decimal128, text.data());
  return text.data();
}

std::optional<std::int64_t> whole_in(const bson_value_t& value) {
  if (value.value_type == BSON_TYPE_INT32) return value.value.v_int32;
  if (value.value_type == BSON_TYPE_INT64) return value.value.v_int64;
  return std::nullopt;
}

/// A DECIMAL128, whose exponent may have more digits than Hive reads in text.
Value as_decimal(const bson_value_t& value, const Type& type) {
  constexpr double kNegligible = 1e-40;
  const std::string text = decimal_text(value);
  if (std::abs(read_double(text).value_or(1)) < kNegligible) return {Int128{0}};
  return or_null(read_decimal(text, type));
}

/// As Java narrows a number.
Value as_integer(const bson_value_t& value, Kind kind) {
  std::optional<std::int64_t> number = whole_in(value);
  if (value.value_type == BSON_TYPE_DOUBLE) {
    using Limits = std::numeric_limits<std::int32_t>;
    number = saturate(value.value.v_double);
    if (kind != Kind::kBigint)
      number = std::clamp<std::int64_t>(*number, Limits::min(), Limits::max());
  } else if (value.value_type == BSON_TYPE_DECIMAL128) {
    const Type wide = Type::decimal(kMaxPrecision, kMaxPrecision / 2);
    return convert(as_decimal(value, wide), wide, kind);
  }
  return number ? Value{wrap_integer(*number, kind)} : Value{};
}

Value as_real(const bson_value_t& value, const Type& type) {
  if (const auto whole = whole_in(value)) return convert({*whole}, Kind::kBigint, type);
  if (value.value_type == BSON_TYPE_DOUBLE)
    return convert({value.value.v_double}, Kind::kDouble, type);
  if (value.value_type == BSON_TYPE_DECIMAL128)
    return type.kind == Kind::kDecimal ? as_decimal(value, type)
                                       : convert({decimal_text(value)}, Kind::kString, type);
  if (value.value_type == BSON_TYPE_UTF8 && type.kind == Kind::kDecimal)
    return or_null(read_decimal(text_in(value), type));
  return {};
}

/// Nothing for what is not a moment of the years that Hive has.
std::optional<Int128> local_time(const bson_value_t& value, const TimeZone& zone) {
  constexpr std::int64_t kFirstMilli = -62'167'219'200'000;
  constexpr std::int64_t kLastMilli = 253'402'300'799'999;
  if (value.value_type == BSON_TYPE_TIMESTAMP)
    return zone.from_utc(Int128{value.value.v_timestamp.timestamp} * kNanosPerSecond);
  if (value.value_type != BSON_TYPE_DATE_TIME) return std::nullopt;
  const std::int64_t millis = value.value.v_datetime;
  if (millis < kFirstMilli || millis > kLastMilli) return std::nullopt;
  return zone.from_utc(Int128{millis} * kNanosPerMilli);
}

Value as_time(const bson_value_t& value, const Type& type, const TimeZone& zone) {
  if (value.value_type == BSON_TYPE_UTF8)
    return convert({std::string(text_in(value))}, Kind::kString, type);
  return convert(or_null(local_time(value, zone)), Kind::kTimestamp, type);
}

std::optional<std::string> json_text(const bson_value_t& value) {
  // The driver prints only documents, so the value is put in one and cut out again.
  constexpr std::string_view kStart = R"({ "v" : )";
  constexpr std::string_view kEnd = " }";
  const std::string json = Document("v", value).json();
  if (!json.starts_with(kStart)) return std::nullopt;
  return json.substr(kStart.size(), json.size() - kStart.size() - kEnd.size());
}

std::optional<std::string> uuid_text(const bson_value_t& value) {
  constexpr size_t kUuidBytes = 16;
  if (value.value.v_binary.subtype != BSON_SUBTYPE_UUID || bytes_in(value).size() != kUuidBytes)
    return std::nullopt;
  std::string text = absl::BytesToHexString(bytes_in(value));
  for (const size_t place : {8U, 13U, 18U, 23U}) text.insert(place, 1, '-');
  return text;
}

/// As Java prints it, but for documents and arrays.
std::optional<std::string> as_text(const bson_value_t& value, const TimeZone& zone) {
  const auto& held = value.value;
  switch (value.value_type) {
    case BSON_TYPE_UTF8:
      return std::string(text_in(value));
    case BSON_TYPE_SYMBOL:
      return std::string(held.v_symbol.symbol, held.v_symbol.len);
    case BSON_TYPE_OID:
      return absl::BytesToHexString(
          {reinterpret_cast<const char*>(&held.v_oid), sizeof held.v_oid});
    case BSON_TYPE_INT32:
      return std::to_string(held.v_int32);
    case BSON_TYPE_INT64:
      return std::to_string(held.v_int64);
    case BSON_TYPE_DOUBLE:
      return printed({held.v_double}, Kind::kDouble);
    case BSON_TYPE_DECIMAL128:
      return decimal_text(value);
    case BSON_TYPE_BOOL:
      return held.v_bool ? "true" : "false";
    case BSON_TYPE_DATE_TIME:
      return zone.java_date(absl::FromUnixMillis(held.v_datetime));
    case BSON_TYPE_DOCUMENT:
    case BSON_TYPE_ARRAY:
      return json_text(value);
    case BSON_TYPE_BINARY:
      return uuid_text(value);
    default:
      return std::nullopt;
  }
}

Value as_primitive(const bson_value_t& value, const Type& type, const TimeZone& zone) {
  if (type.is_integer()) return as_integer(value, type.kind);
  if (type.is_number()) return as_real(value, type);
  if (type.is_text()) {
    const std::optional<std::string> text = as_text(value, zone);
    return text ? Value{std::string(fit_text(*text, type))} : Value{};
  }
  if (type.kind == Kind::kBoolean && value.value_type == BSON_TYPE_BOOL)
    return {value.value.v_bool};
  if (type.kind == Kind::kBinary && value.value_type == BSON_TYPE_BINARY)
    return {std::string(bytes_in(value))};
  if (type.is_dated()) return as_time(value, type, zone);
  return {};
}

bool move_to(bson_iter_t& place, const std::string& key) {
  return bson_iter_find_w_len(&place, key.data(), static_cast<int>(key.size()));
}

/// From a document or an array, to one of its fields.
bool descend(bson_iter_t& place, const std::string& key) {
  const bson_iter_t outer = place;
  return bson_iter_recurse(&outer, &place) && move_to(place, key);
}

class ValueDecoder {
 public:
  explicit ValueDecoder(const TimeZone& zone) : zone_(zone) {}

  Value decode(bson_iter_t& place, const Type& type, const Mapping& members) const {
    if (type.is_primitive()) return as_primitive(*bson_iter_value(&place), type, zone_);
    const bson_type_t found = bson_iter_type(&place);
    if (type.kind == Kind::kStruct && found == BSON_TYPE_OID) return object_id(place, type);
    if (found != (type.kind == Kind::kArray ? BSON_TYPE_ARRAY : BSON_TYPE_DOCUMENT)) return {};
    if (type.kind == Kind::kStruct) return structure(place, members);
    bson_iter_t item;
    if (!bson_iter_recurse(&place, &item)) return {};
    Value::List items;
    while (bson_iter_next(&item)) {
      if (type.kind == Kind::kArray) {
        items.push_back(decode(item, type.element(), members));
      } else {
        add_entry(items, item, type, members);
      }
    }
    return {std::move(items)};
  }

 private:
  [[nodiscard]] Value structure(const bson_iter_t& place, const Mapping& members) const {
    Value::List values;
    for (const MappedField& member : members) {
      bson_iter_t field = place;
      values.push_back(descend(field, member.path[0]) ? decode(field, member.type, member.members)
                                                      : Value{});
    }
    return {std::move(values)};
  }

  /// `struct<oid:string,bsontype:int>`
  Value object_id(bson_iter_t& place, const Type& type) const {
    Value::List values;
    for (const Field& field : type.fields) {
      bson_value_t value{.value_type = BSON_TYPE_NULL};
      if (field.name == "oid") value = *bson_iter_value(&place);
      if (field.name == "bsontype") value = long_value(kObjectIdTag);
      values.push_back(as_primitive(value, field.type, zone_));
    }
    return {std::move(values)};
  }

  void add_entry(Value::List& entries, bson_iter_t& item, const Type& type,
                 const Mapping& members) const {
    Value key{std::string(bson_iter_key(&item), bson_iter_key_len(&item))};
    if (type.key().kind != Kind::kString) {
      key = convert(key, Kind::kString, type.key());
      const auto has_key = [&](const Value& entry) { return entry.list()[0] == key; };
      if (key.is_null() || std::ranges::any_of(entries, has_key)) return;
    }
    entries.push_back({Value::List{std::move(key), decode(item, type.value(), members)}});
  }

  const TimeZone& zone_;
};

}  // namespace

void decode_row(std::span<const std::uint8_t> document, const Mapping& fields, const TimeZone& zone,
                std::span<Column> columns, size_t row) {
  bson_iter_t start;
  if (!bson_iter_init_from_data(&start, document.data(), document.size()))
    fail(ErrorKind::kFailed, "MongoDB sent a document that is not BSON");
  // Fields are mostly in the order of the columns, so each search starts where the last one ended.
  bson_iter_t latest = start;
  for (size_t i = 0; i < fields.size(); ++i) {
    const MappedField& field = fields[i];
    bool is_found = move_to(latest, field.path[0]);
    if (!is_found) is_found = move_to(latest = start, field.path[0]);
    bson_iter_t place = latest;
    if (!is_found) latest = start;
    for (size_t depth = 1; is_found && depth < field.path.size(); ++depth)
      is_found = descend(place, field.path[depth]);

    if (!is_found) {
      columns[i].set_null(row);
    } else if (field.type.kind == Kind::kString && BSON_ITER_HOLDS_UTF8(&place)) {
      columns[i].set<std::string_view>(row, text_in(*bson_iter_value(&place)));
    } else {
      columns[i].set_value(row, ValueDecoder(zone).decode(place, field.type, field.members));
    }
  }
}

}  // namespace skep::query::mongo
