#include "query/spark/agreement.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "query/functions/coercion.h"
#include "query/functions/comparison.h"
#include "query/value/calendar.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query::spark {
namespace {

using Terms = std::span<const Term>;

struct Use {
  const ast::Expr& call;
  Terms in;
  const Type& result;
};

/// Spark's functions see a char with its padding, and Hive's without.
bool is_string(const Type& type) { return type.is_text() && type.kind != Kind::kChar; }
bool is_date(const Type& type) { return type.kind == Kind::kDate; }
bool is_timestamp(const Type& type) { return type.kind == Kind::kTimestamp; }
bool is_plain(const Type& type) { return type.is_primitive() && type.kind != Kind::kChar; }
bool is_any(const Type& /*type*/) { return true; }
/// Spark has a type of its own for the narrower ones where Hive widens them.
bool is_wide_number(const Type& type) {
  return type.is_number() && type.kind >= Kind::kInt && type.kind != Kind::kFloat;
}

template <auto kTest>
bool all(const Use& use) {
  return std::ranges::all_of(use.in, kTest, &Term::type);
}

const Value* known(const Term& term) {
  return term.value && !term.value->is_null() ? &*term.value : nullptr;
}

std::string_view known_text(const Term& term) {
  const Value* value = known(term);
  return value != nullptr && term.type.kind == Kind::kString ? value->text() : std::string_view();
}

bool is_known_at_least(const Term& term, std::int64_t least) {
  const Value* value = known(term);
  return value != nullptr && term.type.is_integer() && value->integer() >= least;
}

/// Whether `term` is a constant string that spells a value of `type` just as it prints.
bool spells(const Term& term, const Type& type) {
  const std::string_view text = known_text(term);
  if (type.is_integer()) return parse_integer(text) && read_integer(text, type.kind);
  if (type.kind == Kind::kChar) return !text.empty() && !text.ends_with(' ');
  const auto days = read_date(text);
  if (days && printed({std::int64_t{*days}}, Kind::kDate) == text) return type.is_dated();
  const auto time = read_timestamp(text);
  return is_timestamp(type) && time && printed({*time}, type) == text && *time % 1000 == 0;
}

bool compare_alike(const Term& left, const Term& right) {
  return (is_plain(left.type) && meet_alike(left.type, right.type)) || spells(left, right.type) ||
         spells(right, left.type);
}

bool has_retyped_constant(const Term& left, const Term& right) {
  if (left.is_constant == right.is_constant) return false;
  return left.is_constant ? is_retyped_beside(left.type, right.type)
                          : is_retyped_beside(right.type, left.type);
}

bool comparison(const Use& use) {
  return use.in.size() == 2 && compare_alike(use.in[0], use.in[1]) &&
         !has_retyped_constant(use.in[0], use.in[1]);
}

/// Each may go well with an integer, but all are brought to one type.
bool has_float_and_decimal(Terms terms) {
  const auto has = [&](Kind kind) {
    return std::ranges::any_of(terms, [&](const Term& term) { return term.type.kind == kind; });
  };
  return has(Kind::kFloat) && has(Kind::kDecimal);
}

/// Hive has rules of its own for text beside any other type here.
bool in_list(const Use& use) {
  const Type& type = use.in[0].type;
  if (has_float_and_decimal(use.in)) return false;
  return is_plain(type) && std::ranges::all_of(use.in.subspan(1), [&](const Term& item) {
           return meet_alike(type, item.type) || (is_date(type) && spells(item, type));
         });
}

/// With a null for its lower end, Hive's is never false.
bool between(const Use& use) {
  return use.in[1].is_constant && use.in[1].value != Value{} && !has_mixed_bounds(use.in) &&
         compare_alike(use.in[0], use.in[1]) && compare_alike(use.in[0], use.in[2]);
}

bool fits_result(const Use& use, size_t index) {
  return use.result.kind != Kind::kChar && meet_alike(use.in[index].type, use.result);
}

bool choice_of_all(const Use& use) {
  return std::ranges::all_of(use.in, [&](const Term& term) {
    return use.result.kind != Kind::kChar && meet_alike(term.type, use.result);
  });
}

/// The results are every other argument from `first` on, and the last.
bool choice_from(const Use& use, size_t first) {
  for (size_t i = first; i < use.in.size(); i += 2) {
    if (!fits_result(use, i)) return false;
  }
  return fits_result(use, use.in.size() - 1);
}

bool when(const Use& use) { return choice_from(use, 1); }

bool case_of(const Use& use) {
  for (size_t i = 1; i + 1 < use.in.size(); i += 2) {
    if (!is_plain(use.in[0].type) || !meet_alike(use.in[0].type, use.in[i].type)) return false;
    if (has_retyped_constant(use.in[0], use.in[i])) return false;
  }
  return !has_float_and_decimal(use.in) && choice_from(use, 2);
}

/// Hive counts any constant by its digits, and Spark only a literal. Hive gives a bigint 19 digits,
/// and Spark 20.
bool counts_other_digits(const Use& use, size_t index) {
  const Term& term = use.in[index];
  if (use.call.arguments[index].form == ast::Expr::Form::kLiteral)
    return term.type.kind == Kind::kTinyint;
  // A divisor's digits go to the fraction, which both cut at the same place.
  if (term.type.kind == Kind::kBigint && !term.is_constant)
    return use.call.name != "/" || index == 0 || use.result.precision < kMaxPrecision;
  return term.is_constant;
}

bool arithmetic(const Use& use) {
  if (use.in.size() != 2) return false;
  const Type& left = use.in[0].type;
  const Type& right = use.in[1].type;
  if (left.is_dated() && right.kind == Kind::kYearMonth) return use.result == left;
  if (left.is_dated() && right.kind == Kind::kDayTime) return is_timestamp(use.result);
  const bool are_exact = left.is_exact() && right.is_exact();
  return all<&Type::is_number>(use) && (are_exact || meet_alike(left, right));
}

bool whole_division(const Use& use) {
  return all<&Type::is_integer>(use) && is_known_at_least(use.in[1], 1);
}

bool rounding(const Use& use) {
  return is_wide_number(use.in[0].type) && (use.in.size() == 1 || is_known_at_least(use.in[1], 0));
}

/// Hive takes a bigint as a double here.
bool whole_part(const Use& use) {
  return use.in.size() == 1 && all<&Type::is_number>(use) && use.in[0].type.kind != Kind::kBigint;
}

bool average(const Use& use) {
  if (!all<&Type::is_number>(use)) return false;
  return use.in[0].type.kind != Kind::kDecimal || use.result.scale >= use.in[0].type.scale + 4;
}

bool substring(const Use& use) {
  return is_string(use.in[0].type) && std::ranges::all_of(use.in.subspan(1), [](const Term& term) {
           return is_known_at_least(term, 0);
         });
}

bool with_pattern(const Use& use) {
  return all<is_string>(use) && use.in.size() >= 2 && !known_text(use.in[1]).empty();
}

bool like(const Use& use) {
  return with_pattern(use) && !absl::StrContains(known_text(use.in[1]), '\\');
}

bool of_one_string(const Use& use) { return use.in.size() == 1 && all<is_string>(use); }

bool days_added(const Use& use) {
  return is_date(use.in[0].type) && use.in[1].type.is_integer() &&
         use.in[1].type.kind != Kind::kBigint;
}

bool neighbour(const Use& use) {
  return use.in.size() < 3 || (is_plain(use.result) && meet_alike(use.in[2].type, use.result));
}

bool element(const Use& use) {
  const Type& whole = use.in[0].type;
  if (whole.kind == Kind::kArray) return use.in[1].type.kind == Kind::kInt;
  return is_string(whole.key()) ? is_string(use.in[1].type)
                                : whole.key().is_integer() && whole.key() == use.in[1].type;
}

bool array_of(const Use& use) {
  return !use.in.empty() && choice_of_all({use.call, use.in, use.result.element()});
}

struct Rule {
  std::string_view names;  ///< Separated by spaces.
  bool (*holds)(const Use& use);
};

constexpr auto kRules = std::to_array<Rule>({
    {"and or not isnull isnotnull istrue isnottrue isfalse isnotfalse", all<is_any>},
    {"= == <> != < <= > >= <=>", comparison},
    {"in", in_list},
    {"between", between},
    {"when if", when},
    {"case", case_of},
    {"coalesce nvl", choice_of_all},
    {"+ - * / %", arithmetic},
    {"div", whole_division},
    {"& | ^ ~", all<&Type::is_integer>},
    {"negative positive", all<&Type::is_number>},
    {"abs", all<is_wide_number>},
    {"floor ceil ceiling", whole_part},
    {"round", rounding},
    {"concat concat_ws instr reverse", all<is_string>},
    {"upper ucase lower lcase length trim ltrim rtrim md5 sha1", of_one_string},
    {"substr substring", substring},
    {"like", like},
    {"rlike regexp split replace", with_pattern},
    {"year quarter month day dayofmonth dayofweek weekofyear to_date datediff",
     all<&Type::is_dated>},
    {"hour minute second", all<is_timestamp>},
    {"date_add date_sub", days_added},
    {"current_date current_timestamp current_database current_user logged_in_user", all<is_any>},
    {"count", all<is_any>},
    {"sum variance var_pop var_samp std stddev stddev_pop stddev_samp", all<&Type::is_number>},
    {"avg", average},
    {"min max", all<is_plain>},
    {"row_number rank dense_rank percent_rank cume_dist ntile first_value last_value", all<is_any>},
    {"lead lag", neighbour},
    {"size map_keys map_values named_struct explode posexplode inline", all<is_any>},
    {"index", element},
    {"array", array_of},
});

bool casts_alike(const Term& term, const Type& to) {
  const Type& from = term.type;
  if (from == to || from.kind == Kind::kVoid) return true;
  if (to.kind == Kind::kString) {
    return is_string(from) || from.is_integer() || from.is_floating() || is_date(from);
  }
  if (to.is_dated()) return from.is_dated() || spells(term, to);
  if (to.is_integer() && (is_string(from) || from.kind == Kind::kBoolean)) return true;
  if (from.is_integer()) return to.is_number() || to.kind == Kind::kBoolean;
  if (to.kind == Kind::kDouble) return from.is_number();
  if (from.kind == Kind::kDecimal) return to.kind == Kind::kDecimal;
  return from.kind == Kind::kDouble && to.is_exact() && to.kind >= Kind::kInt;
}

}  // namespace

bool meet_alike(const Type& left, const Type& right) {
  if (left == right || left.kind == Kind::kVoid || right.kind == Kind::kVoid) return true;
  if (left.is_exact() && right.is_exact()) {
    const Type first = decimal_type(left);
    const Type second = decimal_type(right);
    const int whole = std::max(first.precision - first.scale, second.precision - second.scale);
    return whole + std::max(first.scale, second.scale) <= kMaxPrecision;
  }
  // A float with a decimal is a float in Hive, and a double in Spark.
  if (left.is_number() && right.is_number())
    return std::minmax({left.kind, right.kind}) != std::pair(Kind::kDecimal, Kind::kFloat);
  return (is_string(left) && is_string(right)) || (left.is_dated() && right.is_dated());
}

bool is_retyped_beside(const Type& constant, const Type& column) {
  return constant.is_floating() && column.is_number() && !column.is_integer() &&
         column.kind != constant.kind;
}

bool agrees(const ast::Expr& call, std::span<const Term> arguments, const Type& result) {
  if (call.form == ast::Expr::Form::kCast) return casts_alike(arguments[0], result);
  // A star may have given the arguments, which then match none of the call's.
  if (call.arguments.size() != arguments.size() && call.name != "count") return false;
  for (const Rule& rule : kRules) {
    for (const std::string_view name : absl::StrSplit(rule.names, ' ')) {
      if (name == call.name) return rule.holds({call, arguments, result});
    }
  }
  return false;
}

bool may_get_other_digits(const ast::Expr& call, std::span<const Term> arguments,
                          const Type& result) {
  if (call.name == "round" || call.name == "floor" || call.name.starts_with("ceil")) return true;
  return std::ranges::any_of(std::views::iota(size_t{0}, arguments.size()), [&](size_t index) {
    return counts_other_digits({call, arguments, result}, index);
  });
}

bool is_rounded_to_its_type(const ast::Expr& call, const Type& result) {
  const bool is_operator = call.name == "+" || call.name == "-" || call.name == "*";
  return call.name == "/" || call.name == "avg" ||
         (is_operator && result.precision == kMaxPrecision);
}

}  // namespace skep::query::spark
