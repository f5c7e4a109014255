// `mask` and its relatives, which hide all or a part of a value.

#include <absl/time/civil_time.h>
#include <unicode/uchar.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"
#include "query/value/convert.h"
#include "query/value/java_string.h"
#include "query/value/print.h"

namespace skep::query::strings {
namespace {

constexpr std::int64_t kKept = -1;

/// Reads the optional arguments in turn. Hive ignores any that is not a constant.
class Options {
 public:
  explicit Options(const Call& call) : call_(call) {}

  std::int64_t number(std::int64_t usual) {
    const Value given = next();
    if (given.is_null()) return usual;
    if (!std::holds_alternative<std::string>(given.data)) return given.integer();
    const auto parsed = parse_integer(given.text());
    if (!parsed) call_.wrong_type(index_, "a whole number");
    return *parsed;
  }

  std::int64_t character(std::int64_t usual) {
    const Value given = next();
    if (given.is_null()) return usual;
    if (std::holds_alternative<std::string>(given.data)) return to_utf16(given.text())[0];
    if (given.integer() < kKept || given.integer() > 0x10FFFF) {
      call_.wrong_type(index_, "a character or its code");
    }
    return given.integer();
  }

 private:
  /// Null, an int, or a string that is not empty.
  Value next() {
    ++index_;
    if (index_ >= call_.arguments.size() || !call_.arguments[index_].is_constant) return {};
    const Type& type = primitive(call_, index_).type;
    const Value given = call_.constant(index_, type);
    if (given.is_null()) return {};
    if (type.is_integer() && type.kind != Kind::kTinyint) return convert(given, type, Kind::kInt);
    std::string text = printed(given, type);
    return text.empty() ? Value{} : Value{std::move(text)};
  }

  const Call& call_;
  size_t index_ = 0;
};

class Mask {
 public:
  explicit Mask(const Call& call) : Mask(call.name, Options(call)) {}

  [[nodiscard]] std::string text(std::string_view plain) const {
    const std::u16string units = to_utf16(plain);
    std::u16string out;
    for (size_t i = 0; i < units.size(); ++i) {
      const std::int64_t code = hides(i, units.size()) ? replacement(units[i]) : kKept;
      if (code == kKept) {
        out += units[i];
      } else if (code <= 0xFFFF) {
        out += static_cast<char16_t>(code);
      } else {
        out += {U16_LEAD(code), U16_TRAIL(code)};
      }
    }
    return to_utf8(out);
  }

  /// Zero has no digits to hide, and the result wraps round. So does the size of a type's least
  /// number, whose digits are therefore negative.
  [[nodiscard]] Value integer(std::int64_t plain, const Type& type) const {
    const auto wrapped = [&](std::uint64_t bits) {
      return convert({static_cast<std::int64_t>(bits)}, Kind::kBigint, type);
    };
    const int sign = wrapped(0 - static_cast<std::uint64_t>(plain)) == Value{plain} ? -1 : 1;
    const std::string digits = plain == 0 ? "" : absl::StrCat(plain).substr(plain < 0 ? 1 : 0);
    std::uint64_t size = 0;
    for (size_t i = 0; i < digits.size(); ++i) {
      const std::int64_t kept = std::int64_t{sign} * (digits[i] - '0');
      size = (size * 10) + static_cast<std::uint64_t>(hides(i, digits.size()) ? number_ : kept);
    }
    return wrapped(plain < 0 ? 0 - size : size);
  }

  [[nodiscard]] std::int64_t date(std::int64_t days) const {
    const absl::CivilDay plain = absl::CivilDay() + days;
    const std::int64_t day = day_ == kKept ? plain.day() : day_;
    const absl::CivilDay masked(year_ == kKept ? plain.year() : year_,
                                month_ == kKept ? plain.month() : month_ + 1, day);
    if (masked.day() != day || std::abs(masked.year()) > 9999) {
      fail(ErrorKind::kInvalidInput, "a mask gives a date that does not exist");
    }
    return masked - absl::CivilDay();
  }

 private:
  Mask(std::string_view name, Options options)
      : is_from_end_(name.ends_with("last_n")),
        shows_count_(name == "mask" || name.starts_with("mask_show")),
        count_(name == "mask" ? 0
                              : static_cast<size_t>(std::max<std::int64_t>(options.number(4), 0))),
        upper_(options.character('X')),
        lower_(options.character('x')),
        digit_(options.character('n')),
        other_(options.character(kKept)),
        number_(options.number(1)),
        day_(options.number(1)),
        month_(options.number(0)),
        year_(options.number(0)) {
    if (number_ < 0 || number_ > 9) number_ = 1;
    if (day_ != kKept && (day_ < 1 || day_ > 31)) day_ = 1;
    if (month_ < kKept || month_ > 11) month_ = 0;
  }

  [[nodiscard]] bool hides(size_t at, size_t size) const {
    return ((is_from_end_ ? size - 1 - at : at) < count_) != shows_count_;
  }

  [[nodiscard]] std::int64_t replacement(char16_t unit) const {
    switch (u_charType(unit)) {
      case U_UPPERCASE_LETTER:
        return upper_;
      case U_LOWERCASE_LETTER:
        return lower_;
      case U_DECIMAL_DIGIT_NUMBER:
        return digit_;
      default:
        return other_;
    }
  }

  // In the order of the arguments.
  bool is_from_end_;
  bool shows_count_;
  size_t count_;
  std::int64_t upper_;
  std::int64_t lower_;
  std::int64_t digit_;
  std::int64_t other_;
  std::int64_t number_;
  std::int64_t day_;
  std::int64_t month_;
  std::int64_t year_;
};

/// The argument's kind at its widest.
Type result_type(const Call& call) {
  call.expect(1, SIZE_MAX);
  const Kind kind = primitive(call, 0).type.kind;
  if (kind == Kind::kChar) return Type::bounded(kind, kLongestChar);
  if (kind == Kind::kVarchar) return Type::bounded(kind, kLongestVarchar);
  return kind == Kind::kDecimal ? Type::decimal(kMaxPrecision, 18) : kind;
}

/// A char is masked with its padding.
Term mask_text(const Call& call, std::function<std::string(std::string_view)> hide) {
  const Type result = result_type(call);
  if (!result.is_text()) return literal({}, result);
  return row_function(
      call, result, call.arguments,
      [type = call.arguments[0].type, result, hide = std::move(hide)](const Value& plain) {
        return std::string(fit_text(hide(printed(plain, type)), result));
      });
}

Term mask(const Call& call) {
  const Type type = result_type(call);
  const Mask rules(call);
  if (!type.is_integer() && type.kind != Kind::kDate) {
    return mask_text(call, [rules](std::string_view plain) { return rules.text(plain); });
  }
  return row_function(call, type, call.arguments, [rules, type](const Value& plain) -> Value {
    if (type.kind == Kind::kDate) return {rules.date(plain.integer())};
    return rules.integer(plain.integer(), type);
  });
}

}  // namespace

std::vector<Function> mask_functions() {
  return {
      {"mask",
       "mask(value[, upper, lower, digit, other, number, day, month, year]) - with each letter "
       "and digit replaced",
       mask},
      {"mask_first_n", "mask_first_n(value[, n, ...]) - with its first n characters masked", mask},
      {"mask_last_n", "mask_last_n(value[, n, ...]) - with its last n characters masked", mask},
      {"mask_show_first_n", "mask_show_first_n(value[, n, ...]) - masked but for the first n",
       mask},
      {"mask_show_last_n", "mask_show_last_n(value[, n, ...]) - masked but for the last n", mask},
      {"mask_hash", "mask_hash(text) - its SHA-256 sum, in hexadecimal",
       [](const Call& call) { return mask_text(call, digest); }},
  };
}

}  // namespace skep::query::strings
