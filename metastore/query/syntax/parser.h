#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "query/syntax/place.h"
#include "query/syntax/query.h"
#include "query/syntax/write.h"

namespace skep::query {

struct Token {
  enum class Sort : std::uint8_t { kWord, kQuotedName, kString, kNumber, kSymbol, kEnd };

  Sort sort = Sort::kEnd;
  std::string text;  ///< A word in lower case; a quoted name or a string with its escapes undone.
  Place place;
  size_t span = 0;  ///< Of a `(`: how far ahead its `)` is, or else the end.
};

/// A cursor over the tokens of one statement, with the pieces of grammar that all statements share.
/// Keywords are given in lower case. What does not fit throws, with its place and what would have.
class Parser {
 public:
  /// `text` must outlive it.
  explicit Parser(std::string_view text);

  [[nodiscard]] const Token& peek(size_t ahead = 0) const;
  const Token& take();

  /// Whether these keywords or symbols come next. They are separated by spaces: `if not exists`.
  [[nodiscard]] bool at(std::string_view words) const { return at(words, 0); }
  [[nodiscard]] bool at(std::string_view words, size_t ahead) const;
  /// Whether the token is one of these, which are separated by spaces.
  [[nodiscard]] bool at_any(std::string_view words, size_t ahead = 0) const;
  /// The same, and takes them if they do.
  bool accept(std::string_view words);
  void expect(std::string_view words);
  void expect_end() const;
  [[noreturn]] void expected(std::string_view what) const;
  /// For Hive's syntax that Skep does not run.
  [[noreturn]] void unsupported(std::string_view what) const;

  /// From `start` to the end of the last token taken.
  [[nodiscard]] Place since(const Place& start) const;
  [[nodiscard]] std::string_view text_at(const Place& place) const;

  /// In lower case.
  std::string name();
  /// `(a, b)`
  std::vector<std::string> names();
  /// Strings that follow one another are one.
  std::string string();
  std::int64_t integer();
  ast::TableName table_name();
  /// `('key' = 'value', ...)`
  ast::Properties properties();

  /// Counts one level of nesting while it lives, and throws at the limit.
  class Deeper {
   public:
    explicit Deeper(Parser& parser);
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper();

    /// Counts one more level above all that was read while it lived, as in `a + b + c`.
    void wrap();

   private:
    Parser& parser_;
    int outer_reach_;
  };

 private:
  std::string_view text_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
  int reach_ = 0;  ///< The greatest depth under the innermost `Deeper`.
};

Type parse_type(Parser& parser);
ast::Expr parse_expression(Parser& parser);
/// With its WITH, and in the FROM-first form too.
ast::Query parse_query(Parser& parser);
/// `PARTITION (...)`. Empty if that does not come next.
ast::PartitionSpec parse_partition_spec(Parser& parser);
/// `[ROW FORMAT ...] [STORED ...]`
ast::Storage parse_storage(Parser& parser);

/// The whole of `text`, as for a view.
ast::Query parse_query(std::string_view text);

/// In backquotes.
std::string quoted_name(std::string_view name);

}  // namespace skep::query
