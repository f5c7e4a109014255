// `parse_url` and `parse_url_tuple`, which read an address as Java's URL class does.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/regex.h"
#include "query/functions/text/text.h"
#include "query/value/java_string.h"

namespace skep::query::strings {
namespace {

using Part = std::optional<std::string_view>;

/// Java takes any other for a malformed address.
constexpr auto kProtocols =
    std::to_array<std::string_view>({"http", "https", "ftp", "file", "mailto", "netdoc"});

struct Url {
  std::string protocol;
  Part authority;
  Part user;
  std::string_view host;
  std::string_view file;  ///< The path and the query.
  std::string_view path;
  Part query;
  Part reference;
};

/// Cuts `text` at the first `mark`, and returns what followed that.
Part cut_at(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

bool is_port(std::string_view text) {
  const auto port = parse_integer(text);
  return text.empty() || (port && *port >= -1 && *port <= INT32_MAX);
}

/// Whether it is valid.
bool read_authority(Url& url, std::string_view text) {
  url.authority = text;
  if (std::ranges::count(text, '@') > 1) return true;
  if (const Part host = cut_at(text, '@')) url.user = std::exchange(text, *host);
  const size_t end = text.starts_with('[') ? text.find(']') + 1 : text.find(':');
  url.host = text.substr(0, end);
  text.remove_prefix(url.host.size());
  return text.empty() || (absl::ConsumePrefix(&text, ":") && is_port(text));
}

std::optional<Url> read_url(std::string_view text) {
  text = java_trim(text);
  if (absl::StartsWithIgnoreCase(text, "url:")) text.remove_prefix(4);
  Url url;
  const Part after_protocol = cut_at(text, ':');
  if (!after_protocol) return std::nullopt;
  url.protocol = absl::AsciiStrToLower(std::exchange(text, *after_protocol));
  if (url.protocol == "jar") fail(ErrorKind::kUnsupported, "jar: addresses are not supported");
  if (std::ranges::find(kProtocols, url.protocol) == kProtocols.end()) return std::nullopt;
  url.reference = cut_at(text, '#');
  if (url.protocol == "mailto") {
    if (text.empty()) return std::nullopt;
    url.reference.reset();
  } else if (!text.starts_with("////") && absl::ConsumePrefix(&text, "//")) {
    const std::string_view authority = text.substr(0, text.find_first_of("/?"));
    if (!read_authority(url, authority)) return std::nullopt;
    text.remove_prefix(authority.size());
  }
  url.file = url.path = text;
  url.query = cut_at(url.path, '?');
  return url;
}

MaybeText part_of(const Url& url, std::string_view name) {
  const auto parts = std::to_array<std::pair<std::string_view, Part>>({{"HOST", url.host},
                                                                       {"PATH", url.path},
                                                                       {"QUERY", url.query},
                                                                       {"REF", url.reference},
                                                                       {"PROTOCOL", url.protocol},
                                                                       {"FILE", url.file},
                                                                       {"AUTHORITY", url.authority},
                                                                       {"USERINFO", url.user}});
  for (const auto& [known, part] : parts) {
    if (known == name) return MaybeText(part);
  }
  return std::nullopt;
}

/// Hive puts the key in a regular expression as it is.
MaybeText parameter(const Url& url, std::string_view key) {
  if (!url.query) return std::nullopt;
  Matcher matcher(absl::StrCat("(&|^)", key, "=([^&]*)"), *url.query);
  return matcher.find() ? MaybeText(matcher.group(2)) : std::nullopt;
}

Term parse_url(const Call& call) {
  call.expect(2, 3);
  return value_function(
      call, Kind::kString,
      each_argument(call, [](const Call& of, size_t i) { return of.as(i, Kind::kString); }),
      [](const Value::List& in) -> Value {
        if (std::ranges::any_of(in, &Value::is_null)) return {};
        const auto url = read_url(in[0].text());
        if (!url) return {};
        if (in.size() == 2) return text_value(part_of(*url, in[1].text()));
        return in[1].text() == "QUERY" ? text_value(parameter(*url, in[2].text())) : Value{};
      });
}

Value parts_of(const Value::List& in) {
  const auto url = in[0].is_null() ? std::nullopt : read_url(in[0].text());
  Value::List row(in.size() - 1);
  for (size_t i = 0; url && i < row.size(); ++i) {
    if (in[i + 1].is_null()) continue;
    std::string_view name = in[i + 1].text();
    const bool is_key = absl::ConsumePrefix(&name, "QUERY:");
    row[i] = text_value(is_key ? parameter(*url, name) : part_of(*url, name));
  }
  return single_row(std::move(row));
}

Term parse_url_tuple(const Call& call) {
  call.expect(2, SIZE_MAX);
  return value_function(call, single_row_type(call.arguments.size() - 1),
                        each_argument(call, only_text), parts_of);
}

}  // namespace

std::vector<Function> url_functions() {
  return {
      {"parse_url",
       "parse_url(url, part[, key]) - its HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or "
       "USERINFO",
       parse_url},
      {"parse_url_tuple", "parse_url_tuple(url, part or QUERY:key, ...) - a row of those parts",
       parse_url_tuple, Function::Role::kGenerator},
  };
}

}  // namespace skep::query::strings
