#include <absl/strings/match.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "query/formats/avro/binary.h"
#include "query/value/bytes.h"
#include "query/value/convert.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"

namespace skep::query::avro {
namespace {

constexpr size_t kSpareItems = size_t{1} << 20U;

[[noreturn]] void damaged() { fail(ErrorKind::kFailed, "The Avro data is damaged or cut short"); }

/// Hive reads a map into Java's HashMap, whose order is that of the buckets of its keys.
void order_as_java(Value::List& entries) {
  size_t buckets = 16;
  while (4 * entries.size() > 3 * buckets) buckets *= 2;
  std::ranges::stable_sort(entries, {}, [&](const Value& entry) {
    const std::uint32_t hash = java_hash(entry.list()[0].text());
    return (hash ^ (hash >> 16U)) % buckets;
  });
}

/// By its name, else by an alias, else in another letter case. The number of fields if it is none.
size_t find_field(const std::vector<Member>& fields, const Member& wanted) {
  auto found = std::ranges::find(fields, wanted.name, &Member::name);
  if (found == fields.end())
    found = std::ranges::find_first_of(fields, wanted.aliases, {}, &Member::name);
  if (found == fields.end()) {
    found = std::ranges::find_if(fields, [&](const Member& field) {
      return absl::EqualsIgnoreCase(field.name, wanted.name);
    });
  }
  return found - fields.begin();
}

}  // namespace

Cursor::Cursor(std::string_view bytes) : rest_(bytes), items_left_(bytes.size() + kSpareItems) {}

std::int64_t Cursor::take_long() {
  std::uint64_t bits = 0;
  for (size_t i = 0; i < std::min(rest_.size(), kMaxLongBytes); ++i) {
    const auto byte = static_cast<unsigned char>(rest_[i]);
    bits |= std::uint64_t{byte & 0x7FU} << (7 * i);
    if (byte >= 0x80) continue;
    rest_.remove_prefix(i + 1);
    return static_cast<std::int64_t>((bits >> 1U) ^ (0 - (bits & 1U)));
  }
  damaged();
}

std::string_view Cursor::take(size_t size) {
  if (size > rest_.size()) damaged();
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

size_t Cursor::take_index(size_t count) {
  const auto index = static_cast<size_t>(take_long());
  if (index >= count) damaged();
  return index;
}

size_t Cursor::take_count() {
  const std::int64_t written = take_long();
  auto count = static_cast<size_t>(written);
  if (written < 0) {
    count = 0 - count;
    take_long();  // The block's length in bytes.
  }
  if (count > items_left_) damaged();
  items_left_ -= count;
  return count;
}

Decoder::Decoder(const Schema& written, const Type* type, const Schema* declared,
                 const Clock& clock)
    : written_(&written),
      type_(type),
      declared_(declared == nullptr ? nullptr : &declared->without_null()),
      clock_(&clock) {
  const Kind kind = type == nullptr ? Kind::kVoid : type->kind;
  if (written.shape == Shape::kRecord && kind == Kind::kStruct) {
    std::vector<size_t> all(type->fields.size());
    std::iota(all.begin(), all.end(), 0);
    match_fields(all);
    return;
  }
  const Type* inner = nullptr;
  if (written.shape == Shape::kArray && kind == Kind::kArray) inner = &type->element();
  if (written.shape == Shape::kMap && kind == Kind::kMap) inner = &type->value();
  const Schema* inner_declared =
      inner != nullptr && declared_ != nullptr ? declared_->members.front().schema.get() : nullptr;
  for (const Member& member : written.members) {
    if (written.shape == Shape::kUnion) {
      members_.emplace_back(*member.schema, type, declared_, clock);
    } else {
      members_.emplace_back(*member.schema, inner, inner_declared, clock);
    }
  }
}

Decoder::Decoder(const Schema& written, const Type& row, const Schema* declared, const Clock& clock,
                 const std::vector<size_t>& wanted)
    : written_(&written), type_(&row), declared_(declared), clock_(&clock) {
  match_fields(wanted);
}

void Decoder::match_fields(const std::vector<size_t>& wanted) {
  const std::vector<Member>& written = written_->members;
  for (const Member& field : written)
    members_.emplace_back(*field.schema, nullptr, nullptr, *clock_);
  places_.resize(written.size());
  defaults_.resize(type_->fields.size());
  for (const size_t place : wanted) {
    const Field& field = type_->fields[place];
    const Member declared =
        declared_ == nullptr ? Member{.name = field.name} : declared_->members.at(place);
    const size_t index = find_field(written, declared);
    if (index == written.size()) {
      defaults_[place] = default_of(place);
      continue;
    }
    members_[index] = Decoder(*written[index].schema, &field.type, declared.schema.get(), *clock_);
    places_[index] = place;
  }
}

Value Decoder::default_of(size_t field) const {
  if (declared_ == nullptr) return {};
  const Member& member = declared_->members[field];
  if (!member.fallback) {
    fail(ErrorKind::kFailed, "The file lacks the field ", member.name,
         ", and the table's Avro schema has no default for it");
  }
  Cursor in(*member.fallback);
  return Decoder(*member.schema, &type_->fields[field].type, member.schema.get(), *clock_).read(in);
}

Value Decoder::read(Cursor& in) const {
  const auto as = [&](Value value, Kind least, Kind most) {
    if (type_ != nullptr && (type_->kind < least || type_->kind > most)) mismatch();
    return value;
  };
  switch (written_->shape) {
    case Shape::kNull:
      break;
    case Shape::kBoolean:
      return as({in.take_raw<char>() != 0}, Kind::kBoolean, Kind::kBoolean);
    case Shape::kInt:
    case Shape::kLong:
      return from_integer(in.take_long());
    case Shape::kFloat:
      return as({double{in.take_raw<float>()}}, Kind::kFloat, Kind::kDouble);
    case Shape::kDouble:
      return as({in.take_raw<double>()}, Kind::kDouble, Kind::kDouble);
    case Shape::kBytes:
    case Shape::kString:
      return from_bytes(in.take_bytes());
    case Shape::kFixed:
      return from_bytes(in.take(written_->size));
    case Shape::kEnum:
      return from_bytes(written_->symbols[in.take_index(written_->symbols.size())]);
    case Shape::kArray:
      return as(read_items(in), Kind::kArray, Kind::kArray);
    case Shape::kMap:
      return as(read_items(in), Kind::kMap, Kind::kMap);
    case Shape::kRecord:
      return as(read_record(in), Kind::kStruct, Kind::kStruct);
    case Shape::kUnion:
      return members_[in.take_index(members_.size())].read(in);
  }
  return {};
}

Value Decoder::read_items(Cursor& in) const {
  const bool is_map = written_->shape == Shape::kMap;
  Value::List items;
  for (size_t count = in.take_count(); count > 0; count = in.take_count()) {
    for (size_t i = 0; i < count; ++i) {
      const std::string_view key = is_map ? in.take_bytes() : "";
      Value item = members_.front().read(in);
      if (type_ == nullptr) continue;
      if (is_map) item = {Value::List{{std::string(key)}, std::move(item)}};
      items.push_back(std::move(item));
    }
  }
  if (is_map) order_as_java(items);
  return {std::move(items)};
}

Value Decoder::read_record(Cursor& in) const {
  Value::List fields = defaults_;
  for (size_t i = 0; i < members_.size(); ++i) {
    Value value = members_[i].read(in);
    if (members_[i].type_ != nullptr) fields[places_[i]] = std::move(value);
  }
  return {std::move(fields)};
}

Value Decoder::from_integer(std::int64_t number) const {
  if (type_ == nullptr) return {};
  const bool is_int = written_->shape == Shape::kInt;
  if (type_->kind == Kind::kBigint || (type_->kind == Kind::kInt && is_int)) return {number};
  if (type_->kind == Kind::kFloat) return {double{static_cast<float>(number)}};
  if (type_->kind == Kind::kDouble) return {static_cast<double>(number)};
  if (type_->kind == Kind::kTimestamp && !is_int) return {timestamp_of(number)};
  if (type_->kind != Kind::kDate || !is_int) mismatch();
  const auto days = static_cast<std::int32_t>(number);
  return {std::int64_t{clock_->is_hybrid ? from_hybrid_days(days) : days}};
}

Int128 Decoder::timestamp_of(std::int64_t ticks) const {
  std::int64_t unit = written_->nanos_per_tick;
  if (unit == 0) unit = declared_ == nullptr ? 1'000'000 : declared_->nanos_per_tick;
  if (written_->is_local) return Int128{ticks} * unit;
  const Int128 local = clock_->zone.from_utc(Int128{ticks} * unit);
  return clock_->is_hybrid ? from_hybrid_timestamp(local) : local;
}

Value Decoder::from_bytes(std::string_view bytes) const {
  if (type_ == nullptr) return {};
  if (type_->kind == Kind::kBinary) return {std::string(bytes)};
  if (type_->is_text() && !written_->scale) return {std::string(fit_text(bytes, *type_))};
  if (type_->kind != Kind::kDecimal || written_->shape == Shape::kString ||
      written_->shape == Shape::kEnum)
    mismatch();
  std::optional<Int128> number = read_big_integer(bytes);
  if (number) number = rescale(*number, written_->scale.value_or(type_->scale), *type_);
  return number ? Value{*number} : Value{};
}

void Decoder::mismatch() const {
  fail(ErrorKind::kFailed, "The file has Avro's ",
       written_->scale ? "decimal" : name_of(written_->shape), " where the table has ",
       type_->name());
}

}  // namespace skep::query::avro
