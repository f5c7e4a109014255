#include "query/syntax/parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/syntax/lexer.h"

namespace skep::query {
namespace {

using enum Token::Sort;

/// All that walks a syntax tree does so by recursion.
constexpr int kMaxDepth = 300;

std::string_view take_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

bool is_bare(const Token& token) { return token.sort == kWord || token.sort == kSymbol; }

void check_depth(int depth, const Place& place) {
  if (depth <= kMaxDepth) return;
  fail_at(place, ErrorKind::kInvalidInput, "the statement is nested more than ", kMaxDepth,
          " levels deep");
}

}  // namespace

Parser::Parser(std::string_view text) : text_(text), tokens_(tokenize(text)) {}

const Token& Parser::peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::take() {
  const Token& token = peek();
  if (token.sort != kEnd) ++next_;
  return token;
}

bool Parser::at(std::string_view words, size_t ahead) const {
  while (!words.empty()) {
    const Token& token = peek(ahead++);
    if (!is_bare(token) || token.text != take_word(words)) return false;
  }
  return true;
}

bool Parser::at_any(std::string_view words, size_t ahead) const {
  const Token& token = peek(ahead);
  if (!is_bare(token)) return false;
  for (size_t at = words.find(token.text); at != std::string_view::npos;
       at = words.find(token.text, at + 1)) {
    const size_t end = at + token.text.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

bool Parser::accept(std::string_view words) {
  if (!at(words)) return false;
  while (!take_word(words).empty()) ++next_;
  return true;
}

void Parser::expect(std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = take_word(words);
    if (accept(word)) continue;
    expected(absl::ascii_isalpha(word.front()) ? absl::AsciiStrToUpper(word)
                                               : absl::StrCat("'", word, "'"));
  }
}

void Parser::expect_end() const {
  if (peek().sort != kEnd) expected("the end of the statement");
}

void Parser::expected(std::string_view what) const {
  const Token& token = peek();
  std::string found = absl::StrCat("'", printable(utf8_prefix(text_at(token.place), 40)), "'");
  if (token.sort == kEnd) found = "the end of the statement";
  if (token.sort == kString) found = "a string";  // It may hold a password.
  fail_at(token.place, ErrorKind::kInvalidInput, "expected ", what, ", but found ", found);
}

void Parser::unsupported(std::string_view what) const {
  fail_at(peek().place, ErrorKind::kUnsupported, what, " is not supported");
}

Place Parser::since(const Place& start) const {
  Place place = start;
  place.end = std::max(start.begin, next_ == 0 ? 0 : tokens_[next_ - 1].place.end);
  return place;
}

std::string_view Parser::text_at(const Place& place) const {
  return text_.substr(place.begin, place.end - place.begin);
}

std::string Parser::name() {
  if (peek().sort != kWord && peek().sort != kQuotedName) expected("a name");
  return lower_case(take().text);
}

std::vector<std::string> Parser::names() {
  expect("(");
  std::vector<std::string> all = {name()};
  while (accept(",")) all.push_back(name());
  expect(")");
  return all;
}

std::string Parser::string() {
  if (peek().sort != kString) expected("a string");
  std::string text;
  while (peek().sort == kString) text += take().text;
  return text;
}

std::int64_t Parser::integer() {
  const auto number = peek().sort == kNumber ? parse_integer(peek().text) : std::nullopt;
  if (!number) expected("a whole number");
  take();
  return *number;
}

ast::TableName Parser::table_name() {
  const Place start = peek().place;
  ast::TableName named{.table = name()};
  if (accept(".")) {
    named.database = std::exchange(named.table, name());
  } else if (const size_t dot = named.table.find('.'); dot != std::string::npos) {
    // Hive also takes both names in one pair of backquotes, and once printed them so.
    named.database = named.table.substr(0, dot);
    named.table.erase(0, dot + 1);
  }
  named.place = since(start);
  return named;
}

ast::Properties Parser::properties() {
  ast::Properties all;
  expect("(");
  for (bool more = true; more; more = accept(",")) {
    const std::string key = string();
    expect("=");
    all[key] = string();
  }
  expect(")");
  return all;
}

Parser::Deeper::Deeper(Parser& parser) : parser_(parser), outer_reach_(parser.reach_) {
  check_depth(parser.depth_ + 1, parser.peek().place);
  parser.reach_ = ++parser.depth_;
}

Parser::Deeper::~Deeper() {
  --parser_.depth_;
  parser_.reach_ = std::max(parser_.reach_, outer_reach_);
}

void Parser::Deeper::wrap() { check_depth(++parser_.reach_, parser_.peek().place); }

std::string quoted_name(std::string_view name) {
  return absl::StrCat("`", absl::StrReplaceAll(name, {{"`", "``"}}), "`");
}

}  // namespace skep::query
