#include "query/handlers/mongo/document.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "query/engine/column.h"

namespace skep::query::mongo {

Document Document::parse(std::string json, std::string_view property) {
  if (!absl::StrContains(json, '"')) std::ranges::replace(json, '\'', '"');
  absl::StripAsciiWhitespace(&json);
  if (!json.starts_with('{') || !json.ends_with('}'))
    fail(ErrorKind::kInvalidInput, property, " is not a JSON object");
  const std::unique_ptr<bson_json_reader_t, decltype(&bson_json_reader_destroy)> reader(
      bson_json_data_reader_new(true, json.size()), bson_json_reader_destroy);
  bson_json_data_reader_ingest(reader.get(), reinterpret_cast<const std::uint8_t*>(json.data()),
                               json.size());
  Document document;
  bson_error_t error{};
  if (bson_json_reader_read(reader.get(), document.get(), &error) != 1)
    fail(ErrorKind::kInvalidInput, property, " is not valid JSON: ", &error.message[0]);
  if (bson_json_reader_read(reader.get(), Document().get(), &error) != 0)
    fail(ErrorKind::kInvalidInput, property, " has more text after its JSON object");
  return document;
}

std::string Document::json() const {
  const std::unique_ptr<char, decltype(&bson_free)> text(
      bson_as_relaxed_extended_json(get(), nullptr), bson_free);
  return text ? text.get() : "";
}

Document& Document::add(std::string_view key, const bson_value_t& value) {
  bson_append_value(get(), key.data(), static_cast<int>(key.size()), &value);
  return *this;
}

Document& Document::add(std::string_view key, const Document& value) {
  bson_append_document(get(), key.data(), static_cast<int>(key.size()), value.get());
  return *this;
}

bson_value_t text_value(std::string_view text) {
  // The driver takes a null pointer for a null value, and does not write through this one.
  char* const start = const_cast<char*>(text.empty() ? "" : text.data());
  return {.value_type = BSON_TYPE_UTF8,
          .value = {.v_utf8 = {start, static_cast<std::uint32_t>(text.size())}}};
}

bson_value_t long_value(std::int64_t number) {
  return {.value_type = BSON_TYPE_INT64, .value = {.v_int64 = number}};
}

bson_value_t double_value(double number) {
  return {.value_type = BSON_TYPE_DOUBLE, .value = {.v_double = number}};
}

bson_value_t bool_value(bool truth) {
  return {.value_type = BSON_TYPE_BOOL, .value = {.v_bool = truth}};
}

bson_value_t date_value(std::int64_t millis) {
  return {.value_type = BSON_TYPE_DATE_TIME, .value = {.v_datetime = millis}};
}

bson_value_t object_id_value(const std::string& text) {
  bson_value_t value{.value_type = BSON_TYPE_OID};
  bson_oid_init_from_string(&value.value.v_oid, text.c_str());
  return value;
}

bool is_object_id(std::string_view text) {
  return text.size() == 2 * sizeof(bson_oid_t) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

DocumentRun::DocumentRun(std::string bytes) : bytes_(std::move(bytes)) {
  std::uint32_t length = 0;
  for (size_t start = 0; start < bytes_.size(); start += BSON_UINT32_FROM_LE(length)) {
    starts_.push_back(start);
    std::memcpy(&length, &bytes_[start], sizeof length);
  }
}

void DocumentRun::add(const bson_t& document) {
  starts_.push_back(bytes_.size());
  bytes_.append(reinterpret_cast<const char*>(bson_get_data(&document)), document.len);
}

bool DocumentRun::is_full() const {
  constexpr size_t kEnoughBytes = size_t{8} << 20U;
  return size() == kBatchRows || bytes_.size() >= kEnoughBytes;
}

std::span<const std::uint8_t> DocumentRun::at(size_t index) const {
  const size_t end = index + 1 < size() ? starts_[index + 1] : bytes_.size();
  return {reinterpret_cast<const std::uint8_t*>(&bytes_[starts_[index]]), end - starts_[index]};
}

}  // namespace skep::query::mongo
