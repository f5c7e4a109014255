#include "query/functions/digits.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <array>
#include <charconv>
#include <limits>

#include "query/functions/kernels.h"

namespace skep::query {
namespace {

constexpr int kMaxBase = 36;

std::string in_base(std::uint64_t number, int base) {
  std::array<char, 64> text{};
  return absl::AsciiStrToUpper(
      std::string_view(text.begin(), std::to_chars(text.begin(), text.end(), number, base).ptr));
}

Term integer_in_base(const Call& call, int base) {
  return row_function(
      call, Kind::kString, {call.as(0, Kind::kBigint)},
      [base](std::int64_t number) { return in_base(static_cast<std::uint64_t>(number), base); });
}

/// As MySQL's: it reads up to the first wrong digit, and the result is unsigned unless `to` is
/// negative.
std::optional<std::string> rebase(std::string_view text, std::int32_t from, std::int32_t to) {
  constexpr std::uint64_t kAllBits = std::numeric_limits<std::uint64_t>::max();
  if (text.empty() || from < 2 || from > kMaxBase || to < -kMaxBase || to > kMaxBase ||
      std::abs(to) < 2) {
    return std::nullopt;
  }
  const bool has_minus = text.starts_with('-');
  if (has_minus) text.remove_prefix(1);
  std::uint64_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number, from).ec ==
      std::errc::result_out_of_range) {
    number = kAllBits;
  }
  const bool is_high = static_cast<std::int64_t>(number) < 0;
  if (to < 0) return (has_minus || is_high ? "-" : "") + in_base(is_high ? -number : number, -to);
  if (has_minus) number = is_high ? kAllBits : -number;
  return in_base(number, to);
}

/// Hive reads each pair of characters as a number, which may have a sign.
std::optional<std::string> read_hex(std::string_view text) {
  const std::string even = std::string(text.size() % 2, '0').append(text);
  std::string bytes;
  for (size_t i = 0; i < even.size(); i += 2) {
    const std::string_view pair = std::string_view(even).substr(i, 2);
    const char* start = pair.starts_with('+') ? pair.begin() + 1 : pair.begin();
    int byte = 0;
    if (std::from_chars(start, pair.end(), byte, 16).ptr != pair.end()) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

template <class T>
Term shift(const Call& call, Kind kind) {
  using Bits = std::make_unsigned_t<T>;
  const bool is_left = call.name == "shiftleft";
  const bool keeps_sign = call.name == "shiftright";
  return row_function(call, kind, {call.as(0, kind), call.as(1, Kind::kInt)},
                      [=](T number, std::int32_t count) {
                        const auto places = static_cast<unsigned>(count) % (8 * sizeof(T));
                        if (keeps_sign) return static_cast<T>(number >> places);
                        const auto bits = static_cast<Bits>(number);
                        return static_cast<T>(is_left ? bits << places : bits >> places);
                      });
}

}  // namespace

Term binary_digits(const Call& call) {
  call.expect(1);
  return integer_in_base(call, 2);
}

Term hex_digits(const Call& call) {
  call.expect(1);
  const Term& given = call.arguments[0];
  if (given.type.is_integer()) return integer_in_base(call, 16);
  return row_function(
      call, Kind::kString, {given.type.kind == Kind::kBinary ? given : call.as(0, Kind::kString)},
      [](std::string_view bytes) { return absl::AsciiStrToUpper(absl::BytesToHexString(bytes)); });
}

Term bytes_of_hex(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kBinary, {call.as(0, Kind::kString)},
                      [](std::string_view text) { return read_hex(text); });
}

Term convert_base(const Call& call) {
  call.expect(3);
  return row_function(call, Kind::kString,
                      {call.as(0, Kind::kString), call.as(1, Kind::kInt), call.as(2, Kind::kInt)},
                      [](std::string_view text, std::int32_t from, std::int32_t to) {
                        return rebase(text, from, to);
                      });
}

Term shift_bits(const Call& call) {
  call.expect(2);
  return call.arguments[0].type.kind == Kind::kBigint ? shift<std::int64_t>(call, Kind::kBigint)
                                                      : shift<std::int32_t>(call, Kind::kInt);
}

}  // namespace skep::query
