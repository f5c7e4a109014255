#include "query/spark/foreign_syntax.h"

#include <absl/strings/str_cat.h>

#include "query/syntax/parser.h"

namespace skep::query::spark {
namespace {

constexpr std::string_view kStandIn = " SELECT 1";

bool is_name(const Token& token) {
  return token.sort == Token::Sort::kWord || token.sort == Token::Sort::kQuotedName;
}

/// Of those, the one that comes next, or nothing.
std::string_view feature_at(const Parser& parser) {
  if (parser.at("using") && parser.peek(1).sort == Token::Sort::kString) return "run a script";
  const bool calls = parser.at(".", 1) && parser.at("(", 3) && is_name(parser.peek(2));
  return calls ? "call a function of a database" : "";
}

void find_parts(std::string_view text, ForeignStatement& found) {
  for (Parser parser(text); parser.peek().sort != Token::Sort::kEnd; parser.take()) {
    if (found.feature.empty()) found.feature = feature_at(parser);
    if (!parser.at_any("from join ,") || !is_name(parser.peek(1))) continue;
    const bool has_database = parser.at(".", 2) && is_name(parser.peek(3));
    found.names.push_back(has_database ? ast::TableName{parser.peek(1).text, parser.peek(3).text}
                                       : ast::TableName{"", parser.peek(1).text});
  }
}

/// Moves to the next of these words that is outside all brackets. False if there is none.
bool seek(Parser& parser, std::string_view words) {
  for (size_t inside = 0; parser.peek().sort != Token::Sort::kEnd; parser.take()) {
    if (inside > 0) {
      --inside;
    } else if (parser.at_any(words)) {
      return true;
    } else {
      inside = parser.peek().span;
    }
  }
  return false;
}

/// Moves to the query of CREATE TABLE AS.
bool seek_definition(Parser& parser) {
  while (seek(parser, "as")) {
    parser.take();
    if (parser.at_any("select with from map reduce")) return true;
  }
  return false;
}

}  // namespace

std::optional<ForeignStatement> find_foreign_query(std::string_view statement) {
  Parser parser(statement);
  size_t start = 0;  // Of what belongs to the frame, and its end.
  size_t end = 0;
  if (parser.at("create")) {
    if (!parser.at_any("table external temporary", 1) || !seek_definition(parser)) return {};
    end = parser.peek().place.begin;
  } else if (!parser.at_any("select with from insert map reduce (")) {
    return {};
  } else if (seek(parser, "insert")) {
    start = parser.peek().place.begin;
    if (!seek(parser, "select map reduce from")) return {};
    end = parser.peek().place.begin;
    if (seek(parser, "insert")) return {};
  }
  ForeignStatement found{.query = absl::StrCat(statement.substr(0, start), statement.substr(end)),
                         .frame = absl::StrCat(statement.substr(start, end - start), kStandIn)};
  find_parts(found.query, found);
  if (found.feature.empty()) return {};
  return found;
}

}  // namespace skep::query::spark
