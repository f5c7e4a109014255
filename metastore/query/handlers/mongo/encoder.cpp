#include "query/handlers/mongo/encoder.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query::mongo {
namespace {

constexpr size_t kMostBytes = size_t{16} << 20U;

void check_size(bool fits) {
  if (!fits) fail(ErrorKind::kInvalidInput, "A row is over MongoDB's limit of 16 MB");
}

void append(bson_t& out, const std::string& key, const bson_value_t& value) {
  check_size(bson_append_value(&out, key.data(), static_cast<int>(key.size()), &value));
}

/// Adds a document or an array, which `fill` is given.
template <class Fill>
void append_nested(bson_t& out, const std::string& key, bool is_array, Fill fill) {
  bson_t inner;
  const auto begin = is_array ? bson_append_array_begin : bson_append_document_begin;
  const auto end = is_array ? bson_append_array_end : bson_append_document_end;
  check_size(begin(&out, key.data(), static_cast<int>(key.size()), &inner));
  fill(inner);
  check_size(end(&out, &inner));
}

void check_members(const Mapping& members) {
  std::set<std::string> keys;
  for (const MappedField& member : members) {
    if (!keys.insert(member.path[0]).second)
      fail(ErrorKind::kInvalidInput, "Cannot insert: ", member.name, " shares its field");
    check_members(member.members);
  }
}

/// The values of one column.
class ValueEncoder {
 public:
  ValueEncoder(const MappedField& column, const TimeZone& zone) : column_(column), zone_(zone) {}

  void add(bson_t& out, const std::string& key, const Value& value, const Type& type,
           const Mapping& members) const {
    if (value.is_null()) {
      append(out, key, {.value_type = BSON_TYPE_NULL});
    } else if (type.is_primitive()) {
      append(out, key, primitive(value, type));
    } else if (const std::optional<Scalar> id = object_id(value, type)) {
      append(out, key, *id);
    } else {
      append_nested(out, key, type.kind == Kind::kArray,
                    [&](bson_t& inner) { add_items(inner, value.list(), type, members); });
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    fail(ErrorKind::kInvalidInput, "The column ", column_.name, " has ", what,
         ", which MongoDB cannot hold");
  }

  void add_items(bson_t& out, const Value::List& items, const Type& type,
                 const Mapping& members) const {
    for (size_t i = 0; i < items.size(); ++i) {
      if (type.kind == Kind::kArray) {
        add(out, std::to_string(i), items[i], type.element(), members);
      } else if (type.kind == Kind::kStruct) {
        add(out, members[i].path[0], items[i], members[i].type, members[i].members);
      } else {
        const Value::List& entry = items[i].list();
        const std::string key = printed(entry[0], type.key());
        if (entry[0].is_null() || absl::StrContains(key, '\0') || !is_utf8(key))
          refuse("a key that is null, has a zero byte or is not UTF-8");
        add(out, key, entry[1], type.value(), members);
      }
    }
  }

  /// It may point into `value`.
  [[nodiscard]] bson_value_t primitive(const Value& value, const Type& type) const {
    if (type.kind == Kind::kBoolean) return bool_value(value.boolean());
    if (type.kind == Kind::kBigint) return long_value(value.integer());
    if (type.is_integer()) {
      return {.value_type = BSON_TYPE_INT32,
              .value = {.v_int32 = static_cast<std::int32_t>(value.integer())}};
    }
    if (type.is_floating()) return double_value(value.real());
    if (type.kind == Kind::kDecimal) return decimal(value.wide(), type.scale);
    if (type.kind == Kind::kDate) return moment(Int128{value.integer()} * kNanosPerDay);
    if (type.kind == Kind::kTimestamp) return moment(value.wide());
    check_size(value.text().size() <= kMostBytes);
    const bson_value_t text = text_value(value.text());
    if (type.kind == Kind::kBinary) {
      auto* const bytes = reinterpret_cast<std::uint8_t*>(text.value.v_utf8.str);
      return {.value_type = BSON_TYPE_BINARY,
              .value = {.v_binary = {bytes, text.value.v_utf8.len, BSON_SUBTYPE_BINARY}}};
    }
    if (!is_utf8(value.text())) refuse("text that is not UTF-8");
    return text;
  }

  [[nodiscard]] bson_value_t decimal(Int128 unscaled, int scale) const {
    constexpr int kMostDigits = 34;
    Decimal number{unscaled, scale};
    for (; count_digits(number.unscaled) > kMostDigits; number.unscaled /= 10, --number.scale) {
      if (number.unscaled % 10 != 0) refuse("a decimal of over 34 digits");
    }
    std::string text;
    append_decimal(text, number.unscaled, 0);
    absl::StrAppend(&text, "E", -number.scale);
    bson_value_t result{.value_type = BSON_TYPE_DECIMAL128};
    if (!bson_decimal128_from_string(text.c_str(), &result.value.v_decimal128)) refuse(text);
    return result;
  }

  [[nodiscard]] bson_value_t moment(Int128 local) const {
    const Moment utc = Moment::of(zone_.to_utc(local));
    return date_value((utc.seconds * 1000) + (utc.nanos / kNanosPerMilli));
  }

  [[nodiscard]] std::optional<Scalar> object_id(const Value& value, const Type& type) const {
    if (type.kind != Kind::kStruct || type.fields.size() != 2) return std::nullopt;
    const size_t id = type.fields[0].name == "oid" ? 0 : 1;
    if (type.fields[id].name != "oid" || type.fields[1 - id].name != "bsontype" ||
        printed(value.list()[1 - id], type.fields[1 - id].type) != std::to_string(kObjectIdTag))
      return std::nullopt;
    const std::string text = absl::AsciiStrToLower(printed(value.list()[id], type.fields[id].type));
    if (!is_object_id(text)) refuse("an oid that is not 24 hexadecimal digits");
    return object_id_value(text);
  }

  const MappedField& column_;
  const TimeZone& zone_;
};

}  // namespace

Encoder::Encoder(Mapping mapping, TimeZone zone)
    : mapping_(std::move(mapping)), zone_(std::move(zone)) {
  for (size_t i = 0; i < mapping_.size(); ++i) {
    check_members(mapping_[i].members);
    Node* node = &root_;
    for (const std::string& key : mapping_[i].path) {
      if (node->column) break;
      const auto found = std::ranges::find(node->inner, key, &Node::key);
      node = found == node->inner.end() ? &node->inner.emplace_back(Node{.key = key}) : &*found;
    }
    if (node->column || !node->inner.empty()) {
      fail(ErrorKind::kInvalidInput, "Cannot insert: the field of column ", mapping_[i].name,
           " is, holds or lies in that of another");
    }
    node->column = i;
  }
}

const bson_t& Encoder::encode(std::span<const Column> columns, size_t row) {
  bson_reinit(document_.get());
  add_nodes(*document_.get(), root_.inner, columns, row);
  check_size(document_.get()->len <= kMostBytes);
  return *document_.get();
}

void Encoder::add_nodes(bson_t& out, const std::vector<Node>& nodes,
                        std::span<const Column> columns, size_t row) const {
  for (const Node& node : nodes) {
    if (!node.column) {
      append_nested(out, node.key, false,
                    [&](bson_t& inner) { add_nodes(inner, node.inner, columns, row); });
      continue;
    }
    const MappedField& field = mapping_[*node.column];
    const Value value = columns[*node.column].value(row);
    // The driver then gives the document an ObjectId.
    if (value.is_null() && field.path.size() == 1 && node.key == "_id") continue;
    ValueEncoder(field, zone_).add(out, node.key, value, field.type, field.members);
  }
}

}  // namespace skep::query::mongo
