#include "model/expression.h"

#include <skep/partition_name.h>

#include <algorithm>
#include <array>
#include <optional>

#include "model/column_type.h"
#include "model/expression_literal.h"
#include "model/kryo_input.h"

namespace skep {
namespace {

using kryo::Object;
using kryo::refuse;
using enum Comparison;

struct Operator {
  std::string_view function;
  Comparison plain;
  Comparison negated;
  Comparison swapped;
};

constexpr auto kOperators = std::to_array<Operator>({
    {"GenericUDFOPEqual", kIn, kNotIn, kIn},
    {"GenericUDFOPNotEqual", kNotIn, kIn, kNotIn},
    {"GenericUDFOPLessThan", kLess, kGreaterOrEqual, kGreater},
    {"GenericUDFOPEqualOrLessThan", kLessOrEqual, kGreater, kGreaterOrEqual},
    {"GenericUDFOPGreaterThan", kGreater, kLessOrEqual, kLess},
    {"GenericUDFOPEqualOrGreaterThan", kGreaterOrEqual, kLess, kLessOrEqual},
});

Comparison negated_if(bool negated, Comparison comparison) {
  return negated ? std::ranges::find(kOperators, comparison, &Operator::plain)->negated
                 : comparison;
}

bool is_column(Object node) { return node.is("ExprNodeColumnDesc"); }
bool is_constant(Object node) { return node.is("ExprNodeConstantDesc"); }
bool is_function(Object node) { return node.is("ExprNodeGenericFuncDesc"); }

bool is_struct_call(Object node) {
  return is_function(node) && node.field("genericUDF").is("GenericUDFStruct");
}

std::string description(Object node) {
  if (is_column(node)) return "the column " + kryo::excerpt(node.field("column").text());
  if (is_constant(node)) return "a constant";
  if (!is_function(node)) return std::string(node.class_name());
  const Object function = node.field("genericUDF");
  return kryo::excerpt(function.is("GenericUDFBridge") ? function.field("udfClassName").text()
                                                       : function.class_name());
}

/// The arguments of a function that takes `least` to `most`.
Object arguments_of(Object node, size_t least, size_t most = SIZE_MAX) {
  const Object arguments = node.field("children");
  if (arguments.size() < least || arguments.size() > most) {
    refuse(description(node), " has ", arguments.size(), " arguments");
  }
  return arguments;
}

/// Turns Hive's tree into a filter. NOT is pushed down to the conditions, and NULL fails a
/// condition and its opposite alike: that is SQL's three-valued logic.
class Lowering {
 public:
  Lowering(size_t input_bytes, const KeyResolver& resolve)
      : budget_(input_bytes * kBudgetPerByte), resolve_(resolve) {}

  Filter lower(Object root) && {
    pending_.push_back({root, false});
    while (!pending_.empty()) {
      const Task task = pending_.back();
      pending_.pop_back();
      task.node ? predicate(*task.node, task.flag) : join(task.flag);
    }
    return std::move(filter_).build();
  }

 private:
  /// A predicate and whether it is negated, or else a join and whether it is AND.
  struct Task {
    std::optional<Object> node;
    bool flag;
  };

  // Nodes may be shared, so a few bytes can stand for a huge tree. Every use of one is paid for.
  static constexpr size_t kBudgetPerByte = 8;
  static constexpr size_t kNodeCost = 16;

  void spend(size_t cost) {
    if (cost > budget_) refuse("it repeats its parts too often");
    budget_ -= cost;
  }

  void join(bool both) { both ? filter_.join_and() : filter_.join_or(); }

  void predicate(Object node, bool negated) {
    if (is_constant(node)) {
      filter_.push({.comparison = boolean(node) != negated ? kAlways : kNever});
    } else if (is_column(node)) {
      compare(key(node), negated_if(negated, kIn), {"boolean", "true"});
    } else {
      call(node, negated);
    }
  }

  void call(Object node, bool negated) {
    const std::string_view function = node.field("genericUDF").class_name();
    const auto* comparison = std::ranges::find(kOperators, function, &Operator::function);
    if (comparison != kOperators.end()) {
      binary(*comparison, arguments_of(node, 2, 2), negated);
    } else if (function == "GenericUDFOPAnd" || function == "GenericUDFOPOr") {
      connect(arguments_of(node, 2), (function == "GenericUDFOPAnd") != negated, negated);
    } else if (function == "GenericUDFOPNot") {
      spend(kNodeCost);
      pending_.push_back({arguments_of(node, 1, 1).at(0), !negated});
    } else if (function == "GenericUDFOPNull" || function == "GenericUDFOPNotNull") {
      null_test(key(arguments_of(node, 1, 1).at(0)), (function == "GenericUDFOPNull") != negated);
    } else if (function == "GenericUDFBetween") {
      between(arguments_of(node, 4, 4), negated);
    } else if (function == "GenericUDFIn") {
      const Object arguments = arguments_of(node, 2);
      is_struct_call(arguments.at(0)) ? struct_in(arguments, negated) : in(arguments, negated);
    } else {
      refuse("it uses ", description(node));
    }
  }

  void connect(Object operands, bool both, bool negated) {
    spend(operands.size() * kNodeCost);
    for (size_t i = operands.size(); i-- > 0;) {
      if (i > 0) pending_.push_back({std::nullopt, both});
      pending_.push_back({operands.at(i), negated});
    }
  }

  /// The node's own type is not looked at: Hive's metastore, too, goes by the table's.
  FilterKey key(Object node) {
    if (!is_column(node)) refuse("it has ", description(node), " where a key must be");
    const std::string_view name = node.field("column").text();
    spend(name.size());
    return resolve_(name);
  }

  Literal literal(Object type_info, Object value) {
    Literal found = read_literal(type_info, value);
    // A CHAR's padding was read, too.
    spend(kNodeCost + (value.is("HiveChar") ? value.field("value").text() : found.text).size());
    return found;
  }

  Literal literal(Object node) {
    if (!is_constant(node)) refuse("it has ", description(node), " where a constant must be");
    return literal(node.field("typeInfo"), node.field("value"));
  }

  bool boolean(Object node) {
    const Literal value = literal(node);
    if (value.type != "boolean") refuse("it has a ", value.type, " where a boolean must be");
    return value.text == "1";
  }

  void null_test(const FilterKey& tested, bool is_null) {
    filter_.push({.key = tested.index,
                  .comparison = is_null ? kIn : kNotIn,
                  .texts = {std::string(kDefaultPartition)}});
  }

  void push(const FilterKey& tested, Condition condition) {
    // The default partition has no number, but it has a text, which a filter would compare.
    const bool can_pass_null = tested.type == KeyType::kString && condition.comparison != kIn;
    filter_.push(std::move(condition));
    if (!can_pass_null) return;
    null_test(tested, false);
    filter_.join_and();
  }

  void compare(const FilterKey& tested, Comparison comparison, const Literal& value) {
    Condition condition{.key = tested.index, .comparison = comparison};
    add_operand(condition, tested, value);
    push(tested, std::move(condition));
  }

  void binary(const Operator& written, Object operands, bool negated) {
    const bool is_swapped = is_constant(operands.at(0));
    const FilterKey tested = key(operands.at(is_swapped ? 1 : 0));
    const Literal value = literal(operands.at(is_swapped ? 0 : 1));
    const Comparison comparison = negated_if(negated, is_swapped ? written.swapped : written.plain);
    // Hive 1 drops the default partition by its name, and later metastores take that for IS NULL.
    if (value.text == kDefaultPartition && (comparison == kIn || comparison == kNotIn)) {
      null_test(tested, comparison == kIn);
    } else {
      compare(tested, comparison, value);
    }
  }

  /// The first argument says whether it is NOT BETWEEN.
  void between(Object arguments, bool negated) {
    const bool is_outside = boolean(arguments.at(0)) != negated;
    const FilterKey tested = key(arguments.at(1));
    compare(tested, negated_if(is_outside, kGreaterOrEqual), literal(arguments.at(2)));
    compare(tested, negated_if(is_outside, kLessOrEqual), literal(arguments.at(3)));
    join(!is_outside);
  }

  void in(Object arguments, bool negated) {
    const FilterKey tested = key(arguments.at(0));
    Condition condition{.key = tested.index, .comparison = negated_if(negated, kIn)};
    for (size_t i = 1; i < arguments.size(); ++i) {
      add_operand(condition, tested, literal(arguments.at(i)));
    }
    push(tested, std::move(condition));
  }

  /// A member of a struct of `size` constants, which the planner may or may not have folded.
  Literal member(Object node, size_t index, size_t size) {
    if (is_struct_call(node)) return literal(arguments_of(node, size, size).at(index));
    if (!is_constant(node)) refuse("it has ", description(node), " where a struct must be");
    const Object values = node.field("value");
    if (values.size() != size) refuse("its structs differ in size");
    return literal(node.field("typeInfo").field("allStructFieldTypeInfos").at(index),
                   values.at(index));
  }

  void struct_in(Object arguments, bool negated) {
    // To Hive a struct with a NULL in it is unequal to others, where SQL has "unknown".
    if (negated) refuse("it uses NOT IN on a struct");
    const Object columns = arguments_of(arguments.at(0), 1);
    for (size_t row = 1; row < arguments.size(); ++row) {
      for (size_t i = 0; i < columns.size(); ++i) {
        const FilterKey tested = key(columns.at(i));
        const Literal value = member(arguments.at(row), i, columns.size());
        // Hive does not convert the members of these structs.
        if (value.type != base_type(tested.column_type)) {
          refuse("a struct has a ", value.type, " for ", description(columns.at(i)));
        }
        compare(tested, kIn, value);
        if (i > 0) filter_.join_and();
      }
      if (row > 1) filter_.join_or();
    }
  }

  size_t budget_;
  const KeyResolver& resolve_;
  Filter::Builder filter_;
  std::vector<Task> pending_;
};

}  // namespace

Filter decode_expression(std::string_view bytes, const KeyResolver& resolve) {
  if (bytes.size() > kMaxExpressionBytes)
    refuse("it is longer than ", kMaxExpressionBytes, " bytes");
  const kryo::Graph graph = kryo::Graph::read(bytes);
  return Lowering(bytes.size(), resolve).lower(graph.root());
}

}  // namespace skep
