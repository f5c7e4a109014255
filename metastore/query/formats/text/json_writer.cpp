
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "query/formats/text/json.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

void append_string(std::string& out, std::string_view text) {
  if (!is_utf8(text)) fail(ErrorKind::kInvalidInput, "JSON cannot hold bytes that are not UTF-8");
  append_json_string(out, text);
}

void append_quoted(std::string& out, const Value& value, const Type& type) {
  if (value.is_null() || !type.is_primitive())
    fail(ErrorKind::kInvalidInput, "A key in JSON cannot be NULL or nested");
  append_string(out, type.kind == Kind::kBinary ? value.text() : printed(value, type));
}

void append_value(std::string& out, const Value& value, const Type& type) {
  if (value.is_null()) {
    out += "null";
  } else if (type.is_floating() && !std::isfinite(value.real())) {
    fail(ErrorKind::kInvalidInput, "JSON cannot hold ", printed(value, type));
  } else if (type.is_number() || type.kind == Kind::kBoolean) {
    append_printed(out, value, type);
  } else if (type.is_primitive()) {
    append_quoted(out, value, type);
  } else {
    append_json_members(out, value.list(), type, {append_string, append_quoted, append_value});
  }
}

class JsonPrinter final : public LinePrinter {
 public:
  explicit JsonPrinter(const Layout& layout) : columns_(layout.columns) {}

  void append(std::string& out, std::span<const Column> columns, size_t row) override {
    out += '{';
    for (size_t i = 0; i < columns.size(); ++i) {
      if (i > 0) out += ',';
      append_string(out, columns_[i].name);
      try {
        append_value(out += ':', columns[i].value(row), columns_[i].type);
      } catch (const Error& error) {
        fail(error.kind(), "Cannot write the column ", columns_[i].name, ". ", error.what());
      }
    }
    out += '}';
  }

  void append_header(std::string& /*out*/) override {}

 private:
  const std::vector<Field>& columns_;
};

}  // namespace

std::unique_ptr<LinePrinter> json_printer(const Layout& layout) {
  return std::make_unique<JsonPrinter>(layout);
}

}  // namespace skep::query
