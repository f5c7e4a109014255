#pragma once

#include <bson/bson.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skep::query::mongo {

/// A `bson_value_t` for templates, which cannot take the attribute of the driver's own name.
using Scalar = _bson_value_t;

/// The `bsontype` of a struct that stands for an ObjectId.
inline constexpr std::int64_t kObjectIdTag = 8;

/// A BSON document, for filters, options and commands.
class Document {
 public:
  Document() : bson_(bson_new(), bson_destroy) {}
  explicit Document(const bson_t& other) : bson_(bson_copy(&other), bson_destroy) {}
  Document(const Document& other) : Document(*other.get()) {}
  Document(Document&&) = default;
  Document& operator=(const Document& other) { return *this = Document(other); }
  Document& operator=(Document&&) = default;
  ~Document() = default;

  template <class T>
  Document(std::string_view key, const T& value) : Document() {
    add(key, value);
  }

  /// Of MongoDB's extended JSON, or the same with single quotes. Its errors name `property`.
  static Document parse(std::string json, std::string_view property);

  [[nodiscard]] bson_t* get() const { return bson_.get(); }
  [[nodiscard]] bool is_empty() const { return bson_empty(get()); }
  [[nodiscard]] std::string json() const;

  Document& add(std::string_view key, const bson_value_t& value);
  Document& add(std::string_view key, const Document& value);

  template <class T>
  Document& add(std::string_view key, const std::vector<T>& elements) {
    Document array;
    for (size_t i = 0; i < elements.size(); ++i) array.add(std::to_string(i), elements[i]);
    bson_append_array(get(), key.data(), static_cast<int>(key.size()), array.get());
    return *this;
  }

 private:
  std::unique_ptr<_bson_t, void (*)(_bson_t*)> bson_;
};

/// It points into `text`.
bson_value_t text_value(std::string_view text);
bson_value_t long_value(std::int64_t number);
bson_value_t double_value(double number);
bson_value_t bool_value(bool truth);
bson_value_t date_value(std::int64_t millis);
/// Of text that `is_object_id`.
bson_value_t object_id_value(const std::string& text);

/// Whether it is how an ObjectId prints: 24 hexadecimal digits in lower case.
bool is_object_id(std::string_view text);

/// Documents one after another, as on the wire.
class DocumentRun {
 public:
  DocumentRun() = default;
  /// Of another's `bytes`.
  explicit DocumentRun(std::string bytes);

  void add(const bson_t& document);
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  /// It has a batch of rows, or enough bytes.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] size_t size() const { return starts_.size(); }
  [[nodiscard]] std::span<const std::uint8_t> at(size_t index) const;

 private:
  std::string bytes_;
  std::vector<size_t> starts_;
};

}  // namespace skep::query::mongo
