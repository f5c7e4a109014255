#include "query/plan/predicates.h"

#include <algorithm>
#include <array>

#include "query/functions/coercion.h"
#include "query/functions/comparison.h"
#include "query/value/convert.h"

namespace skep::query {
namespace {

using Test = Predicate::Test;
using Predicates = std::vector<Predicate>;

struct Comparator {
  std::string_view symbol;
  Test test;
  Test mirrored;
};

constexpr auto kComparators = std::to_array<Comparator>({
    {"=", Test::kOneOf, Test::kOneOf},
    {"==", Test::kOneOf, Test::kOneOf},
    {"<", Test::kLess, Test::kGreater},
    {"<=", Test::kAtMost, Test::kAtLeast},
    {">", Test::kGreater, Test::kLess},
    {">=", Test::kAtLeast, Test::kAtMost},
});

class PredicateFinder {
 public:
  explicit PredicateFinder(Binder& binder)
      : binder_(binder), environment_(binder.planner.context.environment) {}

  Predicates find(const ast::Expr& expr) {
    const std::span<const ast::Expr> parts = expr.arguments;
    if (expr.form != ast::Expr::Form::kCall || parts.size() < 2) return {};
    if (expr.name == "or") return any_of(parts);
    if (expr.name == "in") return in_list(expr);
    if (expr.name == "between") return between(expr);
    const auto* const found = std::ranges::find(kComparators, expr.name, &Comparator::symbol);
    if (found == kComparators.end()) return {};
    return column_at(parts[0]) == nullptr ? comparison(parts[1], found->mirrored, parts[0])
                                          : comparison(parts[0], found->test, parts[1]);
  }

 private:
  [[nodiscard]] const Term* column_at(const ast::Expr& expr) const {
    const ScopeColumn* column = binder_.input.find(expr);
    return column != nullptr && column->term.type.is_primitive() ? &column->term : nullptr;
  }

  /// The constant as one of `own`, if comparing with that is the same as comparing in `common`.
  std::optional<Value> narrowed(const Term& constant, const Type& common, const Type& own) {
    if (!constant.is_constant || (own != common && !widens_exactly(own, common)))
      return std::nullopt;
    std::optional<Value> wide =
        environment_.execution.constant(cast(environment_, constant, common));
    if (!wide || wide->is_null()) return std::nullopt;
    if (own == common) return wide;
    Value narrow = convert(*wide, common, own);
    return convert(narrow, own, common) == *wide ? std::optional(narrow) : std::nullopt;
  }

  Predicates comparison(const ast::Expr& left, Test test, const ast::Expr& right) {
    const Term* column = column_at(left);
    if (column == nullptr) return {};
    Term compared = *column;
    Term constant = binder_.bind(right);
    make_comparable(environment_, compared, constant);
    std::optional<Value> value = narrowed(constant, compared.type, column->type);
    if (!value) return {};
    return {{.test = test, .values = {std::move(*value)}}};
  }

  Call bound_call(const ast::Expr& expr) {
    Call call{environment_, expr.name};
    for (const ast::Expr& part : expr.arguments) call.arguments.push_back(binder_.bind(part));
    return call;
  }

  Predicates between(const ast::Expr& expr) {
    const Term* column = column_at(expr.arguments[0]);
    if (column == nullptr) return {};
    const auto [low, high] = bounds_of_between(bound_call(expr));
    Predicates found;
    for (const auto& [bound, test] : {std::pair(low, Test::kAtLeast), {high, Test::kAtMost}}) {
      const std::optional<Type> common = comparison_type(column->type, bound.type);
      // With 38 digits the common type may round a bound, which BETWEEN does not.
      if (!common || (common->kind == Kind::kDecimal && common->scale < bound.type.scale)) continue;
      if (std::optional<Value> value = narrowed(bound, *common, column->type))
        found.push_back({.test = test, .values = {*value}});
    }
    return found;
  }

  Predicates in_list(const ast::Expr& expr) {
    const Term* column = column_at(expr.arguments[0]);
    if (column == nullptr) return {};
    const std::vector<Term> terms = comparable_list(bound_call(expr));
    Predicate found;
    for (const Term& item : std::span(terms).subspan(1)) {
      std::optional<Value> value = narrowed(item, terms[0].type, column->type);
      if (!value) return {};
      found.values.push_back(std::move(*value));
    }
    return {found};
  }

  Predicates any_of(std::span<const ast::Expr> parts) {
    Predicate all;
    for (const ast::Expr& part : parts) {
      const Predicates found = find(part);
      if (found.size() != 1 || found[0].test != Test::kOneOf) return {};
      all.values.insert(all.values.end(), found[0].values.begin(), found[0].values.end());
    }
    return {all};
  }

  Binder& binder_;
  Environment& environment_;
};

}  // namespace

std::vector<Predicate> predicates_of(Binder& binder, const ast::Expr& condition) {
  return PredicateFinder(binder).find(condition);
}

}  // namespace skep::query
