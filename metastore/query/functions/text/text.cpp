#include "query/functions/text/text.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "query/value/print.h"

namespace skep::query {
namespace strings {

Term only_text(const Call& call, size_t index) {
  const Type& type = call.arguments[index].type;
  if (!type.is_text() && type.kind != Kind::kVoid) call.wrong_type(index, "a string");
  return call.as_text(index);
}

Term pattern_text(const Call& call, size_t index) {
  const Term& term = call.arguments[index];
  if (term.type.kind != Kind::kChar || !term.value || term.value->is_null()) {
    return only_text(call, index);
  }
  return literal({printed(*term.value, term.type)}, Kind::kString);
}

Term text_or_binary(const Call& call, size_t index) {
  const Term& term = call.arguments[index];
  return term.type.kind == Kind::kBinary ? term : call.as(index, Kind::kString);
}

const Term& primitive(const Call& call, size_t index) {
  const Term& term = call.arguments[index];
  if (!term.type.is_primitive()) call.wrong_type(index, "a primitive value");
  return term;
}

std::vector<Term> each_argument(const Call& call, Term (*convert)(const Call&, size_t)) {
  std::vector<Term> terms;
  terms.reserve(call.arguments.size());
  for (size_t i = 0; i < call.arguments.size(); ++i) terms.push_back(convert(call, i));
  return terms;
}

Value text_value(MaybeText text) { return text ? Value{std::move(*text)} : Value{}; }

Value single_row(Value::List columns) {
  Value::List rows(1);
  rows[0].data = std::move(columns);
  return {std::move(rows)};
}

Type single_row_type(size_t columns) {
  std::vector<Field> fields;
  fields.reserve(columns);
  for (size_t i = 0; i < columns; ++i) {
    fields.push_back({.name = absl::StrCat("c", i), .type = Kind::kString});
  }
  return Type::array(Type::structure(std::move(fields)));
}

void check_result_size(size_t bytes) {
  constexpr size_t kMostMebibytes = 256;
  if (bytes > kMostMebibytes << 20U) {
    fail(ErrorKind::kInvalidInput, "a function would make a string of more than ", kMostMebibytes,
         " MiB");
  }
}

}  // namespace strings

std::vector<Function> text_functions() {
  std::vector<Function> all;
  for (const auto subject :
       {strings::editing_functions, strings::measuring_functions, strings::matching_functions,
        strings::decimal_format_functions, strings::printf_functions, strings::json_functions,
        strings::xpath_functions, strings::url_functions, strings::digest_functions,
        strings::hash_functions, strings::encoding_functions, strings::mask_functions}) {
    std::ranges::copy(subject(), std::back_inserter(all));
  }
  return all;
}

}  // namespace skep::query
