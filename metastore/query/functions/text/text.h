#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/functions/functions.h"

// What the functions on strings share.
namespace skep::query::strings {

using MaybeText = std::optional<std::string>;

/// A string, char, varchar or NULL, as a string. Many of Hive's functions take nothing else.
Term only_text(const Call& call, size_t index);
/// The same for a pattern or a delimiter, where a constant char keeps its padding.
Term pattern_text(const Call& call, size_t index);
/// A string or binary, as it is; a number, date or timestamp as a string.
Term text_or_binary(const Call& call, size_t index);
/// Throws unless the argument is a primitive.
const Term& primitive(const Call& call, size_t index);
/// Every argument through `convert`.
std::vector<Term> each_argument(const Call& call, Term (*convert)(const Call&, size_t));

Value text_value(MaybeText text);
/// What a generator of one row of strings gives, and its type.
Value single_row(Value::List columns);
Type single_row_type(size_t columns);

/// Throws if a result of so many bytes is more than a function may make.
void check_result_size(size_t bytes);

std::vector<Function> editing_functions();
std::vector<Function> measuring_functions();
std::vector<Function> matching_functions();
std::vector<Function> decimal_format_functions();
std::vector<Function> printf_functions();
std::vector<Function> json_functions();
std::vector<Function> xpath_functions();
std::vector<Function> url_functions();
std::vector<Function> digest_functions();
std::vector<Function> hash_functions();
std::vector<Function> encoding_functions();
std::vector<Function> mask_functions();

}  // namespace skep::query::strings
