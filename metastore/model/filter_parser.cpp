#include "model/filter_parser.h"

#include <skep/partition_name.h>

#include <array>

#include "base/error.h"
#include "model/filter_lexer.h"

namespace skep {
namespace {

using Kind = FilterToken::Kind;

struct Operator {
  std::string_view spelling;
  Comparison key_first;
  Comparison literal_first;
};

constexpr std::array kOperators = std::to_array<Operator>({
    {"=", Comparison::kIn, Comparison::kIn},
    {"!=", Comparison::kNotIn, Comparison::kNotIn},
    {"<>", Comparison::kNotIn, Comparison::kNotIn},
    {"<", Comparison::kLess, Comparison::kGreater},
    {"<=", Comparison::kLessOrEqual, Comparison::kGreaterOrEqual},
    {">", Comparison::kGreater, Comparison::kLess},
    {">=", Comparison::kGreaterOrEqual, Comparison::kLessOrEqual},
    {"like", Comparison::kLike, Comparison::kLike},
});

/// Spark looks for the start of this text to tell a filter it should not have sent.
[[noreturn]] void type_mismatch(const FilterToken& literal) {
  fail(ErrorKind::kFailed, "Filtering is supported only on partition keys of type string, or ",
       "integral, date and timestamp keys with literals of their type; '", literal.text,
       "' does not fit its key");
}

void add_literal(Condition& condition, KeyType type, const FilterToken& literal) {
  const bool is_integer = literal.kind == Kind::kInteger;
  if (type == KeyType::kUntyped || (type == KeyType::kString && !is_integer) ||
      literal.text == kDefaultPartition) {
    condition.texts.emplace_back(literal.text);
    return;
  }
  const auto number = ordinal(type, literal.text);
  if (!number || is_integer != (type == KeyType::kInteger)) type_mismatch(literal);
  condition.numbers.push_back(*number);
}

class Parser {
 public:
  Parser(std::string_view text, const KeyResolver& resolve)
      : lexer_(text), token_(lexer_.next()), resolve_(resolve) {}

  /// Operator precedence with an explicit stack, so depth costs no call frames.
  Filter parse() && {
    if (token_.kind == Kind::kEnd) return {};
    do {
      while (!at_key_list() && accept("(")) pending_.push_back(Pending::kGroup);
      condition();
      while (token_.is(")")) close_group();
    } while (connective());
    if (token_.kind != Kind::kEnd) unexpected("AND or OR");
    reduce(Pending::kOr);
    if (!pending_.empty()) unexpected("')'");
    return std::move(filter_).build();
  }

 private:
  /// In rising order of precedence.
  enum class Pending : std::uint8_t { kGroup, kOr, kAnd };

  FilterToken advance() { return std::exchange(token_, lexer_.next()); }

  bool accept(std::string_view spelling) {
    if (!token_.is(spelling)) return false;
    advance();
    return true;
  }

  void expect(std::string_view spelling) {
    if (!accept(spelling)) unexpected(absl::StrCat("'", spelling, "'"));
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    filter_syntax_error(token_.position, absl::StrCat("expected ", wanted));
  }

  /// Applies the pending operators that bind at least as tightly as `weakest`.
  void reduce(Pending weakest) {
    for (; !pending_.empty() && pending_.back() >= weakest; pending_.pop_back()) {
      join(pending_.back() == Pending::kAnd);
    }
  }

  void join(bool both) { both ? filter_.join_and() : filter_.join_or(); }

  void close_group() {
    reduce(Pending::kOr);
    if (pending_.empty()) unexpected("AND or OR");
    pending_.pop_back();
    advance();
  }

  bool connective() {
    if (!token_.is("and") && !token_.is("or")) return false;
    const Pending kind = advance().is("and") ? Pending::kAnd : Pending::kOr;
    reduce(kind);
    pending_.push_back(kind);
    return true;
  }

  /// Whether a parenthesis starts `(key) IN` or `(struct(...)) IN`, not a group.
  [[nodiscard]] bool at_key_list() const {
    if (!token_.is("(")) return false;
    FilterLexer ahead = lexer_;
    const FilterToken first = ahead.next();
    const FilterToken second = ahead.next();
    return second.is(")") || (first.is("struct") && second.is("("));
  }

  /// Whether this is `DATE '...'` or `TIMESTAMP '...'`. Keys have those names too.
  [[nodiscard]] bool at_typed_literal() const {
    return (token_.is("date") || token_.is("timestamp")) &&
           FilterLexer(lexer_).next().kind == Kind::kString;
  }

  [[nodiscard]] bool at_literal() const {
    return token_.kind == Kind::kString || token_.kind == Kind::kInteger ||
           token_.kind == Kind::kTime || at_typed_literal();
  }

  FilterToken literal() {
    if (!at_literal()) unexpected("a number, a date or quoted text");
    if (at_typed_literal()) advance();
    return advance();
  }

  FilterToken key_name() {
    if (token_.kind != Kind::kWord && token_.kind != Kind::kQuotedKey) unexpected("a key");
    return advance();
  }

  const Operator& comparison_operator() {
    for (const Operator& candidate : kOperators) {
      if (accept(candidate.spelling)) return candidate;
    }
    unexpected("a comparison");
  }

  void compare(const FilterToken& name, Comparison comparison, const FilterToken& value) {
    const FilterKey key = resolve_(name.text);
    Condition condition{.key = key.index, .comparison = comparison};
    if (comparison != Comparison::kLike) {
      add_literal(condition, key.type, value);
    } else if (value.kind == Kind::kString && key.type != KeyType::kInteger) {
      condition.pattern = Pattern::for_like(value.text);
    } else {
      type_mismatch(value);
    }
    filter_.push(std::move(condition));
  }

  void condition() {
    if (at_literal()) {
      const FilterToken value = literal();
      if (token_.is("like")) unexpected("the key before LIKE");
      const Comparison comparison = comparison_operator().literal_first;
      compare(key_name(), comparison, value);
    } else if (accept("(")) {
      const bool is_struct = FilterLexer(lexer_).next().is("(") && accept("struct");
      const auto names = is_struct ? parenthesized(&Parser::key_name) : std::vector{key_name()};
      expect(")");
      in_list(names, is_struct, accept("not"));
    } else {
      condition_on(key_name());
    }
  }

  void condition_on(const FilterToken& name) {
    const bool negated = accept("not");
    if (accept("between")) {
      compare(name, negated ? Comparison::kLess : Comparison::kGreaterOrEqual, literal());
      expect("and");
      compare(name, negated ? Comparison::kGreater : Comparison::kLessOrEqual, literal());
      join(!negated);
    } else if (negated || token_.is("in")) {
      in_list({name}, false, negated);
    } else {
      const Comparison comparison = comparison_operator().key_first;
      compare(name, comparison, literal());
    }
  }

  std::vector<FilterToken> parenthesized(FilterToken (Parser::*item)()) {
    expect("(");
    std::vector<FilterToken> items = {(this->*item)()};
    while (accept(",")) items.push_back((this->*item)());
    expect(")");
    return items;
  }

  std::vector<FilterToken> struct_literal(size_t size) {
    expect("const");
    expect("struct");
    std::vector<FilterToken> values = parenthesized(&Parser::literal);
    if (values.size() != size) unexpected("as many values as keys in the struct that ends");
    return values;
  }

  /// An OR of ANDs of equalities, or its negation.
  void in_list(const std::vector<FilterToken>& names, bool of_structs, bool negated) {
    expect("in");
    expect("(");
    bool is_first = true;
    do {
      const auto values = of_structs ? struct_literal(names.size()) : std::vector{literal()};
      for (size_t i = 0; i < names.size(); ++i) {
        compare(names[i], negated ? Comparison::kNotIn : Comparison::kIn, values[i]);
        if (i > 0) join(!negated);
      }
      if (!std::exchange(is_first, false)) join(negated);
    } while (accept(","));
    expect(")");
  }

  FilterLexer lexer_;
  FilterToken token_;
  const KeyResolver& resolve_;
  Filter::Builder filter_;
  std::vector<Pending> pending_;
};

}  // namespace

Filter parse_filter(std::string_view text, const KeyResolver& resolve) {
  if (text.size() > kMaxFilterBytes) {
    fail(ErrorKind::kFailed, "The filter is longer than ", kMaxFilterBytes, " bytes");
  }
  return Parser(text, resolve).parse();
}

}  // namespace skep
