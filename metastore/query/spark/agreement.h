#pragma once

#include <span>

#include "query/engine/engine.h"
#include "query/syntax/query.h"

// Where Spark, out of ANSI mode, is known to give Hive's answer. All else is taken to differ.
namespace skep::query::spark {

/// Of a call or a cast.
bool agrees(const ast::Expr& call, std::span<const Term> arguments, const Type& result);

/// Of a call that `agrees` and gives a decimal: whether Spark may give it another precision or
/// scale. That does no harm until the value gets to a call for which the next holds.
bool may_get_other_digits(const ast::Expr& call, std::span<const Term> arguments,
                          const Type& result);
bool is_rounded_to_its_type(const ast::Expr& call, const Type& result);

/// Whether both engines bring those types to the same one.
bool meet_alike(const Type& left, const Type& right);

/// Whether Hive, to compare them, reads the digits of such a constant as a value of the column's
/// type. Spark widens one of the two.
bool is_retyped_beside(const Type& constant, const Type& column);

}  // namespace skep::query::spark
