#include <algorithm>

#include "base/error.h"
#include "query/formats/avro/binary.h"
#include "query/value/bytes.h"

namespace skep::query::avro {
namespace {

std::int64_t ticks_of(Int128 local, const Schema& schema, const TimeZone& zone) {
  const std::int32_t days = date_of(local);
  const Int128 nanos = zone.to_utc(local + (Int128{to_hybrid_days(days) - days} * kNanosPerDay));
  const bool rounds_up = nanos % schema.nanos_per_tick < 0;
  return static_cast<std::int64_t>(nanos / schema.nanos_per_tick) - (rounds_up ? 1 : 0);
}

void append_text(std::string& out, std::string_view text, const Schema& schema) {
  if (schema.shape == Shape::kEnum) {
    const auto found = std::ranges::find(schema.symbols, text);
    if (found == schema.symbols.end())
      fail(ErrorKind::kInvalidInput, "'", text, "' is not a symbol of its Avro enum");
    append_long(out, found - schema.symbols.begin());
  } else if (schema.shape == Shape::kFixed) {
    if (text.size() != schema.size)
      fail(ErrorKind::kInvalidInput, "Its Avro type takes exactly ", schema.size, " bytes");
    out += text;
  } else {
    append_bytes(out, text);
  }
}

void append_items(std::string& out, const Value::List& items, const Type& type,
                  const Schema& item_schema, const TimeZone& zone) {
  if (!items.empty()) append_long(out, std::ssize(items));
  for (const Value& item : items) {
    if (type.kind == Kind::kArray) {
      append_value(out, item, type.element(), item_schema, zone);
      continue;
    }
    if (item.list()[0].is_null()) fail(ErrorKind::kInvalidInput, "A key in Avro cannot be NULL");
    append_bytes(out, item.list()[0].text());
    append_value(out, item.list()[1], type.value(), item_schema, zone);
  }
  append_long(out, 0);
}

[[noreturn]] void refuse_null() {
  fail(ErrorKind::kInvalidInput, "The table's Avro schema does not allow NULL there");
}

}  // namespace

void append_long(std::string& out, std::int64_t number) {
  std::uint64_t bits = static_cast<std::uint64_t>(number) << 1U;
  if (number < 0) bits = ~bits;
  for (; bits >= 0x80; bits >>= 7U) out += static_cast<char>(bits | 0x80U);
  out += static_cast<char>(bits);
}

void append_bytes(std::string& out, std::string_view bytes) {
  append_long(out, std::ssize(bytes));
  out += bytes;
}

const Schema& append_branch(std::string& out, const Schema& choice, bool is_null) {
  const auto found = std::ranges::find_if(choice.members, [&](const Member& branch) {
    return (branch.schema->shape == Shape::kNull) == is_null;
  });
  if (found == choice.members.end()) refuse_null();
  append_long(out, found - choice.members.begin());
  return *found->schema;
}

void append_value(std::string& out, const Value& value, const Type& type, const Schema& schema,
                  const TimeZone& zone) {
  if (schema.shape == Shape::kUnion) {
    append_value(out, value, type, append_branch(out, schema, value.is_null()), zone);
    return;
  }
  if (schema.shape == Shape::kNull) return;
  if (value.is_null()) refuse_null();
  switch (type.kind) {
    case Kind::kInt:
    case Kind::kBigint:
      append_long(out, value.integer());
      return;
    case Kind::kString:
    case Kind::kChar:
    case Kind::kVarchar:
    case Kind::kBinary:
      append_text(out, value.text(), schema);
      return;
    case Kind::kBoolean:
      append_raw(out, value.boolean());
      return;
    case Kind::kFloat:
      append_raw(out, static_cast<float>(value.real()));
      return;
    case Kind::kDouble:
      append_raw(out, value.real());
      return;
    case Kind::kDecimal:
      append_text(out, big_integer_bytes(value.wide(), schema.size), schema);
      return;
    case Kind::kDate:
      append_long(out, to_hybrid_days(static_cast<std::int32_t>(value.integer())));
      return;
    case Kind::kTimestamp:
      append_long(out, ticks_of(value.wide(), schema, zone));
      return;
    case Kind::kArray:
    case Kind::kMap:
      append_items(out, value.list(), type, *schema.members.front().schema, zone);
      return;
    case Kind::kStruct:
      for (size_t i = 0; i < type.fields.size(); ++i)
        append_value(out, value.list()[i], type.fields[i].type, *schema.members[i].schema, zone);
      return;
    default:
      fail(ErrorKind::kUnsupported, "Values of type ", type.name(), " are not supported");
  }
}

}  // namespace skep::query::avro
