#pragma once

#include <string>

#include "base/settings.h"
#include "query/spark/survey.h"

namespace skep::query::spark {

bool is_set_up(const Settings& settings);
/// Whether it is, and the session has not asked for everything to run here.
bool is_in_use(const Settings& settings);

struct Choice {
  bool is_spark = false;
  std::string reason;
};

/// By the settings and the size of the input, for a query that either engine could run.
Choice choose(const QuerySettings& settings, const ast::Query& query, const Survey& survey);

}  // namespace skep::query::spark
