#include "query/value/print.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "query/value/calendar.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

void append_name(std::string& out, std::string_view name) {
  absl::StrAppend(&out, "\"", name, "\"");
}

void append_member(std::string& out, const Value& value, const Type& type) {
  if (value.is_null()) {
    out += "null";
  } else if (type.kind == Kind::kDecimal) {
    append_trimmed_decimal(out, value.wide(), type.scale);
  } else if (type.is_text() || type.is_dated()) {
    append_json_string(out, printed(value, type));
  } else {
    append_printed(out, value, type);
  }
}

}  // namespace

void append_printed(std::string& out, const Value& value, const Type& type) {
  switch (value.is_null() ? Kind::kVoid : type.kind) {
    case Kind::kVoid:
    case Kind::kOpaque:
      out += "NULL";
      break;
    case Kind::kBoolean:
      out += value.boolean() ? "true" : "false";
      break;
    case Kind::kTinyint:
    case Kind::kSmallint:
    case Kind::kInt:
    case Kind::kBigint:
      absl::StrAppend(&out, value.integer());
      break;
    case Kind::kDecimal:
      append_decimal(out, value.wide(), type.scale);
      break;
    case Kind::kFloat:
      append_float(out, static_cast<float>(value.real()));
      break;
    case Kind::kDouble:
      append_double(out, value.real());
      break;
    case Kind::kChar:
      append_padded(out, value.text(), type);
      break;
    case Kind::kString:
    case Kind::kVarchar:
    case Kind::kBinary:
      out += value.text();
      break;
    case Kind::kDate:
      append_date(out, static_cast<std::int32_t>(value.integer()));
      break;
    case Kind::kTimestamp:
      append_timestamp(out, value.wide());
      break;
    case Kind::kYearMonth:
      append_year_month(out, static_cast<std::int32_t>(value.integer()));
      break;
    case Kind::kDayTime:
      append_day_time(out, value.wide());
      break;
    case Kind::kArray:
    case Kind::kMap:
    case Kind::kStruct:
      append_json_members(out, value.list(), type, {append_name, append_member, append_member});
      break;
  }
}

std::string printed(const Value& value, const Type& type) {
  std::string out;
  append_printed(out, value, type);
  return out;
}

void append_json_string(std::string& out, std::string_view text, bool has_upper_hex) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out += '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && c != '"' && c != '\\') {
      out += c;
    } else if (const size_t found = kEscaped.find(c); found != std::string_view::npos) {
      out += {'\\', kLetters[found]};
    } else {
      const std::string digits = absl::StrCat(absl::Hex(byte, absl::kZeroPad4));
      absl::StrAppend(&out, "\\u", has_upper_hex ? absl::AsciiStrToUpper(digits) : digits);
    }
  }
  out += '"';
}

void append_json_members(std::string& out, const Value::List& members, const Type& type,
                         const JsonStyle& style) {
  out += type.kind == Kind::kArray ? '[' : '{';
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0) out += ',';
    if (type.kind == Kind::kArray) {
      style.member(out, members[i], type.element());
    } else if (type.kind == Kind::kMap) {
      style.key(out, members[i].list().at(0), type.key());
      style.member(out += ':', members[i].list().at(1), type.value());
    } else {
      style.name(out, type.fields.at(i).name);
      style.member(out += ':', members[i], type.fields[i].type);
    }
  }
  out += type.kind == Kind::kArray ? ']' : '}';
}

}  // namespace skep::query
