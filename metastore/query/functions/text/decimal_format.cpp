// `format_number`, which is Java's DecimalFormat in the US locale.

#include <absl/strings/strip.h>

#include <cmath>
#include <format>

#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/digits.h"
#include "query/functions/text/text.h"

namespace skep::query::strings {
namespace {

constexpr std::string_view kDigitMarks = "#0,.";
constexpr int kMostPlacesOfDouble = 340;

struct Affixes {
  bool operator==(const Affixes&) const = default;

  std::string prefix;
  std::string suffix;
};

struct Layout {
  Affixes positive;
  Affixes negative{.prefix = "-", .suffix = ""};
  int shift = 0;  ///< Two for a percentage.
  size_t group = 3;
  size_t least_whole = 1;
  int least_places = 0;
  int most_places = 0;
  bool always_has_point = false;
};

class PatternReader {
 public:
  explicit PatternReader(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  Layout read() {
    layout_.positive.prefix = affix();
    const std::string marks = digit_marks();
    read_digits(marks);
    layout_.positive.suffix = affix();
    Affixes negative = layout_.positive;
    if (absl::ConsumePrefix(&rest_, ";") && !rest_.empty()) {
      const int shift = layout_.shift;
      negative.prefix = affix();
      // Java 8 skips as much as the first number took, whatever is there.
      rest_.remove_prefix(std::min(marks.size(), rest_.size()));
      negative.suffix = affix();
      layout_.shift = shift;
    }
    if (!rest_.empty()) refuse();
    if (negative == layout_.positive) negative.prefix.insert(0, "-");
    layout_.negative = negative;
    return layout_;
  }

 private:
  [[noreturn]] void refuse() const {
    fail(ErrorKind::kUnsupported, "format_number does not support the pattern '",
         printable(pattern_), "'");
  }

  std::string affix() {
    std::string out;
    bool is_quoted = false;
    while (!rest_.empty()) {
      if (absl::ConsumePrefix(&rest_, "''")) {
        out += '\'';
      } else if (absl::ConsumePrefix(&rest_, "'")) {
        is_quoted = !is_quoted;
      } else if (is_quoted || read_symbol()) {
        out += rest_[0];
        rest_.remove_prefix(1);
      } else {
        break;
      }
    }
    return out;
  }

  /// Whether the affix goes on.
  bool read_symbol() {
    if (rest_.starts_with("¤")) refuse();
    if (rest_.starts_with('%')) layout_.shift = 2;
    if (rest_.starts_with("‰")) layout_.shift = 3;
    return rest_[0] != ';' && kDigitMarks.find(rest_[0]) == std::string_view::npos;
  }

  std::string digit_marks() {
    std::string marks(rest_.substr(0, rest_.find_first_not_of(kDigitMarks)));
    rest_.remove_prefix(marks.size());
    if (marks.find_first_of("#0") == std::string::npos || rest_.starts_with('E')) refuse();
    return marks;
  }

  void read_digits(std::string marks) {
    const size_t point = marks.find('.');
    if (point != std::string::npos && marks.find('0') == std::string::npos) {
      // Java reads `#.##` as `0.##`, and `.##` as `.0#`.
      const size_t before = marks.rfind('#', point);
      marks[before == std::string::npos ? marks.find('#') : before] = '0';
    }
    const std::string whole = marks.substr(0, point);
    const std::string fraction = point == std::string::npos ? "" : marks.substr(point + 1);
    if (whole.ends_with(',') || whole.find('#', whole.find('0')) != std::string::npos ||
        fraction.find_first_of(",.") != std::string::npos ||
        fraction.find("#0") != std::string::npos) {
      refuse();
    }
    const size_t comma = whole.rfind(',');
    layout_.group = comma == std::string::npos ? 0 : whole.size() - comma - 1;
    layout_.least_whole = static_cast<size_t>(std::ranges::count(whole, '0'));
    layout_.least_places = static_cast<int>(std::ranges::count(fraction, '0'));
    layout_.most_places = static_cast<int>(fraction.size());
    layout_.always_has_point = point == 0 || marks.ends_with('.');
  }

  std::string_view pattern_;
  std::string_view rest_;
  Layout layout_;
};

std::string laid_out(const Digits& number, const Layout& layout) {
  std::string whole = number.whole();
  whole.insert(0, layout.least_whole - std::min(layout.least_whole, whole.size()), '0');
  const std::string fraction = number.fraction(static_cast<size_t>(layout.least_places));
  if (whole.empty() && fraction.empty()) whole = "0";
  return absl::StrCat(grouped(whole, layout.group),
                      layout.always_has_point || !fraction.empty() ? "." : "", fraction);
}

/// Which side of its shortest digits a double really is on.
int side_of(double size, const Digits& shortest) {
  if (!shortest.digits.ends_with('5')) return 0;
  std::string exact = std::format("{:.60e}", size);
  exact.resize(exact.find('e'));
  std::erase(exact, '.');
  exact.erase(exact.find_last_not_of('0') + 1);
  return exact.compare(shortest.digits);
}

std::string formatted(const Value& value, const Type& type, Layout layout) {
  std::string body;
  bool is_negative = false;
  if (type.is_floating()) {
    if (std::isnan(value.real())) return "\uFFFD";
    is_negative = std::signbit(value.real());
    const double size = std::abs(value.real()) * std::pow(10, layout.shift);
    body = "∞";
    if (std::isfinite(size)) {
      layout.least_places = std::min(layout.least_places, kMostPlacesOfDouble);
      Digits number = Digits::shortest(size);
      number.round(layout.most_places, side_of(size, number));
      body = laid_out(number, layout);
    }
  } else {
    const Int128 unscaled = type.is_integer() ? value.integer() : value.wide();
    is_negative = unscaled < 0;
    Digits number = Digits::of(unscaled, type.scale - layout.shift);
    number.round(layout.most_places, 0);
    body = laid_out(number, layout);
  }
  const Affixes& affixes = is_negative ? layout.negative : layout.positive;
  return absl::StrCat(affixes.prefix, body, affixes.suffix);
}

Term format_number(const Call& call) {
  call.expect(2);
  const Type& type = call.arguments[0].type;
  if (!type.is_number() && type.kind != Kind::kVoid) call.wrong_type(0, "a number");
  if (call.arguments[1].type.kind == Kind::kString) {
    const Value pattern = call.constant(1, Kind::kString);
    if (pattern.is_null()) return literal({}, Kind::kString);
    return row_function(call, Kind::kString, call.arguments,
                        [type, layout = PatternReader(pattern.text()).read()](const Value& number) {
                          return formatted(number, type, layout);
                        });
  }
  return row_function(call, Kind::kString, {call.arguments[0], call.as(1, Kind::kInt)},
                      [type](const Value& number, std::int32_t places) {
                        if (places < 0) {
                          fail(ErrorKind::kInvalidInput, "format_number cannot give ", places,
                               " decimal places");
                        }
                        check_result_size(static_cast<size_t>(places));
                        Layout layout;
                        layout.least_places = layout.most_places = places;
                        return formatted(number, type, layout);
                      });
}

}  // namespace

std::vector<Function> decimal_format_functions() {
  return {{"format_number", "format_number(number, places or pattern) - such as 1,234.50",
           format_number}};
}

}  // namespace skep::query::strings
