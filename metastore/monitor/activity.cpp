#include "monitor/activity.h"

#include "base/repeat.h"

namespace skep::monitor {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::chrono::seconds kInterval(5);
constexpr std::chrono::seconds kSpan = std::chrono::minutes(15);

Json quantile_or_null(const metrics::Totals& totals, double share) {
  return totals.count() == 0 ? Json() : Json(totals.quantile(share));
}

Json method_totals() {
  Json methods = Json::array();
  for (const auto& [labels, totals] : metrics::registry().calls.totals()) {
    methods.push_back({{"method", labels.front()},
                       {"calls", totals.count()},
                       {"errors", totals.errors},
                       {"median", totals.quantile(0.5)},
                       {"p99", totals.quantile(0.99)}});
  }
  return methods;
}

}  // namespace

Activity::Activity()
    : samples_{sample_now()},
      sampler_(repeat_every(kInterval, [this](const std::stop_token&) { keep_sample(); })) {}

Activity::Sample Activity::sample_now() {
  Sample sample{std::chrono::steady_clock::now()};
  for (const auto& [labels, totals] : metrics::registry().calls.totals()) sample.calls += totals;
  return sample;
}

void Activity::keep_sample() {
  const std::scoped_lock lock(mutex_);
  samples_.push_back(sample_now());
  if (std::ssize(samples_) >= kSpan / kInterval) samples_.pop_front();
}

Json Activity::report(size_t open_connections) const {
  std::unique_lock lock(mutex_);
  std::deque<Sample> samples = samples_;
  lock.unlock();
  // The last point reaches to the present, and takes in the one before so that it is never brief.
  if (samples.size() > 1) samples.pop_back();
  samples.push_back(sample_now());

  Json points = Json::array();
  for (size_t i = 1; i < samples.size(); ++i) {
    const metrics::Totals added = samples[i].calls.since(samples[i - 1].calls);
    const double seconds = Seconds(samples[i].time - samples[i - 1].time).count();
    points.push_back({{"age", Seconds(samples.back().time - samples[i].time).count()},
                      {"span", seconds},
                      {"calls", static_cast<double>(added.count()) / seconds},
                      {"errors", static_cast<double>(added.errors) / seconds},
                      {"median", quantile_or_null(added, 0.5)},
                      {"p99", quantile_or_null(added, 0.99)}});
  }
  const metrics::Registry& all = metrics::registry();
  return {{"points", points},
          {"methods", method_totals()},
          {"connections", open_connections},
          {"cacheBytes", all.cache_bytes.load()},
          {"cacheHits", all.cached_replies.hits.value() + all.cached_indexes.hits.value()},
          {"cacheMisses", all.cached_replies.misses.value() + all.cached_indexes.misses.value()}};
}

}  // namespace skep::monitor
