#include "query/functions/functions.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <limits>
#include <map>

#include "base/error.h"
#include "query/functions/coercion.h"

namespace skep::query {
namespace {

using Table = std::map<std::string, Function, std::less<>>;

Table make_table() {
  Table table;
  for (const auto subject :
       {operator_functions, math_functions, conditional_functions, text_functions, time_functions,
        collection_functions, aggregate_functions}) {
    for (const Function& function : subject()) {
      for (const std::string_view name : absl::StrSplit(function.names, ' ')) {
        table.emplace(name, function);
      }
    }
  }
  return table;
}

const Table& table() {
  static const Table kTable = make_table();
  return kTable;
}

}  // namespace

void Call::expect(size_t least, size_t most) const {
  if (arguments.size() >= least && arguments.size() <= most) return;
  std::string count = absl::StrCat(least, least == 1 ? " argument" : " arguments");
  if (most >= std::numeric_limits<int>::max()) {
    count = "at least " + count;
  } else if (most > least) {
    count = absl::StrCat(least, most == least + 1 ? " or " : " to ", most, " arguments");
  }
  fail(ErrorKind::kInvalidInput, name, " takes ", count, ", not ", arguments.size());
}

void Call::wrong_type(size_t index, std::string_view expected) const {
  fail(ErrorKind::kInvalidInput, "argument ", index + 1, " of ", name, " must be ", expected,
       ", not ", arguments.at(index).type.name());
}

Term Call::as(size_t index, const Type& type) const {
  if (!converts_implicitly(arguments.at(index).type, type)) wrong_type(index, type.name());
  return cast(environment, arguments[index], type);
}

Term Call::as_text(size_t index) const {
  if (!arguments.at(index).type.is_primitive()) wrong_type(index, "string");
  return cast(environment, arguments[index], Kind::kString);
}

Value Call::constant(size_t index, const Type& type) const {
  std::optional<Value> value = environment.execution.constant(as(index, type));
  if (!value) {
    fail(ErrorKind::kInvalidInput, "argument ", index + 1, " of ", name, " must be a constant");
  }
  return std::move(*value);
}

std::string Call::aggregate(std::string_view native, std::string_view operands) const {
  return absl::StrCat(native, "(", is_distinct ? "DISTINCT " : "", operands, ")", over);
}

const Function* find_function(std::string_view name) {
  const auto found = table().find(name);
  return found == table().end() ? nullptr : &found->second;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const auto& [name, function] : table()) names.push_back(name);
  return names;
}

Term call_function(Environment& environment, std::string_view name, std::vector<Term> arguments) {
  const Function* function = find_function(name);
  if (function == nullptr) fail(ErrorKind::kInvalidInput, "invalid function ", name);
  return function->bind({environment, name, std::move(arguments)});
}

}  // namespace skep::query
