// LIKE, and the functions that take regular expressions.

#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/regex.h"
#include "query/functions/text/text.h"
#include "query/value/java_string.h"
#include "query/value/order.h"

namespace skep::query::strings {
namespace {

/// A backslash escapes only `%` and `_`. A mismatch goes back to the last `%` alone, so that no
/// pattern takes exponential time.
bool is_like(std::string_view text, std::string_view pattern) {
  size_t in_text = 0;
  size_t in_pattern = 0;
  size_t after_wildcard = std::string_view::npos;
  size_t wildcard_end = 0;
  while (in_text < text.size()) {
    const std::string_view rest = pattern.substr(in_pattern);
    const size_t escape = rest.starts_with("\\%") || rest.starts_with("\\_") ? 1 : 0;
    if (rest.starts_with('%')) {
      after_wildcard = ++in_pattern;
      wildcard_end = in_text;
    } else if (rest.starts_with('_')) {
      ++in_pattern;
      in_text = next_character(text, in_text);
    } else if (!rest.empty() && rest[escape] == text[in_text]) {
      in_pattern += escape + 1;
      ++in_text;
    } else if (after_wildcard != std::string_view::npos) {
      in_pattern = after_wildcard;
      in_text = wildcard_end = next_character(text, wildcard_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', in_pattern) == std::string_view::npos;
}

/// DuckDB turns such a pattern into searches for bytes.
bool has_only_percents(const std::optional<Value>& pattern) {
  return pattern && !pattern->is_null() && is_utf8(pattern->text()) &&
         pattern->text().find_first_of(std::string_view("\\_\0", 3)) == std::string::npos;
}

Term like(const Call& call) {
  call.expect(2);
  const Term subject = call.as(0, Kind::kString);
  const Term wanted = call.as(1, Kind::kString);
  if (!subject.is_constant && has_only_percents(wanted.value)) {
    return native_function(call, Kind::kBoolean,
                           absl::StrCat("(", subject.sql, " LIKE ", wanted.sql, ")"));
  }
  return row_function(
      call, Kind::kBoolean, {subject, wanted},
      [](std::string_view text, std::string_view pattern) { return is_like(text, pattern); });
}

/// Null if any argument is, even where the others would settle it.
Term like_several(const Call& call) {
  call.expect(2, SIZE_MAX);
  return value_function(call, Kind::kBoolean, each_argument(call, only_text),
                        [needs_all = call.name == "likeall"](const Value::List& in) -> Value {
                          if (std::ranges::any_of(in, &Value::is_null)) return {};
                          const auto patterns = std::span(in).subspan(1);
                          const auto matches = [&](const Value& pattern) {
                            return is_like(in[0].text(), pattern.text());
                          };
                          return {needs_all ? std::ranges::all_of(patterns, matches)
                                            : std::ranges::any_of(patterns, matches)};
                        });
}

/// So that a bad constant fails the statement even if there are no rows.
Term checked_pattern(Term pattern) {
  if (pattern.value && !pattern.value->is_null()) Matcher(pattern.value->text(), "").find();
  return pattern;
}

Term rlike(const Call& call) {
  call.expect(2);
  return row_function(call, Kind::kBoolean,
                      {only_text(call, 0), checked_pattern(pattern_text(call, 1))},
                      [](std::string_view text, std::string_view pattern) {
                        return !pattern.empty() && Matcher(pattern, text).find();
                      });
}

Term regexp_replace(const Call& call) {
  call.expect(3);
  return row_function(
      call, Kind::kString,
      {call.as(0, Kind::kString), call.as(1, Kind::kString), call.as(2, Kind::kString)},
      [](std::string_view text, std::string_view pattern, std::string_view replacement) {
        return Matcher(pattern, text).replace_all(replacement);
      });
}

Term regexp_extract(const Call& call) {
  call.expect(2, 3);
  const Term number =
      call.arguments.size() == 3 ? call.as(2, Kind::kInt) : literal({std::int64_t{1}}, Kind::kInt);
  return row_function(call, Kind::kString,
                      {call.as(0, Kind::kString), call.as(1, Kind::kString), number},
                      [](std::string_view text, std::string_view pattern, std::int32_t group) {
                        Matcher matcher(pattern, text);
                        return matcher.find() ? MaybeText(matcher.group(group)) : "";
                      });
}

void split_rows(std::span<const Column> in, Column& out, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    if (in[0].is_null(row) || in[1].is_null(row)) {
      out.set_null(row);
      continue;
    }
    Matcher matcher(in[1].get<std::string_view>(row), in[0].get<std::string_view>(row));
    const auto parts = matcher.split();
    size_t at = out.add_elements(row, parts.size()).first;
    Column elements = out.elements();
    for (const std::string_view part : parts) elements.set<std::string_view>(at++, part);
  }
}

Term split(const Call& call) {
  call.expect(2);
  const Term pattern = call.arguments[1].type.is_text() ? pattern_text(call, 1) : call.as_text(1);
  const std::vector terms{call.as_text(0), checked_pattern(pattern)};
  return call.environment.execution.call(call.name, Type::array(Kind::kString), terms, split_rows);
}

std::vector<std::string> entry_texts(std::string_view text, std::string_view delimiter) {
  Matcher matcher(delimiter, text);
  auto parts = matcher.split();
  while (!text.empty() && !parts.empty() && parts.back().empty()) parts.pop_back();
  return {parts.begin(), parts.end()};
}

Value map_of(const Value::List& in) {
  const auto delimiter = [&](size_t index, std::string_view usual) -> std::string_view {
    return index < in.size() && !in[index].is_null() ? in[index].text() : usual;
  };
  Value::List entries;
  if (in[0].is_null()) return {entries};
  for (const std::string& entry : entry_texts(in[0].text(), delimiter(1, ","))) {
    Matcher matcher(delimiter(2, ":"), entry);
    const auto parts = matcher.split(2);
    entries.emplace_back().data = Value::List{
        Value{std::string(parts[0])}, parts.size() == 2 ? Value{std::string(parts[1])} : Value{}};
  }
  return {with_distinct_keys(std::move(entries), Kind::kString)};
}

Term str_to_map(const Call& call) {
  call.expect(1, 3);
  return value_function(call, Type::map(Kind::kString, Kind::kString),
                        each_argument(call, only_text), map_of);
}

}  // namespace

std::vector<Function> matching_functions() {
  return {
      {"like", "text LIKE pattern - whether it fits, where % is any text and _ one character",
       like},
      {"likeany", "text LIKE ANY (pattern, ...) - whether it fits one of them", like_several},
      {"likeall", "text LIKE ALL (pattern, ...) - whether it fits all of them", like_several},
      {"rlike regexp", "text RLIKE regexp - whether a part of it matches", rlike},
      {"regexp_replace", "regexp_replace(text, regexp, replacement) - with every match replaced",
       regexp_replace},
      {"regexp_extract", "regexp_extract(text, regexp[, group]) - a group of the first match",
       regexp_extract},
      {"split", "split(text, regexp) - the parts between the matches", split},
      {"str_to_map", "str_to_map(text[, between_entries[, after_key]]) - a map, as from a:1,b:2",
       str_to_map},
  };
}

}  // namespace skep::query::strings
