#include <skep/options.h>

#include <skep/error.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <set>
#include <sstream>

namespace skep {
namespace {

using std::chrono::milliseconds;

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

/// The value that the properties give a key, if any, in the type that it is assigned to.
class Value {
 public:
  /// `suffixes` are the ways to spell the key after `metastore.` or `hive.metastore.`, or the
  /// whole of a key of Skep's or Hadoop's.
  Value(const std::vector<Property>& all, std::initializer_list<std::string_view> suffixes) {
    const auto last = std::ranges::find_if(all.rbegin(), all.rend(), [&](const Property& property) {
      return std::ranges::any_of(suffixes, [&](std::string_view suffix) {
        if (suffix.starts_with("skep.") || suffix.starts_with("hadoop."))
          return property.key == suffix;
        const std::string key = "metastore." + std::string(suffix);
        return property.key == key || property.key == "hive." + key;
      });
    });
    if (last == all.rend()) return;
    origin_ = last->source + ": " + last->key;
    text_ = expand_variables(*last, all);
  }

  /// Hive's template lists its keys with empty values, which mean the default.
  template <class Option>
  void assign_to(Option& option) const {
    if (!text_.empty()) parse(option);
  }

  /// In lower case. It must be empty or one of `choices`.
  [[nodiscard]] std::string choice(std::initializer_list<std::string_view> choices) const {
    std::string chosen = lower_case(text_);
    if (chosen.empty() || std::ranges::count(choices, chosen) > 0) return chosen;
    std::string all;
    for (const std::string_view one : choices)
      all.append(all.empty() ? "one of " : ", ").append(one);
    expected(all);
  }

 private:
  [[noreturn]] void expected(const std::string& what) const {
    throw Error(ErrorKind::kInvalidInput, origin_ + " is '" + text_ + "', expected " + what);
  }

  void parse(std::string& option) const { option = text_; }

  void parse(std::vector<std::string>& option) const {
    option.clear();
    std::string words = text_;
    std::ranges::replace(words, ',', ' ');
    std::istringstream list(words);
    for (std::string word; list >> word;) option.push_back(word);
  }

  void parse(bool& option) const {
    option = lower_case(text_) == "true";
    if (!option && lower_case(text_) != "false") expected("true or false");
  }

  void parse(int& option) const {
    const char* end = text_.data() + text_.size();
    const auto parsed = std::from_chars(text_.data(), end, option);
    if (parsed.ec != std::errc() || parsed.ptr != end || option < 0) expected("a count");
  }

  void parse(milliseconds& option) const {
    const auto parsed = parse_duration(text_);
    if (!parsed) expected("a time such as 500ms, 300s or 10m");
    option = *parsed;
  }

  std::string origin_;
  std::string text_;
};

void read_security(const std::vector<Property>& properties, ClientOptions& options) {
  std::set<std::string_view> known;
  const auto value = [&](auto... suffixes) {
    known.insert({std::string_view(suffixes)...});
    return Value(properties, {suffixes...});
  };
  options.http =
      value("client.thrift.transport.mode", "client.transport.mode").choice({"binary", "http"}) ==
      "http";
  value("client.thrift.http.path").assign_to(options.http_path);

  value("use.SSL").assign_to(options.tls.enabled);
  value("truststore.path").assign_to(options.tls.truststore);
  value("truststore.password").assign_to(options.tls.truststore_password);
  value("skep.client.tls.verify.host").assign_to(options.tls.verify_host_name);
  value("skep.client.tls.certificate").assign_to(options.tls.certificate);
  value("skep.client.tls.key").assign_to(options.tls.key);
  value("skep.client.tls.password").assign_to(options.tls.key_password);

  bool uses_sasl = false;
  value("sasl.enabled").assign_to(uses_sasl);
  const std::string mode = value("client.auth.mode").choice({"nosasl", "plain", "kerberos", "jwt"});
  const Value password = value("skep.client.password");
  const Value password_file = value("skep.client.password.file");
  value("skep.client.token.file").assign_to(options.secret_file);
  if (mode == "plain") {
    options.login = Login::kPassword;
    options.secret_file.clear();
    password.assign_to(options.secret);
    password_file.assign_to(options.secret_file);
  } else if (mode == "jwt") {
    options.login = Login::kJwt;
  } else if (mode == "kerberos" || uses_sasl) {
    options.login = options.secret_file.empty() ? Login::kKerberos : Login::kDelegationToken;
  }
  value("client.plain.username").assign_to(options.user);
  value("kerberos.principal").assign_to(options.server_principal);
  value("hadoop.rpc.protection").assign_to(options.protection);
  value("skep.client.proxy.user").assign_to(options.proxy_user);

  for (const Property& property : properties) {
    const std::string origin = property.source + ": " + property.key;
    // Passing over it would send in the clear what was meant to be protected.
    if (lower_case(property.key).ends_with("metastore.use.ssl") &&
        !property.key.ends_with("metastore.use.SSL") && lower_case(property.value) == "true")
      throw Error(ErrorKind::kInvalidInput, origin + " must be spelled hive.metastore.use.SSL");
    if (property.key.starts_with("skep.client.") && !known.contains(property.key))
      throw Error(ErrorKind::kInvalidInput, origin + " is not a setting");
  }
}

}  // namespace

std::optional<milliseconds> parse_duration(std::string_view text) {
  std::uint32_t count = 0;
  const auto number = std::from_chars(text.data(), text.data() + text.size(), count);
  if (number.ec != std::errc()) return std::nullopt;
  std::string unit = lower_case(text.substr(number.ptr - text.data()));
  std::erase(unit, ' ');
  if (unit == "ms" || unit.starts_with("msec")) return milliseconds(count);
  if (unit.empty() || unit == "s" || unit.starts_with("sec")) return std::chrono::seconds(count);
  if (unit == "m" || unit.starts_with("min")) return std::chrono::minutes(count);
  if (unit == "h" || unit.starts_with("hour")) return std::chrono::hours(count);
  if (unit == "d" || unit.starts_with("day")) return std::chrono::days(count);
  return std::nullopt;
}

ClientOptions site_options(const std::vector<Property>& properties) {
  const auto value = [&](auto... suffixes) { return Value(properties, {suffixes...}); };
  ClientOptions options;
  read_security(properties, options);
  value("uris", "thrift.uris").assign_to(options.uris);
  value("client.connection.timeout").assign_to(options.connect_timeout);
  value("client.socket.timeout").assign_to(options.call_timeout);
  value("connect.retries").assign_to(options.connect_attempts);
  value("client.connect.retry.delay").assign_to(options.retry_delay);
  value("failure.retries").assign_to(options.call_retries);
  value("thrift.framed.transport.enabled").assign_to(options.framed_transport);
  value("thrift.compact.protocol.enabled").assign_to(options.compact_protocol);
  value("execute.setugi").assign_to(options.send_user);
  value("catalog.default").assign_to(options.catalog);
  value("batch.retrieve.max").assign_to(options.batch_size);

  // It is the server that checks, so the key does nothing unless it is sent there.
  bool check_capabilities = true;
  value("client.capability.check").assign_to(check_capabilities);
  if (!check_capabilities) options.settings["hive.metastore.client.capability.check"] = "false";
  return options;
}

}  // namespace skep
