#include "warehouse/buckets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace skep {
namespace {

bool is_s3(const Location& location) { return location.canonical_root().starts_with("s3:"); }
bool is_azure(const Location& location) { return location.canonical_root().starts_with("abfs:"); }

std::string first_of(std::initializer_list<std::string> values) {
  const auto* found = std::ranges::find_if_not(values, &std::string::empty);
  return found == values.end() ? "" : *found;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool has_variable(std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [](const char* name) { return !variable(name).empty(); });
}

/// From `host:port` or a URL.
Bucket::Endpoint endpoint_of(const std::string& text, const std::string& scheme) {
  if (!absl::StrContains(text, "://")) return {scheme, std::string(absl::StripSuffix(text, "/"))};
  const Location url = Location::parse(text);
  return {url.scheme, url.authority};
}

[[noreturn]] void not_set_up(std::string_view store, std::string_view remedy) {
  fail(ErrorKind::kUnsupported, "Skep is not set up for ", store, "; set ", remedy);
}

/// The operator's own choice of a store counts as setting it up.
bool holds_the_warehouse(const Settings& settings, bool (*is_such)(const Location&)) {
  return is_such(Location::parse(settings.warehouse)) ||
         is_such(Location::parse(settings.external_warehouse)) ||
         is_such(Location::parse(settings.default_file_system));
}

using Keys = std::function<std::string(std::string_view)>;

void describe_s3_address(const Keys& key, Bucket& bucket, S3Access& s3) {
  const std::string endpoint =
      first_of({key("endpoint"), variable("AWS_ENDPOINT_URL_S3"), variable("AWS_ENDPOINT_URL")});
  bucket.endpoint = endpoint_of(
      endpoint, absl::EqualsIgnoreCase(key("connection.ssl.enabled"), "false") ? "http" : "https");
  std::string& host = bucket.endpoint.authority;
  if (host == "s3.amazonaws.com") host.clear();  // It stands for every region.
  std::string region_in_host;
  RE2::PartialMatch(host, R"([.-]([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:vpce\.)?amazonaws\.com)",
                    &region_in_host);
  // Without an endpoint or a region, AWS is asked where the bucket is.
  s3.region = first_of({key("endpoint.region"), region_in_host, variable("AWS_REGION"),
                        variable("AWS_DEFAULT_REGION"), host.empty() ? "" : "us-east-1"});
  s3.names_bucket_in_host = !key("endpoint").empty() && absl::StrContains(host, '.') &&
                            !absl::EqualsIgnoreCase(key("path.style.access"), "true");
  s3.proxy_host = key("proxy.host");
  s3.proxy_port = static_cast<int>(parse_integer(key("proxy.port")).value_or(80));
  s3.proxy_user = key("proxy.username");
  s3.proxy_password = key("proxy.password");
}

void describe_s3(const Settings& settings, Bucket& bucket) {
  if (!settings.s3_keys.properties && !holds_the_warehouse(settings, is_s3) &&
      !has_variable({"AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION",
                     "AWS_ROLE_ARN", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"})) {
    not_set_up("S3", "fs.s3a.endpoint.region or another fs.s3a key, or AWS_REGION");
  }
  const Keys key = [&](std::string_view name) {
    return first_of({settings.s3_keys.value(absl::StrCat("fs.s3a.bucket.", bucket.name, ".", name)),
                     settings.s3_keys.value(absl::StrCat("fs.s3a.", name))});
  };
  S3Access s3;
  describe_s3_address(key, bucket, s3);
  const std::string provider = key("aws.credentials.provider");
  s3.is_anonymous =
      provider.ends_with("AnonymousAWSCredentialsProvider") && !absl::StrContains(provider, ',');
  if (absl::StrContains(provider, "AssumedRole")) s3.role = key("assumed.role.arn");
  s3.access_key = key("access.key");
  s3.secret_key = key("secret.key");
  s3.session_token = key("session.token");
  if (s3.access_key.empty() != s3.secret_key.empty())
    fail(ErrorKind::kFailed, "fs.s3a.access.key and fs.s3a.secret.key must be set together");

  const std::string encryption =
      first_of({key("encryption.algorithm"), key("server-side-encryption-algorithm")});
  const std::string encryption_key =
      first_of({key("encryption.key"), key("server-side-encryption.key")});
  if (encryption == "SSE-C" && !absl::Base64Unescape(encryption_key, &s3.customer_key))
    fail(ErrorKind::kFailed, "fs.s3a.encryption.key is not Base64");
  if (encryption.ends_with("SSE-KMS")) {
    bucket.why_no_copies =
        "a copy would not be encrypted as fs.s3a.encryption.algorithm asks; make that key the "
        "bucket's default, and leave the setting out for Skep";
  }
  bucket.secrets = {s3.access_key,
                    s3.secret_key,
                    s3.session_token,
                    s3.proxy_password,
                    encryption_key,
                    variable("AWS_ACCESS_KEY_ID"),
                    variable("AWS_SECRET_ACCESS_KEY"),
                    variable("AWS_SESSION_TOKEN")};
  bucket.vendor = std::move(s3);
}

void describe_gcs(const Settings& settings, Bucket& bucket) {
  const KeyFamily& keys = settings.gcs_keys;
  if (!keys.properties && !has_variable({"GOOGLE_APPLICATION_CREDENTIALS"}) &&
      !holds_the_warehouse(settings, [](const Location& at) { return at.scheme == "gs"; })) {
    not_set_up("Google Cloud Storage", "fs.gs.auth.type, or GOOGLE_APPLICATION_CREDENTIALS");
  }
  GcsAccess gcs{.is_anonymous = keys.value("fs.gs.auth.type") == "UNAUTHENTICATED"};
  const std::string file = first_of({keys.value("fs.gs.auth.service.account.json.keyfile"),
                                     keys.value("google.cloud.auth.service.account.json.keyfile")});
  if (!file.empty()) {
    std::ostringstream contents;
    if (!(contents << std::ifstream(file).rdbuf()))
      fail(ErrorKind::kFailed, "cannot read the service account's key file ", file);
    gcs.service_account_json = contents.str();
  }
  bucket.endpoint = endpoint_of(keys.value("fs.gs.storage.root.url"), "https");
  bucket.secrets = {gcs.service_account_json};
  bucket.vendor = std::move(gcs);
}

/// Container, account and domain.
const RE2& azure_authority() {
  static const RE2 kPattern(R"(([a-z0-9][a-z0-9-]{0,62})@([a-z0-9]+)\.dfs\.)"
                            R"((core\.(?:windows\.net|usgovcloudapi\.net|chinacloudapi\.cn)))");
  return kPattern;
}

void describe_azure(const Settings& settings, Bucket& bucket) {
  AzureAccess azure;
  const std::string authority = bucket.name;
  RE2::FullMatch(authority, azure_authority(), &bucket.name, &azure.account, &azure.domain);
  const Keys key = [&](std::string_view name) {
    const std::string general = absl::StrCat("fs.azure.", name);
    return first_of({settings.azure_keys.value(
                         absl::StrCat(general, ".", azure.account, ".dfs.", azure.domain)),
                     settings.azure_keys.value(general)});
  };
  const std::string kind = key("account.auth.type");
  if (kind == "OAuth") {
    azure.uses_managed_identity = key("account.oauth.provider.type").ends_with("MsiTokenProvider");
    azure.client_id = key("account.oauth2.client.id");
    azure.client_secret = key("account.oauth2.client.secret");
    RE2::PartialMatch(key("account.oauth2.client.endpoint"), "://[^/]+/([^/]+)", &azure.tenant);
  } else if (kind == "SAS") {
    const std::string token = key("sas.fixed.token");
    if (!token.empty()) azure.sas_token = absl::StrCat("?", absl::StripPrefix(token, "?"));
  } else {
    azure.account_key = key("account.key");
  }
  if (kind != "OAuth" && azure.account_key.empty() && azure.sas_token.empty() &&
      !has_variable({"AZURE_CLIENT_ID"})) {
    not_set_up(absl::StrCat("the Azure account ", azure.account),
               "its fs.azure.account.key or fs.azure.account.auth.type, or AZURE_CLIENT_ID");
  }
  bucket.endpoint = endpoint_of(key("abfs.endpoint"), "https");
  bucket.secrets = {azure.account_key, azure.sas_token, azure.client_secret,
                    variable("AZURE_CLIENT_SECRET")};
  bucket.vendor = std::move(azure);
}

}  // namespace

bool is_on_object_store(const Location& location) {
  return is_s3(location) || location.scheme == "gs" || is_azure(location);
}

void check_bucket_location(const Location& location) {
  static const RE2 kBucket("[a-z0-9](?:[a-z0-9._-]{0,253}[a-z0-9])?");
  const std::string authority = absl::AsciiStrToLower(location.authority);
  if (!is_azure(location)) {
    if (RE2::FullMatch(authority, kBucket)) return;
    fail(ErrorKind::kFailed, "A location on '", location.scheme, "' must have the form ",
         location.scheme, "://bucket/path, with no user, key or port");
  }
  if (!RE2::FullMatch(authority, azure_authority())) {
    fail(ErrorKind::kFailed, "A location on '", location.scheme, "' must have the form ",
         location.scheme, "://container@account.dfs.core.windows.net/path");
  }
  // Azure takes a backslash for a slash, and drops the dots that end a name.
  if (absl::StrContains(location.path, '\\') || absl::StrContains(location.path + "/", "./"))
    fail(ErrorKind::kFailed, "On Azure a name may not hold a backslash or end in a dot");
}

Bucket describe_bucket(const Settings& settings, const Location& location) {
  check_bucket_location(location);
  Bucket bucket{.name = absl::AsciiStrToLower(location.authority),
                .timeout = settings.storage_timeout,
                .ca_file = settings.storage_ca_file.path};
  (is_s3(location)      ? describe_s3
   : is_azure(location) ? describe_azure
                        : describe_gcs)(settings, bucket);
  return bucket;
}

std::string without_secrets(std::string text, const std::vector<std::string>& secrets) {
  static const RE2 kQuery(R"((https?://[^\s?]*)\?[^\s'"]*)");
  RE2::GlobalReplace(&text, kQuery, R"(\1)");
  std::vector<std::pair<std::string_view, std::string_view>> replacements;
  for (const std::string& secret : secrets) {
    if (!secret.empty()) replacements.emplace_back(secret, "***");
  }
  return absl::StrReplaceAll(text, replacements);
}

}  // namespace skep
