#include "security/principal_rules.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>
#include <skep/wire/principal.h>

#include <optional>

#include "base/text.h"
#include "security/identity.h"

namespace skep::security {
namespace {

/// `$0` is the realm, and `$1` on are the components. Nothing if there is no such component.
std::optional<std::string> filled_in(std::string_view format, const wire::Principal& principal) {
  static const RE2 kUpToParameter(R"(([^$]*)\$(\d{1,3}))");
  std::string text;
  std::string literal;
  for (size_t number = 0; RE2::Consume(&format, kUpToParameter, &literal, &number);) {
    if (number > principal.components.size()) return std::nullopt;
    text += literal + (number == 0 ? principal.realm : principal.components[number - 1]);
  }
  return text.append(format);
}

/// From Java's `$1` to RE2's `\1`.
std::string as_rewrite(const std::string& replacement) {
  std::string rewrite;
  for (size_t i = 0; i < replacement.size(); ++i) {
    const bool is_escaped = replacement[i] == '\\' && i + 1 < replacement.size();
    const char character = replacement[is_escaped ? ++i : i];
    if (character == '\\') rewrite += '\\';
    rewrite += character == '$' && !is_escaped ? '\\' : character;
  }
  return rewrite;
}

}  // namespace

/// `RULE:[COUNT:FORMAT](FILTER)s/FROM/TO/g/L`, or `DEFAULT`.
struct PrincipalRules::Rule {
  /// Takes it off the start of `text`. False if it is malformed.
  bool parse(std::string_view& text) {
    static const RE2 kRule(
        R"((?:DEFAULT|RULE:\[(\d{1,3}):([^\]]*)\](?:\(([^)]*)\))?(?:s/([^/]*)/([^/]*)/(g)?)?)/?(L)?\s*)");
    std::optional<std::string> filter_text;
    std::optional<std::string> from_text;
    if (!RE2::Consume(&text, kRule, &count, &format, &filter_text, &from_text, &to, &repeats,
                      &lowers))
      return false;
    if (filter_text && !filter.emplace(*filter_text, RE2::Quiet).ok()) return false;
    if (count && !filled_in(format, {std::vector<std::string>(*count)})) return false;
    to = as_rewrite(to);
    std::string fault;
    return !from_text ||
           (from.emplace(*from_text, RE2::Quiet).ok() && from->CheckRewriteString(to, &fault));
  }

  [[nodiscard]] std::optional<std::string> apply(const wire::Principal& principal,
                                                 const std::string& default_realm) const {
    std::string name = principal.components.front();
    if (count) {
      if (count != principal.components.size()) return std::nullopt;
      name = *filled_in(format, principal);
      if (filter && !RE2::FullMatch(name, *filter)) return std::nullopt;
      if (from && repeats.empty()) RE2::Replace(&name, *from, to);
      if (from && !repeats.empty()) RE2::GlobalReplace(&name, *from, to);
    } else if (principal.realm != default_realm) {
      return std::nullopt;
    }
    return lowers.empty() ? name : lower_case(name);
  }

  std::optional<size_t> count;  ///< Nothing for `DEFAULT`.
  std::string format;
  std::optional<RE2> filter;
  std::optional<RE2> from;
  std::string to;
  std::string repeats;
  std::string lowers;
};

PrincipalRules::PrincipalRules(std::string_view rules, std::string default_realm)
    : default_realm_(std::move(default_realm)) {
  for (rules = absl::StripAsciiWhitespace(rules); !rules.empty();) {
    const std::string_view line = rules.substr(0, rules.find('\n'));
    auto rule = std::make_shared<Rule>();
    if (!rule->parse(rules))
      fail(ErrorKind::kInvalidInput, "hadoop.security.auth_to_local has a malformed rule: ", line);
    rules_.push_back(std::move(rule));
  }
}

std::string PrincipalRules::user_of(std::string_view principal) const {
  const auto is_plain = [](std::string_view name) {
    return name.find_first_of("/@") == std::string_view::npos;
  };
  if (is_plain(principal)) return std::string(principal);
  wire::Principal parts;
  try {
    parts = wire::Principal::parse(principal);
  } catch (const Error& error) {
    refuse(error.what());
  }
  if (parts.components.front() == "WELLKNOWN") refuse("an anonymous principal is no user");
  if (parts.realm.empty()) parts.realm = default_realm_;
  for (const auto& rule : rules_) {
    const auto name = rule->apply(parts, default_realm_);
    if (!name) continue;
    if (!name->empty() && is_plain(*name)) return *name;
    refuse("hadoop.security.auth_to_local turns ", principal, " into '", *name,
           "', which is not a plain name");
  }
  refuse("no rule of hadoop.security.auth_to_local applies to ", principal);
}

}  // namespace skep::security
