#pragma once

#include <skep/hms/objects_types.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/parameters.h"
#include "query/context/context.h"

// Tables that are STORED BY a handler: their rows are in another system, not in files.
namespace skep::query {

/// What every row that matters meets. It is only a hint: the query tests the rows again, so a
/// handler may give more of them, but never fewer.
struct Predicate {
  enum class Test : std::uint8_t { kOneOf, kLess, kAtMost, kGreater, kAtLeast };

  size_t column = 0;
  Test test = Test::kOneOf;
  /// Of the column's own type, and not null. There is just one, except for `kOneOf`.
  std::vector<Value> values;
};

class RowSink {
 public:
  virtual ~RowSink() = default;

  /// There is a column for each of the table's, of its type.
  virtual void write(std::span<const Column> columns, size_t rows) = 0;
  /// Returns when the server has acknowledged every row.
  virtual void finish() = 0;
};

/// One table, for one statement. Errors name the server, and quote no password.
class Handler {
 public:
  virtual ~Handler() = default;

  /// Before the catalog is told of the table. It makes what a managed table needs.
  virtual void create() = 0;
  /// After `create`: adds to the table's parameters what `drop` will need to know.
  virtual void record(Parameters& /*parameters*/) const {}
  /// After the catalog has dropped the table. An external table's rows stay.
  virtual void drop() = 0;

  /// Whether `scan` has the server test it. EXPLAIN shows those that it does.
  [[nodiscard]] virtual bool uses(const Predicate& /*predicate*/) const { return true; }
  /// Its fields are the table's columns. It needs nothing of this object.
  virtual Source scan(const std::vector<Predicate>& predicates) = 0;
  /// For INSERT INTO, or INSERT OVERWRITE.
  virtual std::unique_ptr<RowSink> write(bool overwrites) = 0;
};

// These check the table's mapping against its columns, and reach no server.
std::unique_ptr<Handler> hbase_handler(Context& context, const hms::Table& table);
std::unique_ptr<Handler> mongo_handler(Context& context, const hms::Table& table);

/// False for a table that has no handler, or one that Skep lacks.
bool has_handler(const hms::Table& table);
/// Null unless `has_handler`.
std::unique_ptr<Handler> find_handler(Context& context, const hms::Table& table);

}  // namespace skep::query
