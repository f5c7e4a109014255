// `printf`, which is Java's Formatter in the US locale.

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <re2/re2.h>

#include <cmath>
#include <format>

#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/digits.h"
#include "query/functions/text/text.h"
#include "query/value/java_string.h"
#include "query/value/print.h"

namespace skep::query::strings {
namespace {

constexpr int kUsualPrecision = 6;

/// `%[index$][flags][width][.precision]letter`
struct Specifier {
  static Specifier take(std::string_view& format) {
    static const LazyRE2 syntax = {
        R"(%(?:(\d{1,8})\$)?([-#+ 0,(<]*)(\d{1,8})?(?:\.(\d{1,8}))?([a-zA-Z%]))"};
    Specifier read;
    const std::string_view start = format;
    if (!RE2::Consume(&format, *syntax, &read.index, &read.flags, &read.width, &read.precision,
                      &read.letter)) {
      fail(ErrorKind::kInvalidInput, "printf cannot read its format at '", printable(start), "'");
    }
    read.text = start.substr(0, start.size() - format.size());
    return read;
  }

  [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  [[nodiscard]] char conversion() const {
    return absl::ascii_tolower(static_cast<unsigned char>(letter));
  }
  [[nodiscard]] size_t shortfall(size_t size) const {
    return std::max(width.value_or(0), size) - size;
  }
  [[noreturn]] void refuse() const {
    fail(ErrorKind::kUnsupported, "printf does not support this use of ", text);
  }
  [[noreturn]] void mismatch(const Type& type) const {
    fail(ErrorKind::kInvalidInput, "printf cannot print a value of type ", type.name(), " by ",
         text);
  }

  std::string_view text;
  std::optional<size_t> index;
  std::string flags;
  std::optional<size_t> width;
  std::optional<int> precision;
  char letter = 0;
};

std::string cut(const Specifier& specifier, const std::string& text) {
  if (!specifier.precision) return text;
  return to_utf8(to_utf16(text).substr(0, static_cast<size_t>(*specifier.precision)));
}

std::string with_sign(const Specifier& specifier, bool is_negative, const std::string& size,
                      bool is_finite = true) {
  std::string before;
  const std::string_view after = is_negative && specifier.has('(') ? ")" : "";
  if (is_negative) {
    before = after.empty() ? "-" : "(";
  } else if (specifier.has('+') || specifier.has(' ')) {
    before = specifier.has('+') ? "+" : " ";
  }
  if (specifier.has('#') && specifier.conversion() == 'x') before += "0x";
  if (specifier.has('#') && specifier.conversion() == 'o') before += "0";
  if (specifier.has('0') && is_finite) {
    before.append(specifier.shortfall(before.size() + size.size() + after.size()), '0');
  }
  return absl::StrCat(before, size, after);
}

std::string fixed(const Specifier& specifier, Digits number, int places) {
  number.round(places, 1);
  return absl::StrCat(number.point > 0 ? grouped(number.whole(), specifier.has(',') ? 3 : 0) : "0",
                      places > 0 || specifier.has('#') ? "." : "",
                      number.fraction(static_cast<size_t>(places)));
}

std::string scientific(const Specifier& specifier, Digits number, int places) {
  number.round(places + 1 - number.point, 1);
  const int exponent = number.digits.empty() ? 0 : std::exchange(number.point, 1) - 1;
  return std::format("{}e{:+03}", fixed(specifier, number, places), exponent);
}

std::string general(const Specifier& specifier, Digits number, int digits) {
  number.round(digits - number.point, 1);
  if (number.digits.empty()) return fixed(specifier, number, digits - 1);
  if (number.point < -3 || number.point > digits) return scientific(specifier, number, digits - 1);
  return fixed(specifier, number, digits - number.point);
}

/// Java's `toHexString`.
std::string hexadecimal(const Specifier& specifier, double size) {
  if (specifier.precision || specifier.has('0') || std::fpclassify(size) == FP_SUBNORMAL) {
    specifier.refuse();
  }
  std::string text = std::format("0x{:a}", size);
  std::erase(text, '+');
  if (text.find('.') == std::string::npos) text.insert(text.find('p'), ".0");
  return text;
}

std::string real(const Specifier& specifier, double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return with_sign(specifier, number < 0, "Infinity", false);
  const Digits digits = Digits::shortest(number);
  const int precision = specifier.precision.value_or(kUsualPrecision);
  std::string size;
  switch (specifier.conversion()) {
    case 'f':
      size = fixed(specifier, digits, precision);
      break;
    case 'a':
      size = hexadecimal(specifier, std::abs(number));
      break;
    case 'e':
      size = scientific(specifier, digits, precision);
      break;
    default:
      size = general(specifier, digits, std::max(precision, 1));
  }
  return with_sign(specifier, std::signbit(number), size);
}

std::string integer(const Specifier& specifier, std::int64_t number, Kind kind) {
  if (specifier.conversion() == 'd') {
    return with_sign(specifier, number < 0, fixed(specifier, Digits::of(number, 0), 0));
  }
  const unsigned bits = 8U << (static_cast<unsigned>(kind) - static_cast<unsigned>(Kind::kTinyint));
  const std::uint64_t pattern = static_cast<std::uint64_t>(number) & (UINT64_MAX >> (64 - bits));
  return with_sign(
      specifier, false,
      specifier.conversion() == 'o' ? std::format("{:o}", pattern) : std::format("{:x}", pattern));
}

std::string character(const Specifier& specifier, const Value& value, const Type& type) {
  if (!type.is_integer() || type.kind == Kind::kBigint || value.integer() < 0 ||
      value.integer() > 0x10FFFF) {
    specifier.mismatch(type);
  }
  std::string out;
  append_code_point(out, static_cast<char32_t>(value.integer()));
  return out;
}

std::string java_text(const Value& value, const Type& type) {
  if (type.kind != Kind::kBinary) return printed(value, type);
  std::string out;
  for (const char byte : value.text()) {
    absl::StrAppendFormat(&out, "%s%02x", out.empty() ? "" : " ", static_cast<unsigned char>(byte));
  }
  return out;
}

std::string converted(const Specifier& specifier, const Value& value, const Type& type) {
  if (specifier.conversion() == 'b') {
    return cut(specifier, value.is_null() || value == Value{false} ? "false" : "true");
  }
  if (value.is_null()) return cut(specifier, "null");
  switch (specifier.conversion()) {
    case 's':
      return cut(specifier, java_text(value, type));
    case 'h':
      if (type.kind != Kind::kInt) specifier.refuse();
      return cut(specifier, std::format("{:x}", static_cast<std::uint32_t>(value.integer())));
    case 'c':
      return character(specifier, value, type);
    case 'd':
    case 'o':
    case 'x':
      if (!type.is_integer() || specifier.precision) specifier.mismatch(type);
      return integer(specifier, value.integer(), type.kind);
    default:
      if (!type.is_floating()) specifier.mismatch(type);
      return real(specifier, value.real());
  }
}

/// The first of `values` is the format.
std::string formatted(const Value::List& values, const std::vector<Type>& types) {
  std::string out;
  std::string_view format = values[0].text();
  size_t in_turn = 0;
  size_t index = 0;
  for (size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
    out += format.substr(0, at);
    format.remove_prefix(at);
    const Specifier specifier = Specifier::take(format);
    if (std::string_view("%nbBsScCdoxXeEfgGaAhH").find(specifier.letter) ==
        std::string_view::npos) {
      specifier.refuse();
    }
    std::string piece = specifier.letter == 'n' ? "\n" : "%";
    if (specifier.letter != 'n' && specifier.letter != '%') {
      if (!specifier.has('<')) index = specifier.index ? *specifier.index : ++in_turn;
      if (index == 0 || index >= values.size()) {
        fail(ErrorKind::kInvalidInput, "printf has no argument for ", specifier.text);
      }
      piece = converted(specifier, values[index], types[index]);
    }
    if (specifier.letter != specifier.conversion()) piece = java_upper(piece);
    const std::string padding(specifier.shortfall(to_utf16(piece).size()), ' ');
    out += specifier.has('-') ? piece + padding : padding + piece;
    check_result_size(out.size());
  }
  return out.append(format);
}

Term printf_argument(const Call& call, size_t index) {
  if (index == 0) return only_text(call, 0);
  const Term& term = primitive(call, index);
  return term.type.kind == Kind::kDecimal ? call.as(index, Kind::kDouble) : term;
}

Term bind_printf(const Call& call) {
  call.expect(1, SIZE_MAX);
  const std::vector<Term> terms = each_argument(call, printf_argument);
  std::vector<Type> types(terms.size());
  std::ranges::transform(terms, types.begin(), &Term::type);
  return value_function(call, Kind::kString, terms, [types](const Value::List& in) {
    return in[0].is_null() ? Value{} : Value{formatted(in, types)};
  });
}

}  // namespace

std::vector<Function> printf_functions() {
  return {{"printf", "printf(format, a, ...) - as Java's String.format", bind_printf}};
}

}  // namespace skep::query::strings
