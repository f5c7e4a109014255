#pragma once

#include <cstdint>
#include <string_view>

namespace skep {

struct FilterToken {
  enum class Kind : std::uint8_t { kEnd, kWord, kQuotedKey, kString, kInteger, kTime, kSymbol };

  /// Whether this is the symbol or keyword `spelling`, in any case.
  [[nodiscard]] bool is(std::string_view spelling) const;

  Kind kind = Kind::kEnd;
  std::string_view text;  ///< Without its quotes. Backslashes are kept, as Hive keeps them.
  size_t position = 0;
};

/// Cuts a filter into tokens. Copying it is cheap, which is how the parser looks ahead.
class FilterLexer {
 public:
  explicit FilterLexer(std::string_view text) : text_(text) {}

  FilterToken next();

 private:
  FilterToken take(FilterToken::Kind kind, size_t length);
  FilterToken take_quoted(FilterToken::Kind kind);

  std::string_view text_;
  size_t position_ = 0;
};

[[noreturn]] void filter_syntax_error(size_t position, std::string_view problem);

}  // namespace skep
