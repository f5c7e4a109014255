#include "query/handlers/mongo/address.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <mutex>

#include "base/error.h"
#include "query/formats/byte_stream.h"
#include "query/handlers/definition.h"

namespace skep::query::mongo {
namespace {

constexpr const char* kUriKey = "mongo.uri";
constexpr const char* kFileKey = "mongo.properties.path";

/// Else the driver leaves a file of counters in /dev/shm for each process. It is set before there
/// are threads.
[[maybe_unused]] const int kHasNoCounters = ::setenv("MONGOC_DISABLE_SHM", "1", 0);

void start_driver() {
  static std::once_flag once;
  std::call_once(once, [] {
    mongoc_log_set_handler(nullptr, nullptr);  // It would print parts of URIs.
    mongoc_init();
  });
}

/// As Java writes one: with a backslash before `:`, `=` and the like.
std::string unescaped(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    if (is_escape) ++i;
    if (is_escape && absl::ascii_isalpha(text[i]))
      fail(ErrorKind::kUnsupported, "Escaped letters are not supported in ", kFileKey);
    plain += text[i];
  }
  return plain;
}

void add_file(const Files& files, std::string_view path, Parameters& properties) {
  constexpr std::int64_t kMostBytes = 1 << 20;
  if (files.is_confined()) {
    fail(ErrorKind::kForbidden, kFileKey,
         " is not allowed over HiveServer2, where every user could name the file and use its "
         "password. Give the table a ",
         kUriKey, " instead, whose password is never shown");
  }
  const std::vector<DataFile> found = files.data_files(files.qualify(path));
  if (found.size() != 1 || found[0].size == 0 || found[0].size > kMostBytes)
    fail(ErrorKind::kInvalidInput, "There is no file of properties at the ", kFileKey);
  const std::string text =
      absl::StrReplaceAll(ByteStream(files.open(found[0]), found[0].size).peek(kMostBytes),
                          {{"\\\r\n", ""}, {"\\\n", ""}});
  Parameters read;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    const size_t end = line.find_first_of("=: \t");
    if (!line.starts_with("mongo.") || end == std::string_view::npos) continue;
    std::string_view value = absl::StripLeadingAsciiWhitespace(line.substr(end));
    if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
    read[std::string(line.substr(0, end))] = unescaped(value);
  }
  read.erase("mongo.columns.mapping");  // Hive's SerDe does not read the file.
  properties.merge(read);
}

/// Over HiveServer2, a table must not borrow the server's own files, sockets or identity.
void check_borrows_nothing_local(const mongoc_uri_t* uri) {
  const auto refuse = [](std::string_view what) {
    fail(ErrorKind::kForbidden, kUriKey, " may not have ", what, " over HiveServer2");
  };
  for (const char* option : {MONGOC_URI_TLSCAFILE, MONGOC_URI_TLSCERTIFICATEKEYFILE}) {
    if (mongoc_uri_has_option(uri, option)) refuse(absl::StrCat("the local file of ", option));
  }
  for (const auto* host = mongoc_uri_get_hosts(uri); host != nullptr; host = host->next) {
    if (host->family == AF_UNIX) refuse("a local socket");
  }
  const char* const mechanism = mongoc_uri_get_auth_mechanism(uri);
  if (mechanism != nullptr && !absl::StartsWithIgnoreCase(mechanism, "SCRAM-") &&
      !absl::EqualsIgnoreCase(mechanism, "PLAIN"))
    refuse("an authMechanism other than SCRAM or PLAIN");
}

void limit_waits(mongoc_uri_t* uri, std::chrono::milliseconds timeout) {
  const auto most = static_cast<std::int32_t>(
      std::clamp<std::int64_t>(timeout.count(), 1, std::numeric_limits<std::int32_t>::max()));
  for (const char* option : {MONGOC_URI_CONNECTTIMEOUTMS, MONGOC_URI_SOCKETTIMEOUTMS,
                             MONGOC_URI_SERVERSELECTIONTIMEOUTMS}) {
    const std::int32_t own = mongoc_uri_get_option_as_int32(uri, option, most);
    mongoc_uri_set_option_as_int32(uri, option, own > 0 ? std::min(own, most) : most);
  }
}

std::string hosts_of(const mongoc_uri_t* uri) {
  if (const char* const name = mongoc_uri_get_srv_hostname(uri)) return name;
  std::vector<std::string> hosts;
  for (const auto* host = mongoc_uri_get_hosts(uri); host != nullptr; host = host->next)
    hosts.emplace_back(&host->host_and_port[0]);
  return absl::StrJoin(hosts, ",");
}

}  // namespace

Parameters properties_of(const Context& context, const hms::Table& table) {
  Parameters properties = handler_properties(table);
  if (properties.contains(kFileKey)) add_file(context.files, properties.at(kFileKey), properties);
  return properties;
}

Address address_of(const Context& context, const Parameters& properties) {
  const std::string text(absl::StripAsciiWhitespace(parameter(properties, kUriKey)));
  if (text.empty())
    fail(ErrorKind::kInvalidInput, "A MongoDB table needs ", kUriKey, " or ", kFileKey);
  // The driver takes no collection. With a space or a second `@`, part of a password could be
  // taken for the host, or not be masked.
  static const RE2 kForm(
      R"re(([a-z+]+://(?:[^/@\s\x00]*@)?[^/@\s\x00]+/[^.?@\s\x00]+)\.([^?@\s\x00]+)(\?[^\s\x00]*)?)re");
  std::string start;
  std::string collection;
  std::string options;
  std::shared_ptr<mongoc_uri_t> uri;
  if (RE2::FullMatch(text, kForm, &start, &collection, &options)) {
    start_driver();
    uri.reset(mongoc_uri_new_with_error((start + options).c_str(), nullptr), mongoc_uri_destroy);
    const std::unique_ptr<char, void (*)(void*)> name(mongoc_uri_unescape(collection.c_str()),
                                                      bson_free);
    collection = name ? name.get() : "";
  }
  if (!uri || collection.empty() || mongoc_uri_get_database(uri.get()) == nullptr) {
    fail(ErrorKind::kInvalidInput, kUriKey,
         " is not of the form mongodb://[name:password@]host[:port]/database.collection[?options]"
         ", with valid options and with special characters written as %XX");
  }
  if (context.files.is_confined()) check_borrows_nothing_local(uri.get());
  limit_waits(uri.get(), context.settings.handler_timeout);
  return {uri, mongoc_uri_get_database(uri.get()), std::move(collection),
          "MongoDB at " + hosts_of(uri.get())};
}

}  // namespace skep::query::mongo
