#include "sql/server_url.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>
#include <skep/partition_name.h>

#include "base/error.h"
#include "base/text.h"

namespace skep::sql {
namespace {

[[noreturn]] void refuse(std::string_view cause) {
  fail(ErrorKind::kInvalidInput, "the URL of the store ", cause);
}

/// Partition names have the same escapes as URLs.
std::string decoded(std::string_view text) {
  return unescape_partition_text(absl::StripAsciiWhitespace(text));
}

ServerUrl::Host parse_host(std::string_view text) {
  static const RE2 kHost(R"((?:\[([^\]]+)\]|([^:\[\]]*))(?::(\d{1,5}))?)");
  std::string bracketed;
  std::string plain;
  std::string port;
  const bool is_valid =
      RE2::FullMatch(absl::StripAsciiWhitespace(text), kHost, &bracketed, &plain, &port);
  const std::int64_t number = parse_integer(port).value_or(0);
  if (!is_valid || number > 65535)
    refuse("has no valid HOST[:PORT]; in a password, write ? as %3F");
  return {decoded(bracketed + plain), static_cast<int>(number)};
}

std::optional<std::int64_t> take_number(ServerUrl& url, const std::string& name) {
  const auto text = url.take(name);
  if (!text) return std::nullopt;
  const auto number = parse_integer(*text);
  if (!number || *number < 0 || *number > 10'000'000) refuse("needs a number for " + name);
  return number;
}

void take_common_options(ServerUrl& url) {
  url.credentials.user = url.take("user").value_or(url.credentials.user);
  url.credentials.password = url.take("password").value_or(url.credentials.password);
  url.creates_database = url.take_flag("createdatabaseifnotexist").value_or(false);
  if (const auto size = take_number(url, "maxpoolsize"); size > 0)
    url.most_readers = static_cast<size_t>(*size);
  if (const auto time = take_number(url, "connecttimeout"); time > 0) {
    // Each is the unit of that database's JDBC driver.
    url.connect_timeout =
        url.scheme.starts_with("postgres")
            ? std::chrono::seconds(*time)
            : std::chrono::ceil<std::chrono::seconds>(std::chrono::milliseconds(*time));
  }
}

}  // namespace

ServerUrl ServerUrl::parse(std::string_view text, const Credentials& defaults) {
  absl::ConsumePrefix(&text, "jdbc:");
  using Halves = std::pair<std::string_view, std::string_view>;
  const auto split = [](std::string_view whole, auto at) -> Halves {
    return absl::StrSplit(whole, absl::MaxSplits(at, 1));
  };
  const auto [address, query] = split(text, '?');
  auto [scheme, rest] = split(address, ':');
  if (!absl::ConsumePrefix(&rest, "//")) refuse("must have the form SCHEME://HOST/DATABASE");
  ServerUrl url{.scheme = std::string(scheme), .credentials = defaults};

  if (const size_t at = rest.rfind('@'); at != std::string_view::npos) {
    const auto [user, password] = split(rest.substr(0, at), ':');
    url.credentials.user = decoded(user);
    if (!password.empty()) url.credentials.password = unescape_partition_text(password);
    rest.remove_prefix(at + 1);
  }
  const auto [hosts, database] = split(rest, '/');
  for (const std::string_view host : absl::StrSplit(hosts, ','))
    url.hosts.push_back(parse_host(host));
  url.database = decoded(database);
  if (url.database.empty()) refuse("names no database");
  if (absl::StrContains(database, '=')) refuse("needs a ? before its options");

  for (std::string_view option : absl::StrSplit(query, '&', absl::SkipWhitespace())) {
    absl::ConsumePrefix(&option, "amp;");  // As when it is copied out of a site file.
    const auto [name, value] = split(option, '=');
    if (name.find_first_of("@/:") != std::string_view::npos)
      refuse("has a stray ?; in a password, write it as %3F");
    url.options[lower_case(decoded(name))] = decoded(value);
  }
  take_common_options(url);
  return url;
}

std::string ServerUrl::text() const {
  const auto append_host = [](std::string* out, const Host& host) {
    *out += absl::StrContains(host.name, ':') ? "[" + host.name + "]" : host.name;
    if (host.port != 0) absl::StrAppend(out, ":", host.port);
  };
  return absl::StrCat(scheme, "://", absl::StrJoin(hosts, ",", append_host), "/", database);
}

std::optional<std::string> ServerUrl::take(const std::string& name) {
  auto option = options.extract(name);
  return option ? std::optional(std::move(option.mapped())) : std::nullopt;
}

std::optional<bool> ServerUrl::take_flag(const std::string& name) {
  const auto text = take(name);
  if (!text) return std::nullopt;
  bool value = true;  // A bare `ssl` turns it on.
  if (!text->empty() && !absl::SimpleAtob(*text, &value)) refuse("needs true or false for " + name);
  return value;
}

void ServerUrl::refuse_unknown_protection() const {
  static const RE2 kProtection(R"(\w*(?:ssl|tls|cert|keystore|truststore|gss|kerberos)\w*)");
  for (const auto& [name, value] : options) {
    if (!RE2::FullMatch(name, kProtection)) continue;
    refuse(absl::StrCat("has the option ", name, ", which Skep cannot honour; it takes sslMode, ",
                        "and PEM files in sslRootCert, sslCert and sslKey"));
  }
}

}  // namespace skep::sql
