#include "model/filter_lexer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "base/error.h"

namespace skep {
namespace {

using Kind = FilterToken::Kind;

/// Whether `text` starts like `shape`, in which `9` stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape, [](char got, char wanted) {
    return wanted == '9' ? absl::ascii_isdigit(static_cast<unsigned char>(got)) : got == wanted;
  });
}

size_t end_of_digits(std::string_view text, size_t from) {
  return std::min(text.size(), text.find_first_not_of("0123456789", from));
}

/// The length of the bare date or timestamp that starts `text`, or zero.
size_t time_length(std::string_view text) {
  constexpr std::string_view kDate = "9999-99-99";
  constexpr std::string_view kTimestamp = "9999-99-99 99:99:99";
  if (!has_shape(text, kTimestamp)) return has_shape(text, kDate) ? kDate.size() : 0;
  const bool has_fraction = text.substr(kTimestamp.size()).starts_with('.');
  return has_fraction ? end_of_digits(text, kTimestamp.size() + 1) : kTimestamp.size();
}

size_t word_length(std::string_view text) {
  const auto* end = std::ranges::find_if(text, [](unsigned char character) {
    return absl::ascii_isascii(character) && !absl::ascii_isalnum(character) && character != '_' &&
           character != '.';
  });
  return static_cast<size_t>(end - text.begin());
}

}  // namespace

bool FilterToken::is(std::string_view spelling) const {
  return (kind == Kind::kWord || kind == Kind::kSymbol) && absl::EqualsIgnoreCase(text, spelling);
}

FilterToken FilterLexer::next() {
  position_ = std::min(text_.size(), text_.find_first_not_of(" \t\r\n", position_));
  const std::string_view rest = text_.substr(position_);
  if (rest.empty()) return take(Kind::kEnd, 0);
  if (rest.starts_with('"') || rest.starts_with('\'')) return take_quoted(Kind::kString);
  if (rest.starts_with('`')) return take_quoted(Kind::kQuotedKey);
  if (const size_t length = time_length(rest)) return take(Kind::kTime, length);
  if (has_shape(rest, "-9")) return take(Kind::kInteger, end_of_digits(rest, 1));
  if (const size_t length = word_length(rest)) {
    return take(length == end_of_digits(rest, 0) ? Kind::kInteger : Kind::kWord, length);
  }
  for (const std::string_view symbol : {"<=", ">=", "<>", "!=", "=", "<", ">", "(", ")", ","}) {
    if (rest.starts_with(symbol)) return take(Kind::kSymbol, symbol.size());
  }
  filter_syntax_error(position_, absl::StrCat("unexpected '", rest.substr(0, 1), "'"));
}

FilterToken FilterLexer::take(Kind kind, size_t length) {
  const FilterToken token{kind, text_.substr(position_, length), position_};
  position_ += length;
  return token;
}

FilterToken FilterLexer::take_quoted(Kind kind) {
  const char quote = text_[position_];
  for (size_t at = position_ + 1; at < text_.size(); at += text_[at] == '\\' ? 2 : 1) {
    if (text_[at] != quote) continue;
    FilterToken token = take(kind, at + 1 - position_);
    token.text = token.text.substr(1, token.text.size() - 2);
    return token;
  }
  filter_syntax_error(position_, "the quote is not closed");
}

void filter_syntax_error(size_t position, std::string_view problem) {
  fail(ErrorKind::kFailed, "Error parsing partition filter; ", problem, " at position ",
       position + 1);
}

}  // namespace skep
