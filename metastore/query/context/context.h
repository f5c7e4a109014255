#pragma once

#include <functional>
#include <string>

#include "base/settings.h"
#include "query/context/catalog.h"
#include "query/files/files.h"
#include "query/functions/functions.h"

namespace skep::query {

class Dispatcher;
class PlanObserver;

/// What one statement runs with.
struct Context {
  const Settings& settings;
  Catalog& catalog;
  const Files& files;
  Environment environment;
  /// A line for the user that is not a row, such as `Loading data to table default.kv`.
  std::function<void(const std::string&)> notify;
  /// Whether DESCRIBE pads its columns, as it does at Hive's command line but not over JDBC.
  bool pads_descriptions = true;
  /// If set, `plan_query` leaves the statement's queries to it.
  Dispatcher* dispatcher = nullptr;
  PlanObserver* observer = nullptr;
};

}  // namespace skep::query
