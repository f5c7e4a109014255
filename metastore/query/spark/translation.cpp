#include "query/spark/translation.h"

#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "query/context/partitions.h"
#include "query/plan/planner.h"
#include "query/plan/range_frame.h"
#include "query/spark/spelling.h"
#include "query/syntax/parser.h"

namespace skep::query::spark {
namespace {

using ast::Expr;
using ast::From;
using ast::Query;
using Texts = std::vector<std::string>;

constexpr size_t kMostNested = 200;
constexpr size_t kMostExpansions = 10'000;

/// The text that Hive casts to an integer. Spark also takes tabs and line breaks, and a point
/// alone.
constexpr std::string_view kNumeral = R"(\A *[+-]?(\d+(\.\d*)?|\.\d+) *\z)";

struct Spelling {
  std::string_view name;
  std::string_view text;
};

/// `$0` and so on are the arguments.
constexpr auto kPatterns = std::to_array<Spelling>({
    {"not", "(NOT $0)"},
    {"negative", "(- $0)"},
    {"positive", "(+ $0)"},
    {"~", "(~ $0)"},
    {"isnull", "($0 IS NULL)"},
    {"isnotnull", "($0 IS NOT NULL)"},
    {"istrue", "($0 IS TRUE)"},
    {"isnottrue", "($0 IS NOT TRUE)"},
    {"isfalse", "($0 IS FALSE)"},
    {"isnotfalse", "($0 IS NOT FALSE)"},
    {"index", "$0[$1]"},
    {"between", "($0 BETWEEN $1 AND $2)"},
    // In Hive, a null map has no members.
    {"map_keys", "coalesce(map_keys($0), array())"},
    {"map_values", "coalesce(map_values($0), array())"},
});

/// These go between their arguments.
constexpr auto kInfixes = std::to_array<std::string_view>(
    {"and", "or", "=", "==", "<>", "!=",  "<", "<=", ">", ">=",   "<=>",
     "+",   "-",  "*", "/",  "%",  "div", "&", "|",  "^", "like", "rlike"});

/// These go between the first argument and a list of the rest.
constexpr auto kLists =
    std::to_array<Spelling>({{"in", "IN"}, {"likeany", "LIKE ANY"}, {"likeall", "LIKE ALL"}});

/// Spark takes the short names for those of a sample.
constexpr auto kRenamed = std::to_array<Spelling>(
    {{"variance", "var_pop"}, {"std", "stddev_pop"}, {"stddev", "stddev_pop"}});

/// Spark would give its own time and user.
constexpr auto kOfTheSession = std::to_array<std::string_view>(
    {"current_date", "current_timestamp", "current_database", "current_user", "logged_in_user"});

std::string_view find_spelling(std::span<const Spelling> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Spelling::name);
  return found == table.end() ? "" : found->text;
}

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string commas(std::span<const std::string> parts) { return absl::StrJoin(parts, ", "); }

template <class Items, class Spell>
Texts each(const Items& items, const Spell& spell) {
  Texts texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(spell(item));
  return texts;
}

std::string names(const Texts& given) { return commas(each(given, spell_name)); }

/// Empty if there are no parts.
std::string clause(std::string_view words, const Texts& parts) {
  return parts.empty() ? "" : absl::StrCat(" ", words, " ", commas(parts));
}

std::string cast_to(const Type& type, std::string_view operand) {
  return absl::StrCat("CAST(", operand, " AS ", type.name(), ")");
}

std::string case_of(std::string text, std::span<const std::string> in) {
  for (; in.size() >= 2; in = in.subspan(2))
    absl::StrAppend(&text, " WHEN ", in[0], " THEN ", in[1]);
  return absl::StrCat("(", text, in.empty() ? "" : " ELSE " + in[0], " END)");
}

/// Empty if it is called as a function.
std::string operation(const std::string& name, Texts in) {
  if (in.empty()) return "";
  const auto rest = std::span<const std::string>(in).subspan(1);
  if (name == "when") return case_of("CASE", in);
  if (name == "case") return case_of("CASE " + in[0], rest);
  if (is_among(kInfixes, name)) return "(" + absl::StrJoin(in, " " + name + " ") + ")";
  if (const std::string_view words = find_spelling(kLists, name); !words.empty())
    return absl::StrCat("(", in[0], " ", words, " (", commas(rest), "))");
  in.resize(3);
  return absl::Substitute(find_spelling(kPatterns, name), in[0], in[1], in[2]);
}

bool may_generate(const Expr& expr) {
  if (expr.form != Expr::Form::kCall) return false;
  const Function* function = find_function(expr.name);
  return function == nullptr || function->role == Function::Role::kGenerator;
}

bool may_mention(const Expr& expr, const std::string& name) {
  return expr.window || expr.query || lower_case(expr.name) == name ||
         std::ranges::any_of(expr.arguments,
                             [&](const Expr& part) { return may_mention(part, name); });
}

/// Whether Hive may name an item after the column that it casts, where Spark is given `_c0`, and
/// a sort or an outer query may use that name.
bool may_use_name_of_cast(const Query& whole, bool is_nested) {
  const ast::Select& select = whole.select;
  if (!select.from || select.from->form != From::Form::kTable) return false;
  return std::ranges::any_of(select.items, [&](const ast::SelectItem& item) {
    if (!item.aliases.empty() || item.expr.form != Expr::Form::kCast) return false;
    const Expr& operand = item.expr.arguments.front();
    if (operand.form != Expr::Form::kName && operand.form != Expr::Form::kField) return false;
    const auto uses_it = [name = lower_case(operand.name)](const ast::SortKey& key) {
      return may_mention(key.expr, name);
    };
    return is_nested || std::ranges::any_of(whole.order_by, uses_it) ||
           std::ranges::any_of(whole.sort_by, uses_it);
  });
}

class Translator {
 public:
  Translator(Context& context, Survey& survey)
      : context_(context), survey_(survey), around_{.database = context.catalog.database()} {}

  std::string query(const Query& whole) {
    const Named named{whole.with, around_.named};
    const Named* outer = std::exchange(around_.named, &named);
    std::string text = body(whole);
    if (may_use_name_of_cast(whole, /*is_nested=*/outer != nullptr))
      survey_.doubt_about("a cast with no alias");
    // Skep is one reducer, so its SORT BY is ORDER BY, though never by position.
    std::vector<ast::SortKey> sorted = whole.sort_by;
    std::erase_if(sorted, [](const auto& key) { return key.expr.form == Expr::Form::kLiteral; });
    text += order(whole.order_by.empty() ? sorted : whole.order_by);
    if (whole.limit) absl::StrAppend(&text, " LIMIT ", *whole.limit);
    if (whole.offset > 0) absl::StrAppend(&text, " OFFSET ", whole.offset);
    around_.named = outer;
    return text;
  }

 private:
  std::string nested(const Query& inner) { return "(" + query(inner) + ")"; }

  std::string body(const Query& whole) {
    if (whole.form == Query::Form::kSelect) return select(whole.select);
    if (whole.form == Query::Form::kValues) {
      survey_.doubt_about("VALUES");
      return clause("VALUES", rows(whole.rows));
    }
    const std::string_view word = whole.form == Query::Form::kUnion       ? " UNION "
                                  : whole.form == Query::Form::kIntersect ? " INTERSECT "
                                                                          : " EXCEPT ";
    return absl::StrJoin(each(whole.inputs, [&](const Query& input) { return nested(input); }),
                         absl::StrCat(word, whole.keeps_duplicates ? "ALL " : ""));
  }

  std::string select(const ast::Select& given) {
    std::string text = (given.is_distinct ? "SELECT DISTINCT " : "SELECT ") + items(given.items);
    if (given.from) text += " FROM " + from(*given.from);
    if (given.where) text += " WHERE " + expr(*given.where);
    text += grouping(given);
    if (given.having) text += " HAVING " + expr(*given.having);
    return text + clause("WINDOW", each(given.windows, [&](const ast::NamedWindow& named) {
                           return spell_name(named.name) + " AS " + window(named.window);
                         }));
  }

  std::string items(const std::vector<ast::SelectItem>& given) {
    Texts texts;
    bool follows_star = false;
    for (const auto& [value, aliases] : given) {
      std::string text = expr(value);
      follows_star = follows_star || value.form == Expr::Form::kStar;
      const bool has_name = value.form == Expr::Form::kName || value.form == Expr::Form::kField;
      if (aliases.size() > 1) {
        text += " AS (" + names(aliases) + ")";
      } else if (!aliases.empty()) {
        text += " AS " + names(aliases);
      } else if (!has_name && !follows_star && (given.size() > 1 || !may_generate(value))) {
        absl::StrAppend(&text, " AS _c", texts.size());
      }
      texts.push_back(std::move(text));
    }
    return commas(texts);
  }

  std::string grouping(const ast::Select& given) {
    using enum ast::Select::Grouping;
    std::string keys = clause("GROUP BY", exprs(given.group_by));
    if (given.grouping == kPlain) return keys;
    survey_.doubt_about("ROLLUP, CUBE and GROUPING SETS");
    if (given.grouping != kSets)
      return keys + (given.grouping == kCube ? " WITH CUBE" : " WITH ROLLUP");
    return absl::StrCat(keys.empty() ? " GROUP BY" : keys, " GROUPING SETS (",
                        commas(rows(given.grouping_sets)), ")");
  }

  std::string order(const std::vector<ast::SortKey>& keys) {
    return clause("ORDER BY", each(keys, [&](const ast::SortKey& key) {
                    return absl::StrCat(expr(key.expr), key.is_descending ? " DESC" : " ASC",
                                        key.nulls_first ? " NULLS FIRST" : " NULLS LAST");
                  }));
  }

  std::string window(const ast::Window& given) {
    std::string text = clause("PARTITION BY", exprs(given.partition_by)) + order(given.order_by);
    if (given.frame) {
      if (given.frame->is_range && (given.frame->start.distance || given.frame->end.distance))
        survey_.doubt_about("RANGE with a distance");
      absl::StrAppend(&text, given.frame->is_range ? " RANGE" : " ROWS", " BETWEEN ",
                      bound_sql(given.frame->start), " AND ", bound_sql(given.frame->end));
    }
    if (given.base.empty()) return "(" + text + ")";
    if (!text.empty()) fail(ErrorKind::kUnsupported, "Spark cannot extend a named window");
    return spell_name(given.base);
  }

  std::string from(const From& source) {
    switch (source.form) {
      case From::Form::kJoin:
        return join(source);
      case From::Form::kLateral:
        return absl::StrCat(from(source.inputs[0]), " LATERAL VIEW ",
                            source.is_outer ? "OUTER " : "", source.expr ? expr(*source.expr) : "",
                            " ", spell_name(source.alias),
                            clause("AS", each(source.columns, spell_name)));
      case From::Form::kSubquery:
        return nested(*source.query) + alias(source.alias, source.columns);
      default:
        return table(source);
    }
  }

  static std::string alias(const std::string& name, const Texts& columns = {}) {
    return " AS " + spell_name(name) + (columns.empty() ? "" : "(" + names(columns) + ")");
  }

  std::string join(const From& both) {
    constexpr auto kWords = std::to_array<std::string_view>(
        {" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ", " LEFT SEMI JOIN "});
    if (std::ranges::count(both.inputs, From::Form::kLateral, &From::form) > 0)
      fail(ErrorKind::kUnsupported, "Spark cannot join a LATERAL VIEW");
    std::string text = from(both.inputs[0]);
    absl::StrAppend(&text, kWords.at(static_cast<size_t>(both.join)), from(both.inputs[1]));
    if (both.columns.empty()) return text + " ON " + (both.expr ? expr(*both.expr) : "true");
    if (both.join == ast::JoinKind::kSemi) survey_.doubt_about("a semi join with USING");
    return text + " USING (" + names(both.columns) + ")";
  }

  std::string table(const From& source) {
    if (source.sample) fail(ErrorKind::kUnsupported, "Spark's TABLESAMPLE takes other rows");
    ast::TableName name = source.table;
    const std::string& label = source.alias.empty() ? source.table.table : source.alias;
    if (name.database.empty()) {
      if (const auto named = named_query(name.table)) return *named + alias(label);
      name.database = around_.database;
    }
    const hms::Table found = context_.catalog.table(name);
    if (is_view(found)) return view(found, label);
    survey_.see_table(context_, found);
    return spell_table(found.dbName, found.tableName) + (source.alias.empty() ? "" : alias(label));
  }

  std::optional<std::string> named_query(const std::string& name) {
    for (const Named* named = around_.named; named != nullptr; named = named->outer) {
      const auto found = std::ranges::find(named->queries, name, &ast::NamedQuery::name);
      if (found == named->queries.end() || std::ranges::count(open_, found->query.get()) > 0)
        continue;
      return expanded(*found->query, {.named = named, .database = around_.database});
    }
    return std::nullopt;
  }

  std::string view(const hms::Table& stored, const std::string& label) {
    const Query defined = parse_query(text_of_view(stored));
    Texts columns;
    for (const auto* list : {&stored.sd.cols, &stored.partitionKeys}) {
      for (const hms::FieldSchema& column : *list) columns.push_back(column.name);
    }
    return expanded(defined, {.database = database_of_view(stored)}) + alias(label, columns);
  }

  std::string expanded(const Query& inner, Surroundings inside) {
    if (open_.size() >= kMostNested || ++expansions_ > kMostExpansions)
      fail(ErrorKind::kUnsupported, "it has too many views and named queries for Spark");
    open_.push_back(&inner);
    std::swap(around_, inside);
    std::string text = nested(inner);
    std::swap(around_, inside);
    open_.pop_back();
    return text;
  }

  Texts exprs(const std::vector<Expr>& list) {
    return each(list, [&](const Expr& part) { return expr(part); });
  }

  Texts rows(const std::vector<std::vector<Expr>>& lists) {
    return each(lists, [&](const auto& row) { return "(" + commas(exprs(row)) + ")"; });
  }

  std::string expr(const Expr& given) {
    const Texts in = exprs(given.arguments);
    switch (given.form) {
      case Expr::Form::kLiteral:
        return constant(given.value, given.type);
      case Expr::Form::kName:
        return spell_name(given.name);
      case Expr::Form::kField:
        return in[0] + "." + spell_name(given.name);
      case Expr::Form::kStar:
        return given.name.empty() ? "*" : spell_name(given.name) + ".*";
      case Expr::Form::kCall:
        return given.name == "avg" ? mean(given, in) : call(given, in);
      case Expr::Form::kCast:
        return cast(given, in[0]);
      case Expr::Form::kSubquery:
        return nested(*given.query);
      case Expr::Form::kExists:
        return "(EXISTS " + nested(*given.query) + ")";
      default:
        return absl::StrCat("(", in[0], " IN ", nested(*given.query), ")");
    }
  }

  std::string constant(const Value& value, const Type& type) {
    const bool has_nanos = type.kind == Kind::kTimestamp || type.kind == Kind::kDayTime;
    if (has_nanos && !value.is_null() && value.wide() % 1000 != 0)
      survey_.doubt_about("nanoseconds");
    return spell_value(value, type);
  }

  std::string cast(const Expr& given, std::string operand) {
    const auto* types = given.type.is_integer() ? survey_.signature_of(given) : nullptr;
    if (types != nullptr && types->operand.is_text())
      operand = absl::StrCat("regexp_extract(", operand, ", ", spell_string(kNumeral), ", 0)");
    return cast_to(given.type, operand);
  }

  std::string mean(const Expr& given, const Texts& in) {
    const Survey::Signature* types = survey_.signature_of(given);
    if (types == nullptr) return call(given, in);
    // Hive's optimizer adds them up as integers, and Spark's `avg` as doubles.
    if (types->operand.is_integer() && !given.window && context_.environment.is_optimized)
      return absl::StrCat("(", applied("sum", given, in), " / ", applied("count", given, in), ")");
    const Type& type = types->result;
    if (type.kind != Kind::kDecimal) return call(given, in);
    // Spark's has four places more than its operand.
    return call(given, {cast_to(Type::decimal(type.precision - 4, type.scale - 4), in.at(0))});
  }

  std::string call(const Expr& given, const Texts& in) {
    if (find_function(given.name) == nullptr && given.name != "grouping") {
      if (context_.files.is_confined())
        fail(ErrorKind::kForbidden, "HiveServer2 sends Spark no function that is not built in");
      survey_.need_for("call " + given.name);
    }
    if (given.name != "count" &&
        std::ranges::count(given.arguments, Expr::Form::kStar, &Expr::form) > 0)
      survey_.doubt_about(given.name + "(*)");  // Spark's takes in the partition keys.
    if (is_among(kOfTheSession, given.name)) {
      const Term term = call_function(context_.environment, given.name, {});
      return constant(context_.environment.execution.constant(term).value_or(Value{}), term.type);
    }
    if (std::string text = operation(given.name, in); !text.empty()) return text;
    const std::string_view renamed = find_spelling(kRenamed, given.name);
    return applied(renamed.empty() ? given.name : renamed, given, in);
  }

  /// With the DISTINCT and the window of `given`.
  std::string applied(std::string_view function, const Expr& given, const Texts& in) {
    return absl::StrCat(spell_name(function), "(", given.is_distinct ? "DISTINCT " : "", commas(in),
                        ")", given.window ? " OVER " + window(*given.window) : "");
  }

  Context& context_;
  Survey& survey_;
  Surroundings around_;
  std::vector<const Query*> open_;
  size_t expansions_ = 0;
};

}  // namespace

std::string translate(Context& context, const ast::Query& query, Survey& survey) {
  return Translator(context, survey).query(query);
}

std::string translate(Context& context, const ast::Destination& destination) {
  const hms::Table table = context.catalog.table(destination.table.value_or(ast::TableName{}));
  const auto values = partition_values(context, table, destination.partition);
  Texts keys;
  for (size_t i = 0; !destination.partition.empty() && i < values.size(); ++i) {
    const std::optional<std::string>& value = values[i];
    keys.push_back(spell_name(table.partitionKeys[i].name) +
                   (value ? " = " + spell_string(*value) : ""));
  }
  return absl::StrCat(destination.overwrites ? "INSERT OVERWRITE TABLE " : "INSERT INTO TABLE ",
                      spell_table(table.dbName, table.tableName),
                      keys.empty() ? "" : " PARTITION (" + commas(keys) + ")",
                      destination.if_not_exists ? " IF NOT EXISTS" : "",
                      destination.columns.empty() ? "" : " (" + names(destination.columns) + ")");
}

}  // namespace skep::query::spark
