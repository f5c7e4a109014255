#include "query/spark/spelling.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query::spark {
namespace {

bool is_harmless(char letter) {
  return !absl::ascii_iscntrl(letter) && !absl::StrContains("'\"`\\;$*", letter);
}

std::string spell_text(const std::string& text) {
  if (is_ascii(text)) return spell_string(text);
  return absl::StrCat("CAST(X'", absl::BytesToHexString(text), "' AS STRING)");
}

std::string spell_seconds(Int128 nanos) {
  std::string seconds;
  append_trimmed_decimal(seconds, nanos, 9);
  return seconds;
}

}  // namespace

std::string spell_name(std::string_view name) {
  if (!std::ranges::all_of(name, is_harmless) || !is_utf8(name))
    fail(ErrorKind::kUnsupported, "the name ", printable(name), " cannot be sent to Spark");
  return absl::StrCat("`", name, "`");
}

std::string spell_database(std::string_view database) {
  return "spark_catalog." + spell_name(database);
}

std::string spell_table(std::string_view database, std::string_view table) {
  return spell_database(database) + "." + spell_name(table);
}

std::string spell_string(std::string_view text) {
  std::string literal = "'";
  for (const char letter : text) {
    if (is_harmless(letter)) {
      literal += letter;
    } else {
      absl::StrAppend(&literal, "\\u", absl::Hex(letter, absl::kZeroPad4));
    }
  }
  return literal + "'";
}

std::string spell_value(const Value& value, const Type& type) {
  if (value.is_null())
    return type.kind == Kind::kVoid ? "NULL" : absl::StrCat("CAST(NULL AS ", type.name(), ")");
  std::string text = printed(value, type);
  switch (type.kind) {
    case Kind::kBoolean:
    case Kind::kInt:
      return text;
    case Kind::kTinyint:
      return text + "Y";
    case Kind::kSmallint:
      return text + "S";
    case Kind::kBigint:
      return text + "L";
    case Kind::kDecimal:
      return text + "BD";
    case Kind::kString:
      return spell_text(value.text());
    case Kind::kYearMonth:
      return absl::StrCat("(INTERVAL '", value.integer(), "' MONTH)");
    case Kind::kDayTime:
      return absl::StrCat("(INTERVAL '", spell_seconds(value.wide()), "' SECOND)");
    default:
      return absl::StrCat("CAST(", spell_text(text), " AS ", type.name(), ")");
  }
}

}  // namespace skep::query::spark
