#include "query/functions/time/days.h"

#include <algorithm>

namespace skep::query {
namespace {

// A week belongs to the year of one of its days.
Week week_decided_by(std::int64_t days) {
  const std::int64_t year = Civil::of_hybrid(days).year;
  return {.year = year, .number = (days - Civil{year, 1, 1}.hybrid_days()) / 7 + 1};
}

std::int64_t last_of(const Civil& civil) {
  return Civil{civil.year, civil.month + 1, 1}.hybrid_days() - 1;
}

}  // namespace

Week Week::iso(std::int64_t days) { return week_decided_by(week_start(days, kMonday) + 3); }

Week Week::american(std::int64_t days) { return week_decided_by(week_start(days, kSunday) + 6); }

std::int64_t month_end(std::int64_t days) { return last_of(Civil::of_hybrid(days)); }

std::int64_t plus_months(std::int64_t days, std::int64_t months) {
  Civil civil = Civil::of_hybrid(days);
  civil.month += months;
  return std::min(civil.hybrid_days(), last_of(civil));
}

std::string date_text(std::int64_t days) {
  std::string text;
  append_date(text, static_cast<std::int32_t>(days));
  return text;
}

}  // namespace skep::query
