#include "query/value/print.h"

#include <absl/strings/str_cat.h>

#include "query/value/calendar.h"
#include "query/value/convert.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

void append_quoted(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out += '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && c != '"' && c != '\\') {
      out += c;
    } else if (const size_t found = kEscaped.find(c); found != std::string_view::npos) {
      out += '\\';
      out += kLetters[found];
    } else {
      absl::StrAppend(&out, "\\u", absl::Hex(byte, absl::kZeroPad4));
    }
  }
  out += '"';
}

void append_member(std::string& out, const Value& value, const Type& type) {
  if (value.is_null()) {
    out += "null";
  } else if (type.kind == Kind::kDecimal) {
    append_trimmed_decimal(out, value.wide(), type.scale);
  } else if (type.is_text() || type.kind == Kind::kDate || type.kind == Kind::kTimestamp) {
    append_quoted(out, printed(value, type));
  } else {
    append_printed(out, value, type);
  }
}

void append_nested(std::string& out, const Value::List& members, const Type& type) {
  out += type.kind == Kind::kArray ? '[' : '{';
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0) out += ',';
    if (type.kind == Kind::kArray) {
      append_member(out, members[i], type.element());
    } else if (type.kind == Kind::kMap) {
      append_member(out, members[i].list().at(0), type.key());
      out += ':';
      append_member(out, members[i].list().at(1), type.value());
    } else {
      absl::StrAppend(&out, "\"", type.fields.at(i).name, "\":");
      append_member(out, members[i], type.fields[i].type);
    }
  }
  out += type.kind == Kind::kArray ? ']' : '}';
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
      append_nested(out, value.list(), type);
      break;
  }
}

std::string printed(const Value& value, const Type& type) {
  std::string out;
  append_printed(out, value, type);
  return out;
}

}  // namespace skep::query
