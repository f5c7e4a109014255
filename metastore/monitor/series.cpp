#include "monitor/series.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <map>
#include <vector>

#include "base/metrics.h"

namespace skep::monitor {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;
using Families = std::vector<MetricFamily>;
using Labels = std::vector<ClientMetric::Label>;

ClientMetric counter(Labels labels, std::uint64_t value) {
  return {.label = std::move(labels), .counter = {static_cast<double>(value)}};
}

ClientMetric histogram(Labels labels, const metrics::Totals& totals) {
  ClientMetric metric{.label = std::move(labels)};
  ClientMetric::Histogram& made = metric.histogram;
  made.sample_sum = static_cast<double>(totals.nanoseconds) / 1e9;
  for (size_t i = 0; i < totals.buckets.size(); ++i) {
    made.sample_count += totals.buckets[i];
    made.bucket.push_back({made.sample_count, i < metrics::kBounds.size()
                                                  ? static_cast<double>(metrics::kBounds[i]) / 1e6
                                                  : std::numeric_limits<double>::infinity()});
  }
  return metric;
}

MetricFamily gauge(std::string name, std::string help, size_t value) {
  const ClientMetric metric{.gauge = {static_cast<double>(value)}};
  return {std::move(name), std::move(help), MetricType::Gauge, {metric}};
}

MetricFamily by_kind(std::string name, std::string help,
                     const std::map<std::string, const metrics::Counter*>& kinds) {
  MetricFamily family{std::move(name), std::move(help), MetricType::Counter};
  for (const auto& [kind, count] : kinds)
    family.metric.push_back(counter({{"kind", kind}}, count->value()));
  return family;
}

/// Adds `STEMs_total`, `STEM_errors_total` and `STEM_duration_seconds`.
void add_timings(Families& families, const std::string& stem, const std::string& what,
                 const std::vector<std::string>& keys, const metrics::TimingsByLabel& timings) {
  MetricFamily runs{stem + "s_total", what + " that have ended.", MetricType::Counter};
  MetricFamily errors{stem + "_errors_total", what + " that failed.", MetricType::Counter};
  MetricFamily times{stem + "_duration_seconds", what + " by duration.", MetricType::Histogram};
  for (const auto& [values, totals] : timings.totals()) {
    Labels labels;
    for (size_t i = 0; i < keys.size(); ++i) labels.push_back({keys[i], values[i]});
    runs.metric.push_back(counter(labels, totals.count()));
    errors.metric.push_back(counter(labels, totals.errors));
    times.metric.push_back(histogram(labels, totals));
  }
  families.insert(families.end(), {runs, errors, times});
}

}  // namespace

std::string prometheus_text(const Settings& settings, size_t open_connections) {
  const metrics::Registry& all = metrics::registry();
  Families families = {
      gauge("skep_connections", "Open Thrift connections.", open_connections),
      gauge("skep_cache_bytes", "What the cache holds.", all.cache_bytes),
      gauge("skep_cache_limit_bytes", "What the cache may hold.", settings.cache_size.count),
      by_kind("skep_cache_hits_total", "Look-ups that the cache answered.",
              {{"reply", &all.cached_replies.hits}, {"index", &all.cached_indexes.hits}}),
      by_kind("skep_cache_misses_total", "Look-ups that went on to the store.",
              {{"reply", &all.cached_replies.misses}, {"index", &all.cached_indexes.misses}}),
      by_kind("skep_store_transactions_total", "Transactions begun on the store.",
              {{"read", &all.store_reads.begun}, {"write", &all.store_writes.begun}}),
      by_kind("skep_store_failures_total", "Reads and writes that the store let down.",
              {{"read", &all.store_reads.failed}, {"write", &all.store_writes.failed}}),
      {"skep_store_exchanges_total",
       "Batches of statements sent to a database server.",
       MetricType::Counter,
       {counter({}, all.store_exchanges.value())}},
      {"skep_store_commit_duration_seconds",
       "Commits by duration.",
       MetricType::Histogram,
       {histogram({}, all.commits.totals())}},
  };
  add_timings(families, "skep_call", "Thrift calls", {"method"}, all.calls);
  add_timings(families, "skep_storage_operation", "Operations on file systems",
              {"scheme", "operation"}, all.storage);
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace skep::monitor
