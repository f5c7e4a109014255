#include "base/masking.h"

#include <re2/re2.h>

namespace skep {
namespace {

RE2::Options bytes_in_any_case() {
  RE2::Options options;
  options.set_encoding(RE2::Options::EncodingLatin1);  // Or invalid UTF-8 would end a match.
  options.set_case_sensitive(false);
  return options;
}

}  // namespace

std::string masked_text(std::string text) {
  // An S3 secret may hold slashes, but digits and a slash are a port and a path.
  static const RE2 kInUrl(R"((://[^/\s:]*:)(?:\d+|\d*[^\d/\s]\S*|/\S*)@)", bytes_in_any_case());
  // Even one that is not escaped as it must be.
  static const RE2 kInMongoUrl(R"((mongodb(?:\+srv)?://[^/\s:]*:)[^'"\n]*@)", bytes_in_any_case());
  static const RE2 kInOracleUrl(R"((jdbc:oracle:\w+:[^/@\s]+/)\S+@)", bytes_in_any_case());
  // A quote that is left open runs to the end, which also keeps the time linear.
  static const RE2 kAssigned(
      R"(((?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|signature|[?&;](?:sig|key))"
      R"(|(?:api|access|account|private|secret)[._-]?key)\\?["']?\s*[=:]\s*))"
      R"((?:\\?"(?:[^"\\]|\\.)*"?|'[^']*'?|\{[^}]*\}?|[^\s&;]+))",
      bytes_in_any_case());
  RE2::GlobalReplace(&text, kAssigned, R"(\1***)");
  RE2::GlobalReplace(&text, kInUrl, R"(\1***@)");
  RE2::GlobalReplace(&text, kInMongoUrl, R"(\1***@)");
  RE2::GlobalReplace(&text, kInOracleUrl, R"(\1***@)");
  return text;
}

std::string masked_property(std::string_view key, const std::string& value) {
  // Keys of rows and maps, which formats name in their properties.
  static const RE2 kHarmless("(map|primary|foreign|record|partition|sort|bucket|row)[._-]?key",
                             bytes_in_any_case());
  static const RE2 kSensitive(
      R"(passw|passphrase|pwd|secret|token|key|credential|authorization|jaas|user\.info)"
      R"(|(^|[._-])(pass|sas)($|[._-]))",
      bytes_in_any_case());
  std::string rest(key);
  RE2::GlobalReplace(&rest, kHarmless, ".");
  return RE2::PartialMatch(rest, kSensitive) ? "***" : masked_text(value);
}

}  // namespace skep
