#pragma once

#include <absl/functional/any_invocable.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "sql/dialect.h"
#include "sql/text.h"

namespace skep::sql {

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

using RowVisitor = std::function<void(const Cursor&)>;

/// How far one session has seen the database. Two are equal only if nobody else has logged a change
/// between them.
struct Version {
  bool operator==(const Version&) const = default;

  std::int64_t session = 0;
  std::int64_t change = 0;
};

/// Call it once, before the transaction that it was asked for in ends.
using PendingVersion = absl::AnyInvocable<Version()>;

/// Positive, and one that this process has not had before.
std::int64_t new_session_number();

/// See `Connection::begin_glance`.
struct GlanceIsOver {};

/// One connection to a database, used by one thread at a time.
///
/// Failures throw `Error`: `kUnreachable` if trying again later may work, and from `commit` also
/// `kOutcomeUnknown`. A server sends all the rows of a query at once, so use `scan` where there may
/// be many, and `query_each` instead of a query for each of many keys.
class Connection {
 public:
  virtual ~Connection() = default;

  /// Each `?` in the text takes one argument. The rows must be destroyed before a commit.
  /// A query may wait until a row is asked for, so those started before then share a round trip.
  template <Text kText, class... Args>
  [[nodiscard]] Rows query(const Args&... args) {
    return start(kText.characters.data(), bind<kText>(args...));
  }

  /// In a transaction, the statement may wait to travel with a later one, which then throws its
  /// failure.
  template <Text kText, class... Args>
  void execute(const Args&... args) {
    submit(kText.characters.data(), bind<kText>(args...));
  }

  /// Whether the query has any row.
  template <Text kText, class... Args>
  bool exists(const Args&... args) {
    return query<kText + Text(" LIMIT 1")>(args...)->next();
  }

  /// Visits rows a page at a time, until `visit` returns false. The text must end in the like of
  /// `key >= ? ORDER BY key`, where `key` is unique and is the first column; `first` is that value.
  template <Text kText, std::int64_t kFirstPage = 16, class Key, class... Args>
  void scan(Key first, const std::function<bool(const Cursor&)>& visit, const Args&... args) {
    constexpr std::int64_t kLargestPage = 1024;
    for (std::int64_t size = kFirstPage;; size = std::min(size * 8, kLargestPage)) {
      const Key from = first;
      const Rows rows = query<kText + Text(" LIMIT ?")>(args..., from, size);
      for (std::int64_t count = 1; count < size; ++count) {
        if (!rows->next() || !visit(*rows)) return;
      }
      if (!rows->next()) return;
      if constexpr (std::is_integral_v<Key>) {
        first = rows->integer(0);
      } else {
        first = rows->string(0);
      }
    }
  }

  /// Visits the rows of `kHead IN (keys) kTail`, asking for many keys at a time.
  template <Text kHead, Text kTail = "", class Key, class... Args>
  void query_each(std::span<const Key> keys, const RowVisitor& visit, const Args&... args) {
    const auto run = [&](const char* text, std::span<const Value> values) {
      for (const Rows rows = start(text, values); rows->next();) visit(*rows);
    };
    in_chunks<kHead, kTail>(keys, run, args...);
  }

  template <Text kHead, class Key, class... Args>
  void execute_each(std::span<const Key> keys, const Args&... args) {
    in_chunks<kHead, "">(keys, std::bind_front(&Connection::submit, this), args...);
  }

  /// Lets a chain of look-ups in a transaction share a round trip. A server runs `look_ups` as if
  /// no query had rows, and keeps the real answers for the same queries until a table that they
  /// read is written. So it must change nothing and not fail for lack of a row. SQLite does not run
  /// it.
  virtual void foresee(absl::FunctionRef<void()> look_ups) = 0;

  /// Foresees a search that usually finds nothing, and then returns what it does find.
  auto at_once(const auto& search) {
    foresee([&] { std::ignore = search(); });
    return search();
  }

  /// Does `work` on each item, with the `look_ups` of a few dozen foreseen at a time.
  void for_each_foreseen(const auto& items, const auto& look_ups, const auto& work) {
    constexpr size_t kAtATime = 64;
    for (std::span left(items); !left.empty();) {
      const auto some = left.first(std::min(kAtATime, left.size()));
      left = left.subspan(some.size());
      foresee([&] { std::ranges::for_each(some, look_ups); });
      std::ranges::for_each(some, work);
    }
  }

  [[nodiscard]] Rows query(const Generated& statement) { return start(statement.text(), {}); }
  void execute(const Generated& statement, std::span<const Value> values) {
    submit(statement.text(), values);
  }

  /// Visits any number of rows as they arrive. `visit` must not use this connection.
  virtual void stream(const Generated& query, const RowVisitor& visit) = 0;

  /// Starts a transaction that sees one snapshot and holds up no writer.
  virtual void begin_read() = 0;
  /// The same, but a server may end it in the round trip of the first row. A query that is started
  /// after that throws `GlanceIsOver`.
  virtual void begin_glance() = 0;
  /// Starts a transaction. After `lock_and_query` of `skep_state`, its statements run as the only
  /// writer's, and see all that was committed before.
  virtual void begin_write() = 0;
  template <Text kText>
  [[nodiscard]] Rows lock_and_query() {
    return locks_rows() ? query<kText + Text(" FOR UPDATE")>() : query<kText>();
  }
  /// What was written is on disk when this returns.
  virtual void commit() = 0;
  /// Does nothing if no transaction is open, as after some failures.
  virtual void rollback() = 0;

  [[nodiscard]] virtual const Dialect& dialect() const = 0;
  /// Starts a transaction, and waits until nobody else is changing the schema. They may have to
  /// wait until this connection is destroyed.
  virtual void begin_schema_change() = 0;
  /// Runs one of `Dialect::statements`. Where those cannot be rolled back, one that has been run
  /// before is no error.
  virtual void change_schema(const std::string& statement) = 0;

  /// In a transaction, that of its snapshot. Like a query, it may share a round trip.
  [[nodiscard]] virtual PendingVersion ask_for_version() = 0;
  /// Changes whenever it has had to connect again, perhaps to a database that was restored.
  [[nodiscard]] virtual std::int64_t session() const = 0;

 protected:
  /// `text` lives as long as the program, so its address identifies the statement.
  virtual Rows start(const char* text, std::span<const Value> values) = 0;
  virtual void submit(const char* text, std::span<const Value> values) = 0;
  [[nodiscard]] virtual bool locks_rows() const = 0;

 private:
  template <Text kText, class... Args>
  static std::array<Value, sizeof...(Args)> bind(const Args&... args) {
    static_assert(std::ranges::count(kText.characters, '?') == sizeof...(Args));
    return {to_value(args)...};
  }

  /// Lists have one of four lengths, filled up with NULL, so that few statements are prepared.
  template <Text kHead, Text kTail, class Key, class... Args>
  static void in_chunks(std::span<const Key> keys, const auto& run, const Args&... args) {
    const auto take = [&]<size_t kCount>() {
      static constexpr auto kText =
          kHead + Text(" IN (") + placeholders<kCount>() + Text(")") + kTail;
      std::array<Value, sizeof...(Args) + kCount> values = {to_value(args)...};
      const size_t count = std::min(kCount, keys.size());
      for (size_t i = 0; i < count; ++i) values[sizeof...(Args) + i] = to_value(keys[i]);
      keys = keys.subspan(count);
      run(kText.characters.data(), values);
    };
    while (keys.size() > 16) take.template operator()<128>();
    if (keys.size() > 2) take.template operator()<16>();
    if (keys.size() == 2) take.template operator()<2>();
    if (keys.size() == 1) take.template operator()<1>();
  }
};

}  // namespace skep::sql
