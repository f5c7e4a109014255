#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "query/formats/text/line_format.h"
#include "query/handlers/hbase/mapping.h"

namespace skep::query::hbase {

/// Reads keys, qualifiers or cells. Bytes that are not a value of the type give null.
class Decoder {
 public:
  /// Throws if the type is nested too deeply for the separators.
  Decoder(Encoding encoding, const Parameters& properties);

  void read(std::string_view bytes, Column& column, size_t row);
  Value read(std::string_view bytes);

 private:
  void parse(std::string_view bytes, Column& column, size_t row);

  Encoding encoding_;
  /// Of a line of text that is just such a value. It stays in place, for the parser and the batch.
  std::unique_ptr<Layout> line_;
  std::unique_ptr<LineParser> parser_;
  std::string null_;
  Batch scratch_;
  size_t scratch_bytes_ = 0;
};

}  // namespace skep::query::hbase
