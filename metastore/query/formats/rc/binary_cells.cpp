#include "query/formats/rc/binary_cells.h"

#include <bit>

#include "query/formats/writables.h"
#include "query/value/bytes.h"
#include "query/value/calendar.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

using writables::Bytes;
using writables::kIntBytes;
using writables::take_fixed;
using writables::take_length;
using writables::take_signed;
using writables::take_text;

/// A cell with no bytes is null, so the empty string is a byte that UTF-8 does not start with.
constexpr std::string_view kEmptyString = "\xBF";

Value read_member(Bytes& in, const Type& type);

Value read_decimal_cell(Bytes& in, const Type& type) {
  const size_t scale = take_length(in);
  const std::string_view digits = take_text(in);
  if (scale > kMaxPrecision || digits.empty() || digits.size() > sizeof(Int128))
    fail(ErrorKind::kFailed, "A decimal is damaged");
  const Int128 unscaled = read_big_integer(digits).value_or(0);
  if (unscaled >= power_of_ten(kMaxPrecision) || unscaled <= -power_of_ten(kMaxPrecision))
    return {};
  return convert({unscaled}, Type::decimal(kMaxPrecision, static_cast<int>(scale)), type);
}

/// The low 31 bits of the seconds; if the bit above them is set, the digits of the nanoseconds in
/// reverse; and if those are inverted, the rest of the seconds.
Value read_timestamp_cell(Bytes& in) {
  constexpr size_t kHasMore = size_t{1} << 31U;
  const size_t low = take_fixed(in, kIntBytes);
  Int128 seconds = low % kHasMore;
  std::int64_t reversed = low >= kHasMore ? take_signed(in) : 0;
  if (reversed < 0) {
    reversed = -(reversed + 1);
    const std::int64_t high = take_signed(in);
    if (high != static_cast<std::int16_t>(high)) fail(ErrorKind::kFailed, "A timestamp is damaged");
    seconds += Int128{high} * kHasMore;
  }
  std::int64_t nanos = 0;
  for (int i = 0; i < kNanoDigits; ++i, reversed /= 10) nanos = (nanos * 10) + (reversed % 10);
  return {(seconds * kNanosPerSecond) + nanos};
}

bool is_present(std::string_view bits, size_t index) {
  return ((static_cast<unsigned char>(bits[index / 8]) >> (index % 8)) & 1U) != 0;
}

Value read_array(Bytes& in, const Type& type) {
  const size_t count = take_length(in);
  const std::string_view bits = in.take((count + 7) / 8);
  Value::List elements;
  for (size_t i = 0; i < count; ++i)
    elements.push_back(is_present(bits, i) ? read_member(in, type.element()) : Value{});
  return {std::move(elements)};
}

Value read_map(Bytes& in, const Type& type) {
  const size_t count = take_length(in);
  const std::string_view bits = in.take(((2 * count) + 7) / 8);
  Value::List entries;
  for (size_t i = 0; i < count; ++i) {
    Value::List entry(2);
    if (is_present(bits, 2 * i)) entry[0] = read_member(in, type.key());
    if (is_present(bits, (2 * i) + 1)) entry[1] = read_member(in, type.value());
    if (!entry[0].is_null()) entries.push_back({std::move(entry)});
  }
  return {std::move(entries)};
}

/// The type may have gained or lost fields at its end since the struct was written.
Value read_struct(Bytes& in, const Type& type) {
  Value::List members(type.fields.size());
  std::string_view bits;
  for (size_t i = 0; i < members.size() && !in.rest.empty(); ++i) {
    if (i % 8 == 0) bits = in.take(1);
    if (is_present(bits, i % 8)) members[i] = read_member(in, type.fields[i].type);
  }
  in.rest = {};
  return {std::move(members)};
}

/// Text, binary and nested values take all of `in`.
Value read_value(Bytes& in, const Type& type) {
  switch (type.kind) {
    case Kind::kBoolean:
      return {take_fixed(in, 1) != 0};
    case Kind::kTinyint:
    case Kind::kSmallint: {
      const size_t bits = take_fixed(in, type.kind == Kind::kTinyint ? 1 : 2);
      return {wrap_integer(static_cast<std::int64_t>(bits), type.kind)};
    }
    case Kind::kInt:
    case Kind::kDate:
      return {wrap_integer(take_signed(in), Kind::kInt)};
    case Kind::kBigint:
      return {take_signed(in)};
    case Kind::kFloat:
      return {double{std::bit_cast<float>(static_cast<std::uint32_t>(take_fixed(in, 4)))}};
    case Kind::kDouble:
      return {std::bit_cast<double>(take_fixed(in, 8))};
    case Kind::kDecimal:
      return read_decimal_cell(in, type);
    case Kind::kTimestamp:
      return read_timestamp_cell(in);
    case Kind::kString:
    case Kind::kBinary:
      return {std::string(in.take(in.rest.size()))};
    case Kind::kChar:
    case Kind::kVarchar:
      return {std::string(fit_text(in.take(in.rest.size()), type))};
    case Kind::kArray:
      return read_array(in, type);
    case Kind::kMap:
      return read_map(in, type);
    case Kind::kStruct:
      return read_struct(in, type);
    default:
      fail(ErrorKind::kUnsupported, "Values of type ", type.name(), " are not supported");
  }
}

Value read_whole(std::string_view bytes, const Type& type) {
  Bytes in{bytes};
  Value value = read_value(in, type);
  if (!in.rest.empty()) fail(ErrorKind::kFailed, "A value is not of type ", type.name());
  return value;
}

/// Within a nested value, what has no fixed end has its length before it.
Value read_member(Bytes& in, const Type& type) {
  if (!type.is_primitive()) return read_whole(in.take(take_fixed(in, kIntBytes)), type);
  if (type.is_text() || type.kind == Kind::kBinary) return read_whole(take_text(in), type);
  return read_value(in, type);
}

}  // namespace

Value read_binary_cell(std::string_view cell, const Type& type) {
  if (cell.empty()) return {};
  return read_whole(type.kind == Kind::kString && cell == kEmptyString ? "" : cell, type);
}

}  // namespace skep::query
