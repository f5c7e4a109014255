// `hash` and `murmur_hash`, by which Hive also chooses buckets.

#include <bit>
#include <cmath>

#include "base/error.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"
#include "query/value/bytes.h"

namespace skep::query::strings {
namespace {

using Hash = std::uint32_t;

Hash of_long(std::uint64_t bits) { return static_cast<Hash>(bits ^ (bits >> 32U)); }

Hash of_bytes(std::string_view text, Hash hash) {
  for (const char byte : text)
    hash = (hash * 31) + static_cast<Hash>(static_cast<std::int8_t>(byte));
  return hash;
}

/// Java has one pattern for all NaNs.
std::uint64_t bits_of(double number, Kind kind) {
  if (std::isnan(number)) number = NAN;
  if (kind == Kind::kFloat) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  return std::bit_cast<std::uint64_t>(number);
}

/// Hive takes the bits for a whole number, and makes a floating one of that again.
std::uint64_t bits_of_bits(double number, Kind kind) {
  const std::uint64_t bits = bits_of(number, kind);
  if (kind == Kind::kFloat) return bits_of(static_cast<std::int32_t>(bits), kind);
  return bits_of(static_cast<double>(static_cast<std::int64_t>(bits)), kind);
}

/// BigDecimal's, without zeros at the end of the fraction.
Hash of_decimal(Int128 unscaled, int scale) {
  for (; scale > 0 && unscaled % 10 == 0; --scale) unscaled /= 10;
  const Int128 size = unscaled < 0 ? -unscaled : unscaled;
  Hash hash = 0;
  for (const unsigned shift : {96U, 64U, 32U, 0U}) {
    hash = (hash * 31) + static_cast<Hash>(size >> shift);
  }
  return ((unscaled < 0 ? 0 - hash : hash) * 31) + static_cast<Hash>(scale);
}

Hash of_moment(Moment moment) {
  return of_long((static_cast<std::uint64_t>(moment.seconds) << 30U) |
                 static_cast<std::uint64_t>(moment.nanos));
}

Hash of_interval(Int128 nanos) {
  const Hash seconds = of_long(static_cast<std::uint64_t>(nanos / kNanosPerSecond));
  return (((17 * 37) + seconds) * 37) + static_cast<Hash>(nanos % kNanosPerSecond);
}

Hash murmur3(std::string_view bytes) {
  const auto word = [&](size_t at) {
    Hash bits = 0;
    for (size_t i = std::min(at + 4, bytes.size()); i-- > at;) {
      bits = (bits << 8U) | static_cast<unsigned char>(bytes[i]);
    }
    return bits;
  };
  const auto mixed = [](Hash bits) { return std::rotl(bits * 0xcc9e2d51U, 15) * 0x1b873593U; };
  Hash hash = 104729;
  size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) {
    hash = (std::rotl(hash ^ mixed(word(at)), 13) * 5) + 0xe6546b64U;
  }
  Hash tail = 0;  // Hive extends the sign of each of these bytes.
  for (unsigned shift = 0; at < bytes.size(); shift += 8) {
    tail ^= static_cast<Hash>(static_cast<std::int8_t>(bytes[at++])) << shift;
  }
  hash ^= mixed(tail) ^ static_cast<Hash>(bytes.size());
  hash = (hash ^ (hash >> 16U)) * 0x85ebca6bU;
  hash = (hash ^ (hash >> 13U)) * 0xc2b2ae35U;
  return hash ^ (hash >> 16U);
}

Hash murmur3(std::uint64_t bits, size_t width) {
  std::string bytes;
  append_big_endian(bytes, bits, width);
  return murmur3(bytes);
}

struct Hasher {
  [[nodiscard]] Hash operator()(const Value& value, const Type& type) const {
    if (value.is_null()) return 0;
    if (type.is_primitive()) return is_murmur ? murmur(value, type) : plain(value, type);
    Hash hash = 0;
    for (size_t i = 0; i < value.list().size(); ++i) {
      const Value& item = value.list()[i];
      if (type.kind == Kind::kMap) {
        const Hasher for_values{.zone = zone, .is_murmur = false};
        hash += (*this)(item.list()[0], type.key()) ^ for_values(item.list()[1], type.value());
      } else {
        hash = (hash * 31) +
               (*this)(item, type.kind == Kind::kArray ? type.element() : type.fields[i].type);
      }
    }
    return hash;
  }

  [[nodiscard]] Hash plain(const Value& value, const Type& type) const {
    switch (type.kind) {
      case Kind::kBoolean:
        return value.boolean() ? 1 : 0;
      case Kind::kBigint:
        return of_long(static_cast<std::uint64_t>(value.integer()));
      case Kind::kFloat:
      case Kind::kDouble:
        return of_long(bits_of(value.real(), type.kind));
      case Kind::kDecimal:
        return of_decimal(value.wide(), type.scale);
      case Kind::kString:
        return of_bytes(value.text(), 0);
      case Kind::kChar:
      case Kind::kVarchar:
      case Kind::kBinary:
        return of_bytes(value.text(), 1);
      case Kind::kTimestamp:
        return of_moment(Moment::of(zone.to_utc(value.wide())));
      case Kind::kDayTime:
        return of_interval(value.wide());
      default:
        return static_cast<Hash>(value.integer());
    }
  }

  [[nodiscard]] Hash murmur(const Value& value, const Type& type) const {
    if (type.is_text()) return murmur3(value.text());
    switch (type.kind) {
      case Kind::kBoolean:
      case Kind::kTinyint:
        return plain(value, type);
      case Kind::kSmallint:
        return murmur3(plain(value, type), 2);
      case Kind::kBigint:
        return murmur3(static_cast<std::uint64_t>(value.integer()), 8);
      case Kind::kDouble:
        return murmur3(bits_of_bits(value.real(), type.kind), 8);
      case Kind::kFloat:
        return murmur3(bits_of_bits(value.real(), type.kind), 4);
      case Kind::kDecimal:
      case Kind::kBinary:
      case Kind::kTimestamp:
        fail(ErrorKind::kUnsupported, "murmur_hash of type ", type.name(), " is not supported");
      default:
        return murmur3(plain(value, type), 4);
    }
  }

  TimeZone zone;
  bool is_murmur = false;
};

Term hash(const Call& call) {
  if (call.arguments.empty()) return literal({std::int64_t{0}}, Kind::kInt);
  const Hasher hasher{.zone = call.environment.zone, .is_murmur = call.name != "hash"};
  return call.environment.execution.call(
      call.name, Kind::kInt, call.arguments,
      [hasher](std::span<const Column> in, Column& out, size_t rows) {
        for (size_t row = 0; row < rows; ++row) {
          Hash sum = 0;
          for (const Column& column : in)
            sum = (sum * 31) + hasher(column.value(row), column.type());
          out.set<std::int32_t>(row, static_cast<std::int32_t>(sum));
        }
      });
}

}  // namespace

std::vector<Function> hash_functions() {
  return {
      {"hash", "hash(a, ...) - Hive's hash of the values", hash},
      {"murmur_hash", "murmur_hash(a, ...) - the hash by which Hive 3 chooses buckets", hash},
  };
}

}  // namespace skep::query::strings
