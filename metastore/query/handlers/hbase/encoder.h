#pragma once

#include <string>

#include "query/formats/text/delimited.h"
#include "query/handlers/hbase/mapping.h"

namespace skep::query::hbase {

/// The bytes of a value whose type can be stored in binary.
std::string binary_bytes(const Value& value, Kind kind);

/// Writes keys, qualifiers and cells. Hive's text differs here from that of its files: a null
/// member is empty, and a line break is like any other byte.
class Encoder {
 public:
  explicit Encoder(const Mapping& mapping);

  /// Of a value that is not null. Throws, naming `column`, if a member holds its own separator.
  [[nodiscard]] std::string bytes(const Value& value, const Encoding& encoding,
                                  std::string_view column) const;

 private:
  struct Text;

  void append(Text& text, const Value& value, const Type& type, size_t depth) const;
  void append_entry(Text& text, const Value::List& entry, const Type& map, size_t depth) const;
  void append_primitive(Text& text, const Value& value, const Type& type) const;
  void append_escaped(std::string& out, std::string_view plain, char escape) const;

  Delimiters delimiters_;
  bool escapes_line_breaks_;
};

}  // namespace skep::query::hbase
