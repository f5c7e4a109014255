#include "warehouse/background.h"

#include <chrono>

namespace skep {

std::shared_future<void> Background::start(Task task) {
  const std::scoped_lock lock(mutex_);
  running_.remove_if([](const std::shared_future<void>& other) {
    return other.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  const auto run = [stop = stop_.get_token()](Task own) { own(stop); };
  return running_.emplace_back(std::async(std::launch::async, run, std::move(task)));
}

}  // namespace skep
