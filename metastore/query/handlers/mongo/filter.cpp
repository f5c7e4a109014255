#include "query/handlers/mongo/filter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/text.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"
#include "query/value/order.h"

namespace skep::query::mongo {
namespace {

using Test = Predicate::Test;
using Bound = std::optional<Scalar>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// The server tries ranges one by one, so more values than this become a single range.
constexpr size_t kMostRanges = 200;
/// Of all the values of a predicate. A filter is a document, and may have only 16 MB.
constexpr size_t kMostBytes = size_t{1} << 20U;

/// With both its ends. A null one is open.
struct Span {
  Value low;
  Value high;
};

std::vector<Span> spans_of(const Predicate& predicate, const Type& type) {
  const std::vector<Value>& values = predicate.values;
  if (predicate.test == Test::kLess || predicate.test == Test::kAtMost) return {{{}, values[0]}};
  if (predicate.test != Test::kOneOf) return {{values[0], {}}};
  if (values.size() > kMostRanges) {
    const auto [least, most] = std::ranges::minmax(values, Ascending{&type});
    return {{least, most}};
  }
  std::vector<Span> spans;
  spans.reserve(values.size());
  for (const Value& value : values) spans.push_back({value, value});
  return spans;
}

/// The tests of one field, of which a document must pass one. MongoDB compares only values of like
/// types, so each type that converts to the column's needs a test of its own.
class Alternatives {
 public:
  Alternatives(const Type& type, const TimeZone& zone) : type_(type), zone_(zone) {}

  void add(const Predicate& predicate) {
    if (type_.kind == Kind::kString && predicate.test == Test::kOneOf) {
      add_texts(predicate.values);
      return;
    }
    for (const Span& span : spans_of(predicate, type_)) add(span);
    if (type_.is_integer()) add_overflows();
    // It reads as 0 in an integer column, and is above all others in a floating one.
    if (type_.is_integer() || type_.is_floating()) add_not_a_number();
  }

  Document filter(const std::string& path) {
    for (const std::string_view type : types_) tests_.emplace_back("$type", text_value(type));
    std::vector<Document> filters;
    filters.reserve(tests_.size());
    for (const Document& test : tests_) filters.emplace_back(path, test);
    return filters.size() == 1 ? filters[0] : Document("$or", filters);
  }

 private:
  void add(const Span& span) {
    if (type_.is_integer()) {
      add_between(integer_beyond(span.low, -1), integer_beyond(span.high, 1));
    } else if (type_.is_number()) {
      add_between(real_beyond(span.low, -1), real_beyond(span.high, 1));
      if (type_.kind == Kind::kDecimal) types_.insert("string");
    } else if (type_.kind == Kind::kString) {
      add_text_span(span);
    } else if (type_.kind == Kind::kBoolean) {
      add_within(span, [](const Value& end) { return bool_value(end.boolean()); });
    } else {
      add_between(time_beyond(span.low, -1), time_beyond(span.high, 1));
      types_.insert({"string", "timestamp"});
    }
  }

  /// Without its ends.
  void add_between(const Bound& low, const Bound& high) {
    Document test;
    if (low) test.add("$gt", *low);
    if (high) test.add("$lt", *high);
    if (test.is_empty()) {
      types_.insert("number");
    } else {
      tests_.push_back(std::move(test));
    }
  }

  template <class Convert>
  void add_within(const Span& span, Convert convert) {
    Document& test = tests_.emplace_back();
    if (!span.low.is_null()) test.add("$gte", convert(span.low));
    if (!span.high.is_null()) test.add("$lte", convert(span.high));
  }

  void add_not_a_number() {
    tests_.emplace_back("$eq", double_value(std::numeric_limits<double>::quiet_NaN()));
  }

  /// A number that does not fit the column wraps round or is clamped, so it may be any value.
  void add_overflows() {
    const int bits = 8 << (static_cast<int>(type_.kind) - static_cast<int>(Kind::kTinyint));
    const double limit = std::ldexp(1, bits - 1);
    tests_.emplace_back("$gte", double_value(limit));
    tests_.emplace_back("$lt", double_value(-limit));
  }

  // These give a bound that is past every value that reads as `end`, on the side of `step`.

  static Bound integer_beyond(const Value& end, std::int64_t step) {
    std::int64_t next = 0;
    if (end.is_null() || __builtin_add_overflow(end.integer(), step, &next)) return std::nullopt;
    return long_value(next);
  }

  static Bound double_beyond(double number, int step) {
    const double next = std::nextafter(number, step * kInfinity);
    return std::isfinite(next) ? Bound(double_value(next)) : std::nullopt;
  }

  [[nodiscard]] Bound real_beyond(const Value& end, int step) const {
    if (end.is_null()) return std::nullopt;
    if (type_.kind == Kind::kDecimal)
      return double_beyond(Decimal{end.wide() + step, type_.scale}.to_double(), step);
    if (type_.kind == Kind::kDouble) return double_beyond(end.real(), step);
    const float next =
        std::nextafter(static_cast<float>(end.real()), static_cast<float>(step * kInfinity));
    return std::isfinite(next) ? Bound(double_value(next)) : std::nullopt;
  }

  [[nodiscard]] Bound time_beyond(const Value& end, int step) const {
    if (end.is_null()) return std::nullopt;
    const std::int64_t local = type_.kind == Kind::kDate
                                   ? (end.integer() + (step > 0 ? 1 : 0)) * kSecondsPerDay
                                   : Moment::of(end.wide()).seconds;
    // Clocks are put back, so in other zones a time may be either of two moments.
    const std::int64_t margin = zone_.rules() == absl::UTCTimeZone() ? 1 : kSecondsPerDay;
    return date_value((local + (step * margin)) * 1000);
  }

  void add_text_span(const Span& span) {
    add_within(span, [](const Value& end) { return text_value(end.text()); });
    if (is_object_id((span.low.is_null() ? span.high : span.low).text())) {
      add_within(span, [](const Value& end) { return object_id_value(end.text()); });
    } else {
      types_.insert("objectId");
    }
    types_.insert({"number", "bool", "date", "object", "array", "binData"});
  }

  void add_texts(const std::vector<Value>& values) {
    std::vector<Scalar> exact;
    for (const Value& value : values) {
      const std::string& text = value.text();
      exact.push_back(text_value(text));
      if (is_object_id(text)) exact.push_back(object_id_value(text));
      if (text == "true" || text == "false") exact.push_back(bool_value(text == "true"));
      add_printed_types(text);
      const std::optional<double> number = read_double(text);
      if (number && std::isfinite(*number) && values.size() <= kMostRanges) {
        add_between(double_beyond(*number, -1), double_beyond(*number, 1));
      } else if (number) {
        types_.insert("number");
      }
    }
    tests_.emplace_back("$in", exact);
  }

  /// Those whose values may print as that text.
  void add_printed_types(const std::string& text) {
    constexpr size_t kUuidLength = 36;
    if (text.starts_with('{')) types_.insert("object");
    if (text.starts_with('[')) types_.insert("array");
    if (text.size() == kUuidLength && text[8] == '-') types_.insert("binData");
    if (text.find(' ') == 3 && text.find(':') != std::string::npos) types_.insert("date");
  }

  const Type& type_;
  const TimeZone& zone_;
  std::vector<Document> tests_;
  std::set<std::string_view> types_;
};

bool can_send(const Predicate& predicate, const Type& type) {
  const std::vector<Value>& values = predicate.values;
  if (type.is_floating())
    return std::ranges::none_of(values,
                                [](const Value& value) { return std::isnan(value.real()); });
  if (type.kind != Kind::kString) {
    return type.is_number() || type.kind == Kind::kBoolean || type.is_dated();
  }
  size_t bytes = 0;
  return std::ranges::all_of(values, [&](const Value& value) {
    bytes += value.text().size() + sizeof(bson_oid_t);
    return bytes < kMostBytes && is_utf8(value.text());
  });
}

}  // namespace

std::optional<Document> filter_for(const Predicate& predicate, const MappedField& column,
                                   const TimeZone& zone) {
  if (!column.has_plain_path() || !can_send(predicate, column.type)) return std::nullopt;
  Alternatives alternatives(column.type, zone);
  alternatives.add(predicate);
  return alternatives.filter(column.plain_path());
}

Document projection_for(const Mapping& columns) {
  std::set<std::string> paths;
  for (const MappedField& column : columns) paths.insert(column.plain_path() + ".");
  if (paths.empty()) paths.insert("_id.");  // An empty projection keeps everything.
  Document projection;
  bool has_id = false;
  std::string_view latest;
  for (const std::string_view path : paths) {
    // The server refuses a field together with one inside it.
    if (!latest.empty() && path.starts_with(latest)) continue;
    latest = path;
    has_id = has_id || path.starts_with("_id.");
    projection.add(path.substr(0, path.size() - 1), bool_value(true));
  }
  if (!has_id) projection.add("_id", bool_value(false));
  return projection;
}

}  // namespace skep::query::mongo
