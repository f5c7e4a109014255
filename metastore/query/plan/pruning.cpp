#include "query/plan/pruning.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "query/functions/comparison.h"
#include "query/plan/predicates.h"

namespace skep::query {
namespace {

using Form = ast::Expr::Form;

const Origin* origin_in(const ScopeColumn& column, const TableRead* read) {
  const auto found = std::ranges::find(column.origins, read, &Origin::read);
  return found == column.origins.end() ? nullptr : &*found;
}

/// Writes a condition in the metastore's filter language, as far as that is sure to mean the same.
/// An empty filter selects all.
class FilterWriter {
 public:
  FilterWriter(Binder& binder, const TableRead& read) : binder_(binder), read_(read) {}

  std::string filter(const ast::Expr& expr) {
    static const std::map<std::string_view, std::string_view> kMirrored = {
        {"=", "="}, {"<", ">"}, {"<=", ">="}, {">", "<"}, {">=", "<="}};
    const std::vector<ast::Expr>& parts = expr.arguments;
    if (expr.form != Form::kCall || parts.size() > kMostTerms) return "";
    std::vector<std::string> terms;
    if (const auto mirrored = kMirrored.find(expr.name); mirrored != kMirrored.end()) {
      return comparison(parts[0], expr.name, parts[1]) +
             comparison(parts[1], mirrored->second, parts[0]);
    }
    if (expr.name == "between" && compares_in_pairs(parts))
      terms = {comparison(parts[0], ">=", parts[1]), comparison(parts[0], "<=", parts[2])};
    for (size_t i = 0; i < parts.size(); ++i) {
      if (expr.name == "in" && i > 0) terms.push_back(comparison(parts[0], "=", parts[i]));
      if (expr.name == "and" || expr.name == "or") terms.push_back(filter(parts[i]));
    }
    const bool needs_all = expr.name == "in" || expr.name == "or";
    if ((std::erase(terms, "") > 0 && needs_all) || terms.empty()) return "";
    return "(" + absl::StrJoin(terms, needs_all ? " or " : " and ") + ")";
  }

 private:
  static constexpr size_t kMostTerms = 100;  ///< Hive's server overflows its stack on long filters.

  bool compares_in_pairs(const std::vector<ast::Expr>& between) {
    return !has_mixed_bounds(
        std::array{binder_.bind(between[0]), binder_.bind(between[1]), binder_.bind(between[2])});
  }

  std::string comparison(const ast::Expr& left, std::string_view relation, const ast::Expr& right) {
    const ScopeColumn* column = binder_.input.find(left);
    const Origin* origin = column == nullptr ? nullptr : origin_in(*column, &read_);
    if (origin == nullptr) return "";
    const std::string& key = read_.table().partitionKeys[origin->key].name;
    const std::string constant = constant_for(column->term.type, binder_.bind(right));
    return constant.empty() || !is_plain_name(key)
               ? ""
               : absl::StrCat(key, " ", relation, " ", constant);
  }

  /// The language has no quotes for names, and a few keywords.
  static bool is_plain_name(const std::string& name) {
    constexpr std::array kKeywords = {"and",     "or",   "not",       "like",  "in",
                                      "between", "date", "timestamp", "const", "struct"};
    return std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; }) &&
           absl::ascii_isalpha(name.front()) &&
           std::ranges::find(kKeywords, name) == kKeywords.end();
  }

  std::string constant_for(const Type& key, const Term& term) {
    Context& context = binder_.planner.context;
    const bool are_strings = key.kind == Kind::kString && term.type.kind == Kind::kString;
    // Hive's server refuses integers unless it is set up for them.
    const bool are_integers = key.is_integer() && term.type.is_integer() &&
                              context.catalog.client().server_kind() == ServerKind::kSkep;
    if (!are_strings && !are_integers) return "";
    const std::optional<Value> value = context.environment.execution.constant(term);
    if (!value || value->is_null()) return "";
    if (are_integers) return absl::StrCat(value->integer());
    const auto is_plain = [](char c) { return absl::ascii_isprint(c) && c != '"' && c != '\\'; };
    const std::string& text = value->text();
    return !text.empty() && std::ranges::all_of(text, is_plain) ? "\"" + text + "\"" : "";
  }

  Binder& binder_;
  const TableRead& read_;
};

void restrict_handler(Binder& binder, const ast::Expr& part, const Origin& origin) {
  for (Predicate& predicate : predicates_of(binder, part)) {
    predicate.column = origin.key;
    origin.read->restrict(std::move(predicate));
  }
}

void restrict_reads(Binder& binder, const ast::Expr& part, const Term& term,
                    const std::vector<const ScopeColumn*>& columns) {
  for (const Origin& candidate : columns.front()->origins) {
    if (has_handler(candidate.read->table())) {
      if (std::ranges::count(columns, columns.front()) == std::ssize(columns))
        restrict_handler(binder, part, candidate);
      continue;
    }
    KeyCondition condition{.sql = term.sql};
    const bool has_only_keys = std::ranges::all_of(columns, [&](const ScopeColumn* column) {
      const Origin* origin = origin_in(*column, candidate.read);
      if (origin == nullptr) return false;
      condition.keys[column->term.sql] = origin->key;
      condition.must_reject_nulls = condition.must_reject_nulls || origin->gains_nulls;
      return true;
    });
    if (!has_only_keys) continue;
    condition.filter = FilterWriter(binder, *candidate.read).filter(part);
    candidate.read->restrict(std::move(condition));
  }
}

}  // namespace

Term bind_filter(Binder& binder, const ast::Expr& condition,
                 std::span<const ScopeColumn> filtered) {
  if (condition.form == Form::kCall && condition.name == "and") {
    std::vector<std::string> parts;
    parts.reserve(condition.arguments.size());
    for (const ast::Expr& part : condition.arguments)
      parts.push_back(bind_filter(binder, part, filtered).sql);
    return {Kind::kBoolean, "(" + absl::StrJoin(parts, " AND ") + ")"};
  }
  binder.uses = {};
  Term term = binder.bind_condition(condition);
  const Binder::Uses uses = std::exchange(binder.uses, {});
  const auto is_filtered = [&](const ScopeColumn* column) {
    return column >= filtered.data() && column < filtered.data() + filtered.size();
  };
  if (!uses.needs_more && !uses.columns.empty() && std::ranges::all_of(uses.columns, is_filtered))
    restrict_reads(binder, condition, term, uses.columns);
  return term;
}

}  // namespace skep::query
