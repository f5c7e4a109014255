#include "query/formats/columnar.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/text.h"
#include "query/value/numbers.h"

namespace skep::query::columnar {
namespace {

bool holds_bytes(const Type& type) { return type.is_text() || type.kind == Kind::kBinary; }

bool is_direct(const Type& stored, const Type& wanted) {
  if (stored.is_integer()) return wanted.is_integer();
  if (holds_bytes(stored)) return holds_bytes(wanted);
  return stored.kind == wanted.kind && stored.scale == wanted.scale;
}

Int128 greatest(const Type& type) {
  switch (type.kind) {
    case Kind::kTinyint:
      return std::numeric_limits<std::int8_t>::max();
    case Kind::kSmallint:
      return std::numeric_limits<std::int16_t>::max();
    case Kind::kInt:
    case Kind::kDate:
      return std::numeric_limits<std::int32_t>::max();
    case Kind::kBigint:
      return std::numeric_limits<std::int64_t>::max();
    case Kind::kDecimal:
      return power_of_ten(type.precision) - 1;
    default:
      return power_of_ten(kMaxPrecision);
  }
}

/// Of text or a floating number. Unlike a cast, ORC's reader gives null for a number that is too
/// large, and for text with a fraction or spaces.
std::optional<std::int64_t> whole_number(const Value& value, const Type& stored) {
  if (stored.is_text()) return parse_integer(value.text());
  constexpr double kLimit = 0x1p63;
  const bool is_in_range = value.real() >= -kLimit && value.real() < kLimit;
  return is_in_range ? std::optional(static_cast<std::int64_t>(value.real())) : std::nullopt;
}

}  // namespace

std::string property(const Layout& layout, const std::string& key) {
  const auto found = layout.properties.find(key);
  if (found == layout.properties.end()) return {};
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(found->second));
}

std::int64_t size_property(const Layout& layout, const std::string& key, std::int64_t otherwise) {
  const std::string text = property(layout, key);
  if (text.empty()) return otherwise;
  const std::int64_t size = parse_integer(text).value_or(0);
  if (size <= 0) fail(ErrorKind::kInvalidInput, key, " must be a positive number, not ", text);
  return size;
}

std::optional<size_t> find_member(std::span<const std::string> names, std::string_view name,
                                  size_t position, bool by_position) {
  if (!by_position) {
    const auto found = std::ranges::find(names, lower_case(name), lower_case);
    position = static_cast<size_t>(found - names.begin());
  }
  if (position >= names.size()) return std::nullopt;
  return position;
}

void set_nulls(Column& column, size_t first, size_t count) {
  for (size_t row = first; row < first + count; ++row) column.set_null(row);
}

void refuse_mismatch(std::string_view name, std::string_view stored, const Type& wanted) {
  fail(ErrorKind::kUnsupported, printable(name), " is ", stored,
       " in the file, which cannot be read as ", wanted.name());
}

Int128 from_utc_in_old_java(const TimeZone& zone, Int128 utc) {
  constexpr Int128 kYear1900 = Int128{-25'567} * kNanosPerDay;
  if (utc >= kYear1900) return zone.from_utc(utc);
  // It takes today's standard offset, which is the lesser of those in January and July.
  constexpr Int128 kJanuary = Int128{24'472} * kNanosPerDay;
  constexpr Int128 kJuly = kJanuary + Int128{181} * kNanosPerDay;
  return utc + std::min(zone.from_utc(kJanuary) - kJanuary, zone.from_utc(kJuly) - kJuly);
}

Conversion::Conversion(Type stored, Type wanted)
    : stored_(std::move(stored)),
      wanted_(std::move(wanted)),
      is_direct_(is_direct(stored_, wanted_)),
      is_bounded_(wanted_.is_bounded()),
      most_(greatest(wanted_)),
      least_(wanted_.kind == Kind::kDecimal ? -most_ : -most_ - 1) {}

Value Conversion::converted(Value stored) const {
  const bool wants_whole = wanted_.is_integer() || wanted_.kind == Kind::kBoolean;
  if (wants_whole && (stored_.is_floating() || stored_.is_text())) {
    const std::optional<std::int64_t> whole = whole_number(stored, stored_);
    if (!whole || !fits(*whole)) return {};
    return convert({*whole}, Kind::kBigint, wanted_);
  }
  if (!is_direct_) return convert(stored, stored_, wanted_);
  if (is_bounded_) return {std::string(fit_text(stored.text(), wanted_))};
  if (wanted_.is_integer() && !fits(stored.integer())) return {};
  if (wanted_.kind == Kind::kDecimal && !fits(stored.wide())) return {};
  return stored;
}

}  // namespace skep::query::columnar
