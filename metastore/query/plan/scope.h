#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/engine/engine.h"
#include "query/syntax/query.h"

namespace skep::query {

class TableRead;

/// A partition key whose values reach a column unchanged, so that a condition on the column may
/// choose partitions. For a table with a storage handler, any of its columns.
struct Origin {
  TableRead* read = nullptr;
  size_t key = 0;
  bool gains_nulls = false;  ///< An outer join lies between them.
};

/// Each has a name in DuckDB's SQL that no other column of its statement has, so DuckDB's rules for
/// finding names never come into play.
struct ScopeColumn {
  std::string qualifier;  ///< Its table's alias, if it has one.
  std::string name;
  Term term;
  std::vector<Origin> origins{};  // NOLINT(readability-redundant-member-init)

  enum class Reach : std::uint8_t {
    kAny,
    kByName,     ///< `*` leaves it out.
    kQualified,  ///< Only `alias.name` and `alias.*` find it, as on the right of USING.
  } reach = Reach::kAny;

  /// For a table's own column: the read that must fetch it if it is used.
  TableRead* read = nullptr;
  size_t index = 0;

  /// Whether it is a partition key that has not been selected by name. `hash(*)` leaves those out.
  bool is_unnamed_key = false;

  /// What it was selected as, if that is constant.
  std::optional<Term> constant{};  // NOLINT(readability-redundant-member-init)
};

/// Rows and their columns. `sql` can follow FROM.
struct Relation {
  /// The column that `name`, `alias.name` or `database.table.name` stands for. Null if there is
  /// none; throws if there are several.
  [[nodiscard]] const ScopeColumn* find(const ast::Expr& reference) const;
  [[nodiscard]] const ScopeColumn* find(const std::string& qualifier, const std::string& name,
                                        const Place& place) const;
  /// Those of `*` or `alias.*`. Throws if there are none.
  [[nodiscard]] std::vector<const ScopeColumn*> expand(const ast::Expr& star) const;

  /// For where dropping rows early would change those that are left, as before a LIMIT.
  void forget_origins();

  std::string sql;
  std::vector<ScopeColumn> columns;
  bool is_sorted = false;  ///< By a clause of its own, or of a query whose order it keeps.
};

}  // namespace skep::query
