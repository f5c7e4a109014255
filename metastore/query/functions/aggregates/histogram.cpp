#include "query/functions/aggregates/histogram.h"

#include <algorithm>

namespace skep::query {

void Histogram::add(double value) {
  total_ += 1;
  const auto place = std::ranges::lower_bound(bins_, value, {}, &Bin::centre);
  if (place != bins_.end() && place->centre == value) {
    place->height += 1;
    return;
  }
  bins_.insert(place, {.centre = value, .height = 1});
  if (bins_.size() > most_bins_) merge_nearest();
}

double Histogram::quantile(double fraction) const {
  double below = 0;
  size_t i = 0;
  while (i + 1 < bins_.size() && (below + bins_[i].height) / total_ < fraction) {
    below += bins_[i++].height;
  }
  if (i == 0) return bins_[0].centre;
  const double start = bins_[i - 1].centre;
  return start + (fraction * total_ - below) * (bins_[i].centre - start) / bins_[i].height;
}

void Histogram::merge_nearest() {
  size_t chosen = 0;
  double least = bins_[1].centre - bins_[0].centre;
  double ties = 1;
  for (size_t i = 1; i + 1 < bins_.size(); ++i) {
    const double gap = bins_[i + 1].centre - bins_[i].centre;
    if (gap < least) {
      least = gap;
      chosen = i;
      ties = 1;
    } else if (gap == least) {
      ties += 1;
      if (random_.next_double() <= 1 / ties) chosen = i;
    }
  }
  Bin& kept = bins_[chosen];
  const Bin& next = bins_[chosen + 1];
  const double height = kept.height + next.height;
  kept = {.centre = kept.centre * (kept.height / height) + next.centre / height * next.height,
          .height = height};
  bins_.erase(bins_.begin() + static_cast<std::ptrdiff_t>(chosen) + 1);
}

}  // namespace skep::query
