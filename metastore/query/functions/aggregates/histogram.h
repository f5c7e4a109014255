#pragma once

#include <vector>

#include "query/functions/java_random.h"

namespace skep::query {

/// Ben-Haim and Tom-Tov's streaming histogram, with Hive's way of breaking ties. It is exact until
/// there are more distinct values than bins.
class Histogram {
 public:
  struct Bin {
    double centre = 0;
    double height = 0;
  };

  /// At least one.
  explicit Histogram(size_t most_bins) : most_bins_(most_bins) {}

  void add(double value);

  /// In rising order.
  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }

  /// Of a histogram that is not empty.
  [[nodiscard]] double quantile(double fraction) const;

 private:
  void merge_nearest();

  size_t most_bins_;
  std::vector<Bin> bins_;
  double total_ = 0;
  JavaRandom random_{31'183};
};

}  // namespace skep::query
