#include "query/handlers/hbase/encoder.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include <bit>

#include "base/error.h"
#include "query/value/bytes.h"
#include "query/value/print.h"

namespace skep::query::hbase {
namespace {

std::uint64_t bits_of(const Value& value, Kind kind) {
  if (kind == Kind::kBoolean) return value.boolean() ? 1 : 0;
  if (kind == Kind::kFloat) return std::bit_cast<std::uint32_t>(static_cast<float>(value.real()));
  if (kind == Kind::kDouble) return std::bit_cast<std::uint64_t>(value.real());
  return static_cast<std::uint64_t>(value.integer());
}

}  // namespace

std::string binary_bytes(const Value& value, Kind kind) {
  if (kind == Kind::kBinary) return value.text();
  std::string bytes;
  append_big_endian(bytes, bits_of(value, kind), binary_width(kind));
  return bytes;
}

struct Encoder::Text {
  std::string_view column;
  std::string bytes;
  std::string enclosing;  ///< The separators that would end the member that is being written.
};

Encoder::Encoder(const Mapping& mapping)
    : delimiters_(Layout{.columns = mapping.columns, .properties = mapping.properties}),
      escapes_line_breaks_(is_true(mapping.properties, "serialization.escape.crlf")) {}

std::string Encoder::bytes(const Value& value, const Encoding& encoding,
                           std::string_view column) const {
  if (encoding.is_binary) return binary_bytes(value, encoding.type.kind);
  Text text{.column = column};
  append(text, value, encoding.type, encoding.depth);
  return std::move(text.bytes);
}

void Encoder::append(Text& text, const Value& value, const Type& type, size_t depth) const {
  if (value.is_null()) return;
  if (type.is_primitive()) {
    append_primitive(text, value, type);
    return;
  }
  const Value::List& members = value.list();
  text.enclosing += delimiters_.separators[depth];
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0) text.bytes += delimiters_.separators[depth];
    if (type.kind == Kind::kMap) {
      append_entry(text, members[i].list(), type, depth + 1);
    } else {
      const Type& member = type.kind == Kind::kArray ? type.element() : type.fields[i].type;
      append(text, members[i], member, depth + 1);
    }
  }
  text.enclosing.pop_back();
}

void Encoder::append_entry(Text& text, const Value::List& entry, const Type& map,
                           size_t depth) const {
  text.enclosing += delimiters_.separators[depth];
  append(text, entry[0], map.key(), depth + 1);
  text.enclosing.pop_back();
  if (!entry[1].is_null()) text.bytes += delimiters_.separators[depth];
  append(text, entry[1], map.value(), depth + 1);
}

void Encoder::append_primitive(Text& text, const Value& value, const Type& type) const {
  const std::string plain =
      type.kind == Kind::kBinary ? absl::Base64Escape(value.text()) : printed(value, type);
  if (delimiters_.escape && type.is_text()) {
    append_escaped(text.bytes, plain, *delimiters_.escape);
    return;
  }
  if (const size_t clash = plain.find_first_of(text.enclosing); clash != std::string::npos) {
    fail(ErrorKind::kInvalidInput, "A member of the column ", text.column, " holds '",
         absl::CEscape(plain.substr(clash, 1)), "', which separates its members in HBase, so it ",
         "would not be read back as it is. Set escape.delim, or another delimiter");
  }
  text.bytes += plain;
}

void Encoder::append_escaped(std::string& out, std::string_view plain, char escape) const {
  for (const char c : plain) {
    if (escapes_line_breaks_ && (c == '\n' || c == '\r')) {
      out += {escape, c == '\n' ? 'n' : 'r'};
    } else if (c == escape || absl::StrContains(delimiters_.separators, c)) {
      out += {escape, c};
    } else {
      out += c;
    }
  }
}

}  // namespace skep::query::hbase
