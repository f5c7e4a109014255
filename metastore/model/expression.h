#pragma once

#include <string_view>

#include "model/filter.h"

namespace skep {

inline constexpr size_t kMaxExpressionBytes = size_t{2} * 1024 * 1024;
/// For all the expressions of one call.
inline constexpr size_t kMaxExpressionListBytes = size_t{16} * 1024 * 1024;

/// The filter that a predicate stands for, as Hive 1.2 to 4.1 serialise one with Kryo. The default
/// partition is NULL. Time and memory are linear in `bytes`, whatever they are.
///
/// Throws `ErrorKind::kUnsupported`, naming the cause, unless the meaning is certain. What
/// `resolve` throws passes through; the keys that it finds need their `column_type`.
Filter decode_expression(std::string_view bytes, const KeyResolver& resolve);

}  // namespace skep
