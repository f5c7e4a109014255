#include "base/log.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/time/clock.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <thrift/TOutput.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/settings_monitoring.h"
#include "base/text.h"

namespace skep::log {
namespace {

bool is_json = false;
std::chrono::milliseconds slow_call = std::chrono::milliseconds::max();

std::string quoted_if_needed(std::string_view value) {
  const auto is_plain = [](unsigned char byte) {
    return absl::ascii_isgraph(byte) && byte != '"' && byte != '\'' && byte != '=' && byte != '\\';
  };
  if (!value.empty() && std::ranges::all_of(value, is_plain)) return std::string(value);
  return absl::StrCat("\"", is_utf8(value) ? absl::Utf8SafeCEscape(value) : absl::CEscape(value),
                      "\"");
}

std::string as_text(std::string_view time, std::string_view level, std::string_view message,
                    Fields fields) {
  std::string line = absl::StrCat(time, " ", level, " ", printable(message));
  for (const auto& [key, value] : fields)
    absl::StrAppend(&line, " ", key, "=", quoted_if_needed(value));
  // Some readers end a line at these too.
  return absl::StrReplaceAll(line,
                             {{"\u0085", "\\u0085"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}});
}

std::string as_json(std::string_view time, std::string_view level, std::string_view message,
                    Fields fields) {
  using Json = nlohmann::ordered_json;
  Json entry = {{"time", time}, {"level", level}, {"message", message}};
  for (const auto& [key, value] : fields) entry.emplace(std::string(key), value);
  return entry.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

void write(std::string_view level, std::string_view message, Fields fields) {
  static spdlog::logger logger = [] {
    spdlog::logger made("skep", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%v");
    return made;
  }();
  const std::string time =
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone());
  const std::string line = (is_json ? as_json : as_text)(time, level, message, fields);
  logger.log(spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace

void info(std::string_view message, Fields fields) { write("info", message, fields); }
void warning(std::string_view message, Fields fields) { write("warning", message, fields); }
void error(std::string_view message, Fields fields) { write("error", message, fields); }

void configure(const MonitoringSettings& settings) {
  const std::string format = lower_case(settings.log_format);
  if (format != "text" && format != "json") {
    fail(ErrorKind::kInvalidInput, "skep.log.format is '", settings.log_format,
         "', expected text or json");
  }
  is_json = format == "json";
  slow_call = settings.slow_call;
}

bool is_slow(std::chrono::nanoseconds duration) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(duration) >= slow_call;
}

void silence_thrift() {
  apache::thrift::GlobalOutput.setOutputFunction([](const char*) {});
}

}  // namespace skep::log
