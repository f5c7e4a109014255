#include "query/functions/text/digits.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "query/value/numbers.h"

namespace skep::query::strings {
namespace {

Digits trimmed(std::string digits, int point) {
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.empty()) return {};
  return {.digits = std::move(digits), .point = point};
}

}  // namespace

Digits Digits::shortest(double number) {
  std::array<char, 32> buffer{};
  std::to_chars(buffer.begin(), buffer.end(), std::abs(number), std::chars_format::scientific);
  std::string text = buffer.data();
  std::erase(text, '.');
  const size_t mark = text.find('e');
  return trimmed(text.substr(0, mark), std::stoi(text.substr(mark + 1)) + 1);
}

Digits Digits::of(Int128 unscaled, int scale) {
  std::string text;
  append_decimal(text, unscaled < 0 ? -unscaled : unscaled, 0);
  return trimmed(text, static_cast<int>(text.size()) - scale);
}

void Digits::round(int places, int tie) {
  if (point + places >= std::ssize(digits)) return;
  if (point + places < 0) {
    *this = {};
    return;
  }
  const int count = point + places;
  const auto kept = static_cast<size_t>(count);
  const int against_half = digits.compare(kept, std::string::npos, "5");
  const bool is_odd = kept > 0 && (digits[kept - 1] - '0') % 2 == 1;
  const bool goes_up = against_half == 0 ? tie > 0 || (tie == 0 && is_odd) : against_half > 0;
  digits.resize(kept);
  if (!goes_up) {
    *this = trimmed(digits, point);
    return;
  }
  digits.erase(digits.find_last_not_of('9') + 1);
  if (digits.empty()) {
    digits = "1";
    ++point;
  } else {
    ++digits.back();
  }
}

std::string Digits::whole() const {
  std::string out = digits;
  out.resize(static_cast<size_t>(std::max(point, 0)), '0');
  return out;
}

std::string Digits::fraction(size_t least) const {
  std::string out(static_cast<size_t>(std::max(-point, 0)), '0');
  out += digits.substr(std::min(static_cast<size_t>(std::max(point, 0)), digits.size()));
  out.resize(std::max(out.size(), least), '0');
  return out;
}

std::string grouped(std::string digits, size_t size) {
  for (size_t end = digits.size(); size > 0 && end > size;) {
    end -= size;
    digits.insert(end, ",");
  }
  return digits;
}

}  // namespace skep::query::strings
