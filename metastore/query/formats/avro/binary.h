#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/formats/avro/schema.h"

// Avro's binary encoding of values.
namespace skep::query::avro {

inline constexpr size_t kMaxLongBytes = 10;

void append_long(std::string& out, std::int64_t number);
void append_bytes(std::string& out, std::string_view bytes);

template <class T>
void append_raw(std::string& out, T number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Chooses a union's null, or its first other branch. Throws if it has none.
const Schema& append_branch(std::string& out, const Schema& choice, bool is_null);

/// Dates and times are counted as Hive counts them by default: in the hybrid calendar, and as
/// instants in `zone`.
void append_value(std::string& out, const Value& value, const Type& type, const Schema& schema,
                  const TimeZone& zone);

/// Reads from the start of some bytes. Throws at their end.
class Cursor {
 public:
  Cursor() = default;
  explicit Cursor(std::string_view bytes);

  [[nodiscard]] size_t left() const { return rest_.size(); }

  std::int64_t take_long();
  std::string_view take(size_t size);
  std::string_view take_bytes() { return take(static_cast<size_t>(take_long())); }
  /// Of an enum's symbol or a union's branch.
  size_t take_index(size_t count);
  /// The number of items in the next block of an array or a map.
  size_t take_count();

  template <class T>
  T take_raw() {
    T number{};
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

 private:
  std::string_view rest_;
  size_t items_left_ = 0;  ///< A null takes no bytes, so counts need a bound of their own.
};

/// How a file's writer counted dates and times.
struct Clock {
  TimeZone zone;
  bool is_hybrid = false;
};

/// Reads what was written in one schema as a Hive type, by Avro's rules of resolution.
class Decoder {
 public:
  /// `declared` is the table's schema for that type, if it has one. With no `type`, the value is
  /// skipped. All must outlive this.
  Decoder(const Schema& written, const Type* type, const Schema* declared, const Clock& clock);

  /// Of the rows of a file: gives a list with a value for each column, null unless it is wanted.
  Decoder(const Schema& written, const Type& row, const Schema* declared, const Clock& clock,
          const std::vector<size_t>& wanted);

  [[nodiscard]] Value read(Cursor& in) const;

 private:
  void match_fields(const std::vector<size_t>& wanted);
  [[nodiscard]] Value default_of(size_t field) const;

  [[nodiscard]] Value read_items(Cursor& in) const;
  [[nodiscard]] Value read_record(Cursor& in) const;
  [[nodiscard]] Value from_integer(std::int64_t number) const;
  [[nodiscard]] Value from_bytes(std::string_view bytes) const;
  [[nodiscard]] Int128 timestamp_of(std::int64_t ticks) const;
  [[noreturn]] void mismatch() const;

  const Schema* written_;
  const Type* type_;
  const Schema* declared_;
  const Clock* clock_;
  std::vector<Decoder> members_;  ///< One for each of `written_`.
  std::vector<size_t> places_;    ///< Where in the struct each field of a record goes.
  Value::List defaults_;
};

}  // namespace skep::query::avro
