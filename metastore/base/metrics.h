#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

/// What this process has done since it started. All of it is thread-safe, and recording takes no
/// lock and no memory. `monitor/` gives the series their names.
namespace skep::metrics {

/// A figure is kept in several parts, so that busy threads seldom write to one cache line.
inline constexpr size_t kStripes = 8;
inline constexpr size_t kCacheLine = 64;

class Counter {
 public:
  void add(std::uint64_t amount = 1);
  [[nodiscard]] std::uint64_t value() const;

 private:
  struct alignas(kCacheLine) Stripe {
    std::atomic<std::uint64_t> count = 0;
  };
  std::array<Stripe, kStripes> stripes_;
};

/// The upper bounds of the buckets of durations, in microseconds. One more bucket has no bound.
inline constexpr auto kBounds = std::to_array<std::int64_t>(
    {5,       10,      25,        50,        100,        250,       500,
     1'000,   2'500,   5'000,     10'000,    25'000,     50'000,    100'000,
     250'000, 500'000, 1'000'000, 2'500'000, 10'000'000, 60'000'000});

/// A reading of `Timings`.
struct Totals {
  Totals& operator+=(const Totals& other);
  /// What has been added since an earlier reading.
  [[nodiscard]] Totals since(const Totals& earlier) const;

  [[nodiscard]] std::uint64_t count() const;
  /// In seconds, estimated from the buckets. `count` must not be zero.
  [[nodiscard]] double quantile(double share) const;

  std::array<std::uint64_t, kBounds.size() + 1> buckets{};  ///< Not cumulative.
  std::uint64_t nanoseconds = 0;
  std::uint64_t errors = 0;
};

/// How often one operation ran, how long it took and how often it failed.
class Timings {
 public:
  void record(std::chrono::nanoseconds duration, bool has_failed);
  [[nodiscard]] Totals totals() const;

 private:
  struct alignas(kCacheLine) Stripe {
    std::atomic<std::uint64_t> nanoseconds = 0;
    std::atomic<std::uint64_t> errors = 0;
    std::array<std::atomic<std::uint64_t>, kBounds.size() + 1> buckets{};
  };
  std::array<Stripe, kStripes> stripes_;
};

/// Timings by the values of their labels, which must come from a small set: none is ever dropped.
class TimingsByLabel {
 public:
  using Labels = std::vector<std::string>;

  /// This takes a lock, so a hot path keeps the reference.
  Timings& of(Labels labels);
  /// Of those that have run.
  [[nodiscard]] std::map<Labels, Totals> totals() const;

 private:
  mutable std::mutex mutex_;
  std::map<Labels, Timings> timings_;
};

/// Records the time until it is destroyed, as a failure if an exception does that.
class [[nodiscard]] Timer {
 public:
  explicit Timer(Timings& timings) : timings_(timings) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { timings_.record(elapsed(), has_failed_ || std::uncaught_exceptions() > exceptions_); }

  /// For a failure that is not thrown.
  void note_failure() { has_failed_ = true; }

 private:
  [[nodiscard]] std::chrono::nanoseconds elapsed() const {
    return std::chrono::steady_clock::now() - start_;
  }

  Timings& timings_;
  int exceptions_ = std::uncaught_exceptions();
  bool has_failed_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Lookups {
  void count(bool is_hit) { (is_hit ? hits : misses).add(); }

  Counter hits;
  Counter misses;
};

struct Transactions {
  Counter begun;
  Counter failed;  ///< By a fault of the store. A write that a rule refuses is not one.
};

struct Registry {
  Lookups cached_replies;
  Lookups cached_indexes;
  Transactions store_reads;
  Transactions store_writes;
  Counter store_exchanges;  ///< With a database server.
  Timings commits;
  std::atomic<size_t> cache_bytes = 0;
  TimingsByLabel calls;    ///< By method.
  TimingsByLabel storage;  ///< By scheme and operation.
};

Registry& registry();

/// Times the rest of a scope: `const auto timer = metrics::time_storage("s3", "list");`. Pass the
/// scheme of a file system that exists, never a client's own text.
Timer time_storage(std::string_view scheme, std::string_view operation);

}  // namespace skep::metrics
