#include <skep/options.h>

#include <skep/error.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>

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
  /// `suffixes` are the ways to spell the key after `metastore.` or `hive.metastore.`.
  Value(const std::vector<Property>& all, std::initializer_list<std::string_view> suffixes) {
    const auto last = std::ranges::find_if(all.rbegin(), all.rend(), [&](const Property& property) {
      return std::ranges::any_of(suffixes, [&](std::string_view suffix) {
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

  void refuse_unless(std::string_view harmless, const std::string& feature) const {
    if (text_.empty() || lower_case(text_) == harmless) return;
    throw Error(ErrorKind::kUnsupported,
                origin_ + " asks for " + feature + ", which Skep's client does not support");
  }

 private:
  [[noreturn]] void expected(const std::string& what) const {
    throw Error(ErrorKind::kInvalidInput, origin_ + " is '" + text_ + "', expected " + what);
  }

  void parse(std::string& option) const { option = text_; }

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
  // Going on without them would send in the clear what was meant to be protected.
  value("sasl.enabled").refuse_unless("false", "SASL authentication");
  value("use.SSL").refuse_unless("false", "TLS");
  value("client.transport.mode").refuse_unless("binary", "another transport");

  ClientOptions options;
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
