#include "query/functions/text/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <absl/strings/ascii.h>
#include <pcre2.h>

#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "query/functions/text/regex_syntax.h"
#include "query/functions/text/text.h"
#include "query/value/java_string.h"

namespace skep::query::strings {
namespace {

constexpr size_t kMostPatterns = 256;
constexpr std::uint32_t kMostSteps = 500'000'000;
constexpr std::uint32_t kMostKibibytes = 256 * 1024;

PCRE2_SPTR bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string message(int error) {
  std::array<char, 256> text{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

[[noreturn]] void invalid_replacement(std::string_view reason) {
  fail(ErrorKind::kInvalidInput, "cannot use a regular expression's replacement: ", reason);
}

}  // namespace

struct Matcher::Compiled {
  explicit Compiled(std::string_view java_pattern) : pattern(java_pattern) {
    const std::string spelt = pcre_pattern(pattern);
    int error = 0;
    size_t offset = 0;
    code.reset(pcre2_compile(bytes(spelt), spelt.size(), PCRE2_UTF, &error, &offset, nullptr));
    if (!code) invalid_pattern(pattern, message(error));
    pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
    match.reset(pcre2_match_data_create_from_pattern(code.get(), nullptr));
    groups = static_cast<int>(pcre2_get_ovector_count(match.get())) - 1;
    pcre2_set_match_limit(limits.get(), kMostSteps);
    pcre2_set_heap_limit(limits.get(), kMostKibibytes);
  }

  std::string pattern;
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match{nullptr,
                                                                       pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> limits{
      pcre2_match_context_create(nullptr), pcre2_match_context_free};
  int groups = 0;
};

std::shared_ptr<Matcher::Compiled> Matcher::compiled(std::string_view pattern) {
  thread_local std::map<std::string_view, std::shared_ptr<Compiled>> known;
  if (const auto found = known.find(pattern); found != known.end()) return found->second;
  if (known.size() == kMostPatterns) known.clear();
  auto made = std::make_shared<Compiled>(pattern);
  known.emplace(made->pattern, made);
  return made;
}

Matcher::Matcher(std::string_view pattern, std::string_view text)
    : compiled_(compiled(pattern)), text_(repaired(text, buffer_)) {}

bool Matcher::find() {
  if (next_ > text_.size()) return false;
  const auto match = [&](std::uint32_t options) {
    return pcre2_match(compiled_->code.get(), bytes(text_), text_.size(), next_,
                       PCRE2_NO_UTF_CHECK | options, compiled_->match.get(),
                       compiled_->limits.get());
  };
  int result = match(0);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = match(PCRE2_NO_JIT);
  if (result == PCRE2_ERROR_NOMATCH) return false;
  if (result < 0) invalid_pattern(compiled_->pattern, message(result));
  const size_t* bounds = pcre2_get_ovector_pointer(compiled_->match.get());
  start_ = bounds[0];
  end_ = bounds[1];
  next_ = start_ == end_ ? next_character(text_, end_) : end_;
  return true;
}

std::optional<std::string_view> Matcher::group(int number) const {
  if (number < 0 || number > compiled_->groups) {
    invalid_pattern(compiled_->pattern, absl::StrCat("it has no group ", number));
  }
  const size_t* bounds =
      pcre2_get_ovector_pointer(compiled_->match.get()) + (2 * static_cast<size_t>(number));
  if (bounds[0] == PCRE2_UNSET) return std::nullopt;
  return text_.substr(bounds[0], bounds[1] - bounds[0]);
}

int Matcher::referenced_group(std::string_view& replacement) const {
  if (replacement.starts_with('{')) {
    const size_t close = replacement.find('}');
    if (close == std::string_view::npos) invalid_replacement("a ${ has no }");
    const std::string name(replacement.substr(1, close - 1));
    replacement.remove_prefix(close + 1);
    const int number = pcre2_substring_number_from_name(compiled_->code.get(), bytes(name));
    if (number < 0) invalid_replacement(absl::StrCat("no group is named ", printable(name)));
    return number;
  }
  int number = -1;
  while (!replacement.empty() && absl::ascii_isdigit(static_cast<unsigned char>(replacement[0]))) {
    const int longer = (std::max(number, 0) * 10) + (replacement[0] - '0');
    if (number >= 0 && longer > compiled_->groups) break;
    number = longer;
    replacement.remove_prefix(1);
  }
  if (number < 0) invalid_replacement("a $ names no group; write \\\\$ for the sign itself");
  return number;
}

void Matcher::append_replacement(std::string& out, std::string_view replacement) const {
  while (!replacement.empty()) {
    const char first = replacement[0];
    replacement.remove_prefix(1);
    if (first == '$') {
      out += group(referenced_group(replacement)).value_or("");
      check_result_size(out.size());
    } else if (first == '\\') {
      if (replacement.empty()) invalid_replacement("it ends in a backslash");
      out += replacement[0];
      replacement.remove_prefix(1);
    } else {
      out += first;
    }
  }
}

std::string Matcher::replace_all(std::string_view replacement) {
  std::string out;
  size_t copied = 0;
  while (find()) {
    out += text_.substr(copied, start_ - copied);
    append_replacement(out, replacement);
    check_result_size(out.size());
    copied = end_;
  }
  return out.append(text_.substr(copied));
}

std::vector<std::string_view> Matcher::split(size_t most) {
  std::vector<std::string_view> parts;
  size_t from = 0;
  while (parts.size() + 1 < most && find()) {
    if (end_ == 0) continue;  // An empty match at the start makes no empty part.
    parts.push_back(text_.substr(from, start_ - from));
    from = end_;
  }
  parts.push_back(text_.substr(from));
  return parts;
}

}  // namespace skep::query::strings
