#include "base/metrics.h"

#include <algorithm>
#include <numeric>

namespace skep::metrics {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

size_t own_stripe() {
  static std::atomic<size_t> threads = 0;
  thread_local const size_t stripe = threads++ % kStripes;
  return stripe;
}

}  // namespace

void Counter::add(std::uint64_t amount) {
  stripes_[own_stripe()].count.fetch_add(amount, kRelaxed);
}

std::uint64_t Counter::value() const {
  std::uint64_t sum = 0;
  for (const Stripe& stripe : stripes_) sum += stripe.count.load(kRelaxed);
  return sum;
}

Totals& Totals::operator+=(const Totals& other) {
  std::ranges::transform(buckets, other.buckets, buckets.begin(), std::plus());
  nanoseconds += other.nanoseconds;
  errors += other.errors;
  return *this;
}

Totals Totals::since(const Totals& earlier) const {
  Totals added{.nanoseconds = nanoseconds - earlier.nanoseconds, .errors = errors - earlier.errors};
  std::ranges::transform(buckets, earlier.buckets, added.buckets.begin(), std::minus());
  return added;
}

std::uint64_t Totals::count() const { return std::reduce(buckets.begin(), buckets.end()); }

double Totals::quantile(double share) const {
  double rank = share * static_cast<double>(count());
  double lower = 0;
  for (size_t i = 0; i < kBounds.size(); ++i) {
    const double upper = static_cast<double>(kBounds[i]) / 1e6;
    const auto within = static_cast<double>(buckets[i]);
    if (within > 0 && rank <= within) return lower + (upper - lower) * rank / within;
    rank -= within;
    lower = upper;
  }
  return lower;
}

void Timings::record(std::chrono::nanoseconds duration, bool has_failed) {
  size_t bucket = 0;  // Most durations are in the first few.
  while (bucket < kBounds.size() && duration > std::chrono::microseconds(kBounds[bucket])) ++bucket;
  Stripe& stripe = stripes_[own_stripe()];
  stripe.buckets[bucket].fetch_add(1, kRelaxed);
  stripe.nanoseconds.fetch_add(static_cast<std::uint64_t>(duration.count()), kRelaxed);
  if (has_failed) stripe.errors.fetch_add(1, kRelaxed);
}

Totals Timings::totals() const {
  Totals totals;
  for (const Stripe& stripe : stripes_) {
    totals.errors += stripe.errors.load(kRelaxed);
    totals.nanoseconds += stripe.nanoseconds.load(kRelaxed);
    for (size_t i = 0; i < totals.buckets.size(); ++i)
      totals.buckets[i] += stripe.buckets[i].load(kRelaxed);
  }
  return totals;
}

Timings& TimingsByLabel::of(Labels labels) {
  const std::scoped_lock lock(mutex_);
  return timings_[std::move(labels)];
}

std::map<TimingsByLabel::Labels, Totals> TimingsByLabel::totals() const {
  std::map<Labels, Totals> all;
  const std::scoped_lock lock(mutex_);
  for (const auto& [labels, timings] : timings_) {
    if (const Totals totals = timings.totals(); totals.count() > 0) all.emplace(labels, totals);
  }
  return all;
}

Registry& registry() {
  static Registry all;
  return all;
}

Timer time_storage(std::string_view scheme, std::string_view operation) {
  return Timer(registry().storage.of({std::string(scheme), std::string(operation)}));
}

}  // namespace skep::metrics
