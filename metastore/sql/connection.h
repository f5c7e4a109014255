#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace skep::sql {

/// SQL that is fixed at compile time, so that a user's text can only ever be a bound value.
template <size_t kSize>
struct Text {
  consteval Text() = default;
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays): made from literals
  consteval Text(const char (&literal)[kSize]) { std::ranges::copy(literal, characters.begin()); }

  template <size_t kMore>
  consteval Text<kSize + kMore - 1> operator+(const Text<kMore>& more) const {
    Text<kSize + kMore - 1> joined;
    std::ranges::copy(characters, joined.characters.begin());
    std::ranges::copy(more.characters, joined.characters.begin() + kSize - 1);
    return joined;
  }

  std::array<char, kSize> characters{};
};

/// A bound value. Text is not copied: it must outlive the statement's `Rows`.
using Value = std::variant<std::nullptr_t, std::int64_t, std::string_view>;

inline Value to_value(std::int64_t number) { return number; }
inline Value to_value(std::string_view text) { return text; }
template <class Enum>
  requires std::is_enum_v<Enum>
Value to_value(Enum code) {
  return static_cast<std::int64_t>(code);
}
template <class Item>
Value to_value(const std::optional<Item>& item) {
  return item ? to_value(*item) : Value(nullptr);
}

/// A prepared statement that is running. Text that it returns is valid until the next `next`.
class Cursor {
 public:
  virtual ~Cursor() = default;

  virtual bool next() = 0;
  [[nodiscard]] virtual bool is_null(int column) const = 0;
  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;
  /// Empty for NULL.
  [[nodiscard]] virtual std::string_view text(int column) const = 0;
  /// Ends the run, and gives the statement back to its connection.
  virtual void finish() noexcept = 0;

  [[nodiscard]] std::string string(int column) const { return std::string(text(column)); }
  [[nodiscard]] std::optional<std::int64_t> optional_integer(int column) const {
    return is_null(column) ? std::nullopt : std::optional(integer(column));
  }
  [[nodiscard]] std::optional<std::string> optional_string(int column) const {
    return is_null(column) ? std::nullopt : std::optional(string(column));
  }
};

struct FinishCursor {
  void operator()(Cursor* cursor) const noexcept { cursor->finish(); }
};
using Rows = std::unique_ptr<Cursor, FinishCursor>;

/// The first column of every row.
inline std::vector<std::int64_t> integers(const Rows& rows) {
  std::vector<std::int64_t> column;
  while (rows->next()) column.push_back(rows->integer(0));
  return column;
}

inline std::vector<std::string> strings(const Rows& rows) {
  std::vector<std::string> column;
  while (rows->next()) column.emplace_back(rows->text(0));
  return column;
}

/// One connection to a database, used by one thread at a time. Failures throw `Error`.
class Connection {
 public:
  virtual ~Connection() = default;

  /// Each `?` in the text takes one argument. The rows must be destroyed before a commit.
  template <Text kText, class... Args>
  Rows query(const Args&... args) {
    static_assert(std::ranges::count(kText.characters, '?') == sizeof...(Args));
    const std::array<Value, sizeof...(Args)> values = {to_value(args)...};
    return start(kText.characters.data(), values);
  }

  template <Text kText, class... Args>
  void execute(const Args&... args) {
    query<kText>(args...)->next();
  }

  /// Whether the query has any row.
  template <Text kText, class... Args>
  bool exists(const Args&... args) {
    return query<kText>(args...)->next();
  }

  /// Starts a transaction that sees one snapshot and holds up no writer.
  virtual void begin_read() = 0;
  /// Starts a transaction, and waits until it is the only writer.
  virtual void begin_write() = 0;
  /// What was written is on disk when this returns.
  virtual void commit() = 0;
  /// Does nothing if no transaction is open, as after some failures.
  virtual void rollback() = 0;

  /// Runs statements of the schema, with the type names that migrations use filled in.
  virtual void run_script(std::string_view script) = 0;
  virtual bool has_table(std::string_view name) = 0;
  virtual bool is_empty() = 0;

  /// False only if nobody else has committed since the last call. It may be true needlessly.
  virtual bool may_have_changed() = 0;

 protected:
  /// `text` lives as long as the program, so its address identifies the statement.
  virtual Rows start(const char* text, std::span<const Value> values) = 0;
};

}  // namespace skep::sql
