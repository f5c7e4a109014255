#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <thrift/TOutput.h>

#include <absl/strings/str_cat.h>
#include "base/text.h"

namespace skep::log {
namespace {

void write(spdlog::level::level_enum level, std::string_view message, Fields fields = {}) {
  static spdlog::logger logger = [] {
    spdlog::logger made("skep", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  std::string line(message);
  for (const auto& [key, value] : fields) absl::StrAppend(&line, " ", key, "=", value);
  logger.log(level, spdlog::string_view_t(printable(line)));
}

}  // namespace

void info(std::string_view message, Fields fields) { write(spdlog::level::info, message, fields); }
void warning(std::string_view message, Fields fields) {
  write(spdlog::level::warn, message, fields);
}
void error(std::string_view message) { write(spdlog::level::err, message); }

void silence_thrift() {
  apache::thrift::GlobalOutput.setOutputFunction([](const char*) {});
}

}  // namespace skep::log
