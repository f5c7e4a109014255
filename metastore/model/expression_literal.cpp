#include "model/expression_literal.h"

#include <absl/time/time.h>
#include <re2/re2.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <array>
#include <format>

#include "model/column_type.h"
#include "model/kryo_input.h"

namespace skep {
namespace {

using kryo::excerpt;
using kryo::Form;
using kryo::Object;
using kryo::refuse;

std::string local_date_text(Object date) {
  if (date.form() == Form::kLocalDate) return std::string(date.text());
  return kryo::date_text(date.field("year").number(), date.field("month").number(),
                         date.field("day").number());
}

/// Before Hive 3 a date is the instant at which it starts in the client's time zone, which is not
/// sent. Hive's metastore takes that to be its own zone; midnight there is the evidence that it is.
std::string sql_date_text(std::int64_t milliseconds) {
  constexpr int kFirstGregorianYear = 1583;  // Java's calendar is Julian before it.
  const auto local = absl::LocalTimeZone().At(absl::FromUnixMillis(milliseconds));
  const absl::CivilDay day(local.cs);
  if (local.cs != day || milliseconds % 1000 != 0 || day.year() < kFirstGregorianYear) {
    refuse("a date from Hive 1 or 2 must be a midnight in the server's time zone, after 1582");
  }
  return kryo::date_text(day.year(), day.month(), day.day());
}

std::string date_text(Object /*type*/, Object value) {
  if (value.form() == Form::kSqlDate) return sql_date_text(value.number());
  return local_date_text(value.field("localDate"));
}

std::string timestamp_text(Object /*type*/, Object value) {
  if (value.form() == Form::kSqlTimestamp) {
    refuse("a timestamp from Hive 1 or 2 depends on a time zone that is not sent");
  }
  const Object local = value.field("localDateTime");
  if (local.form() == Form::kLocalDateTime) return std::string(local.text());
  const auto part = [time = local.field("time")](auto name) { return time.field(name).number(); };
  return local_date_text(local.field("date")) + " " +
         kryo::time_text(part("hour"), part("minute"), part("second"), part("nano"));
}

/// Its digits are in three words of sixteen, the lowest first.
std::string decimal_text(Object type, Object value) {
  std::string digits;
  for (const char* name : {"fast2", "fast1", "fast0"}) {
    const std::int64_t word = value.field(name).number();
    if (word < 0 || word > 9'999'999'999'999'999) kryo::refuse_malformed();
    digits += std::format("{:016}", word);
  }
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return "0";
  const std::int64_t scale = value.field("fastScale").number();
  const std::int64_t type_scale = type.field("scale").number();
  const std::int64_t sign = value.field("fastSignum").number();
  if (scale < 0 || (sign != 1 && sign != -1)) kryo::refuse_malformed();
  if (scale > type_scale ||
      std::ssize(digits) - scale > type.field("precision").number() - type_scale) {
    refuse("a decimal constant has more digits than its type");
  }
  return absl::StrCat(sign < 0 ? "-" : "", digits, "e-", scale);
}

std::string bounded_text(Object type, Object value) {
  std::string_view text = value.field("value").text();
  if (value.is("HiveChar")) text = unpadded(text);
  const auto characters =
      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
  if (characters > type.field("length").number()) refuse(excerpt(text), " is longer than its type");
  return std::string(text);
}

std::string string_text(Object /*type*/, Object value) { return std::string(value.text()); }
std::string number_text(Object /*type*/, Object value) { return std::to_string(value.number()); }

struct LiteralType {
  std::string_view name;
  std::string_view java_class;
  std::string (*text_of)(Object type, Object value);
};

constexpr auto kLiteralTypes = std::to_array<LiteralType>({
    {"string", "String", string_text},
    {"varchar", "HiveVarchar", bounded_text},
    {"char", "HiveChar", bounded_text},
    {"boolean", "boolean", number_text},
    {"tinyint", "byte", number_text},
    {"smallint", "short", number_text},
    {"int", "int", number_text},
    {"bigint", "long", number_text},
    {"decimal", "HiveDecimal", decimal_text},
    {"date", "Date", date_text},
    {"timestamp", "Timestamp", timestamp_text},
});

/// Some versions compare a time with a string as text and some as times. In the spelling that Hive
/// itself gives a time, the two orders agree.
bool is_canonical_time(std::string_view type, std::string_view text) {
  static const RE2 kDate(R"(\d{4}-\d\d-\d\d)");
  static const RE2 kTimestamp(R"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{0,8}[1-9])?)");
  return RE2::FullMatch(text, type == "date" ? kDate : kTimestamp);
}

/// Other pairs are converted, mostly to double, by rules that differ between versions.
bool is_comparable(std::string_view key, const Literal& literal) {
  if (key == "date" || key == "timestamp") {
    return (literal.type == key || literal.type == "string") &&
           is_canonical_time(key, literal.text);
  }
  if (literal.type == key) return true;
  if (is_integer_type(literal.type)) return is_integer_type(key) || key == "decimal";
  if (literal.type == "string") return is_string_type(key);
  return literal.type == "varchar" && key == "string";
}

}  // namespace

Literal read_literal(Object type_info, Object value) {
  // Hive's pruner puts NULL for what it cannot know, and wants the partitions kept, not left out.
  if (value.is_null()) refuse("it has a NULL constant");
  constexpr size_t kLongestTypeName = 32;
  std::string name = base_type(type_info.field("typeName").text().substr(0, kLongestTypeName));
  const auto* type = std::ranges::find(kLiteralTypes, name, &LiteralType::name);
  if (type == kLiteralTypes.end()) refuse("it has a constant of type ", excerpt(name));
  if (!value.is(type->java_class))
    refuse("a constant of type ", name, " is a ", value.class_name());
  return {std::move(name), type->text_of(type_info, value)};
}

void add_operand(Condition& condition, const FilterKey& key, const Literal& literal) {
  const std::string type = base_type(key.column_type);
  const auto mismatch = [&](std::string_view advice) {
    refuse("it compares a key of type ", excerpt(key.column_type), " with the ", literal.type, " ",
           excerpt(literal.text), advice);
  };
  // Hive's answer would depend on whether its metastore ran the test in SQL or in Java.
  if (literal.text == kDefaultPartition) mismatch("; that name takes only = and !=");
  if (!is_comparable(type, literal)) mismatch("");
  if (key.type == KeyType::kString) {
    condition.ignores_padding = type == "char";
    condition.texts.push_back(literal.text);
  } else if (const auto number = Numbering(key.column_type).exactly(literal.text)) {
    condition.numbers.push_back(*number);
  } else {
    mismatch("; it must fit the key exactly, within a microsecond or 18 decimal digits");
  }
}

}  // namespace skep
