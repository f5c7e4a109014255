#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/syntax/place.h"
#include "query/value/type.h"
#include "query/value/value.h"

// The syntax tree of a query. Names are in lower case, without their backquotes.
namespace skep::query::ast {

struct Query;
struct Window;

struct Expr {
  enum class Form : std::uint8_t {
    kLiteral,   ///< `type` and `value`. Dates, timestamps and intervals are literals too.
    kName,      ///< `name`
    kField,     ///< `arguments[0].name`, whether that is a table's column or a struct's field.
    kStar,      ///< `*`, or `name.*`. It is also the argument of `count(*)`.
    kCall,      ///< `name(arguments)`; see below.
    kCast,      ///< Of `arguments[0]` to `type`. `int(x)` and the like are casts too.
    kSubquery,  ///< `(query)`
    kExists,    ///< `EXISTS (query)`
    kIn,        ///< `arguments[0] IN (query)`
  };

  // Operators are calls, under Hive's names for them:
  //   + - * / % div & | ^ ~ positive negative concat = <> < <= > >= <=> not like rlike index
  //   isnull isnotnull istrue isnottrue isfalse isnotfalse
  //   and(a, b, ...)   or(a, b, ...)   in(x, a, ...)   between(x, low, high)
  //   likeany(x, a, ...)   likeall(x, a, ...)   struct(a, b, ...) for (a, b, ...)
  //   when(condition, result, ..., [else])   case(x, value, result, ..., [else])
  //   year(x) and so on for EXTRACT, floor_day(x) and so on for FLOOR(x TO DAY)
  //   internal_interval('day', x) for INTERVAL (x) DAY; the units are as in floor_
  // `x NOT IN`, `NOT LIKE`, `NOT BETWEEN` and `IS DISTINCT FROM` are `not` of the plain form.

  Form form = Form::kLiteral;
  Place place;
  std::string name;
  std::vector<Expr> arguments;
  Type type;
  Value value;
  bool is_quoted = false;    ///< A name that was in backquotes.
  bool is_distinct = false;  ///< `count(DISTINCT x)`
  std::shared_ptr<const Window> window;
  std::shared_ptr<const Query> query;
};

struct SortKey {
  Expr expr;
  bool is_descending = false;
  bool nulls_first = true;  ///< Unless it is said, the opposite of `is_descending`.
};

struct Bound {
  enum class Side : std::uint8_t { kPreceding, kCurrentRow, kFollowing };

  Side side = Side::kCurrentRow;
  std::optional<std::int64_t> distance;  ///< None for UNBOUNDED.
};

struct Frame {
  bool is_range = false;
  Bound start;
  Bound end;
};

/// DISTRIBUTE BY, SORT BY and CLUSTER BY in a window are read as PARTITION BY and ORDER BY.
struct Window {
  std::string base;  ///< The named window that it refers to or extends.
  std::vector<Expr> partition_by;
  std::vector<SortKey> order_by;
  std::optional<Frame> frame;
};

struct NamedWindow {
  std::string name;
  Window window;
};

struct TableName {
  std::string database;  ///< Empty for the current one.
  std::string table;
  Place place;
};

/// `TABLESAMPLE (n ROWS)`, or `TABLESAMPLE (BUCKET bucket OUT OF buckets [ON keys])`.
struct Sample {
  std::optional<std::int64_t> rows;
  std::int64_t bucket = 0;
  std::int64_t buckets = 0;
  std::vector<Expr> keys;
};

enum class JoinKind : std::uint8_t { kInner, kLeft, kRight, kFull, kSemi };

/// What follows FROM. A comma and CROSS JOIN are inner joins. Joins nest to the left.
struct From {
  enum class Form : std::uint8_t {
    kTable,     ///< `table`, `sample`
    kSubquery,  ///< `query`, and `columns` for `TABLE(VALUES ...) AS alias(columns)`
    kJoin,      ///< `inputs[0]`, `inputs[1]`, `join`, and `expr` for ON or `columns` for USING
    kLateral,   ///< `inputs[0] LATERAL VIEW [OUTER] expr alias AS columns`
  };

  Form form = Form::kTable;
  Place place;
  std::string alias;
  TableName table;
  std::optional<Sample> sample;
  std::shared_ptr<const Query> query;
  std::vector<From> inputs;
  JoinKind join = JoinKind::kInner;
  std::optional<Expr> expr;
  std::vector<std::string> columns;
  bool is_outer = false;
};

struct SelectItem {
  Expr expr;
  std::vector<std::string> aliases;  ///< Several for `explode(m) AS (k, v)`.
};

struct Select {
  Place place;
  bool is_distinct = false;
  std::vector<SelectItem> items;
  std::shared_ptr<const From> from;  ///< Null if there is none.
  std::optional<Expr> where;
  std::vector<Expr> group_by;  ///< With GROUPING SETS, only the list before those words.
  enum class Grouping : std::uint8_t { kPlain, kRollup, kCube, kSets } grouping = Grouping::kPlain;
  std::vector<std::vector<Expr>> grouping_sets;
  std::optional<Expr> having;
  std::vector<NamedWindow> windows;
};

struct NamedQuery {
  std::string name;
  std::shared_ptr<const Query> query;
};

struct Query {
  enum class Form : std::uint8_t {
    kSelect,  ///< `select`
    kValues,  ///< `rows`
    kNested,  ///< `(inputs[0])`, with clauses of its own
    kUnion,   ///< These three have two or more `inputs`, and `keeps_duplicates` for ALL.
    kIntersect,
    kExcept,
  };

  Form form = Form::kSelect;
  Place place;
  std::vector<NamedQuery> with;
  Select select;
  std::vector<std::vector<Expr>> rows;
  std::vector<Query> inputs;
  bool keeps_duplicates = false;

  /// CLUSTER BY fills both `distribute_by` and `sort_by`.
  std::vector<SortKey> order_by;
  std::vector<Expr> distribute_by;
  std::vector<SortKey> sort_by;
  std::optional<std::int64_t> limit;
  std::int64_t offset = 0;
};

}  // namespace skep::query::ast
