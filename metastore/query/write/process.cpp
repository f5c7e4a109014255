#include "query/write/process.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <mutex>

namespace skep::query {

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

bool has_ended(std::string_view host, std::string_view process_id) {
  pid_t id = 0;
  return host == host_name() && absl::SimpleAtoi(process_id, &id) && id > 0 && ::kill(id, 0) != 0 &&
         errno == ESRCH;
}

std::string unique_id() {
  static std::mutex mutex;
  static std::int64_t latest = 0;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::scoped_lock lock(mutex);
  latest = std::max(latest + 1, std::chrono::duration_cast<std::chrono::microseconds>(now).count());
  return absl::StrCat(absl::Hex(latest), "_", ::getpid());
}

}  // namespace skep::query
