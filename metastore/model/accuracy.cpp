#include "model/accuracy.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace skep {
namespace {

using nlohmann::json;

/// Hive 1 wrote a bare `true` here, which later versions treat as nothing known.
json read_state(const Parameters& parameters) {
  // Deep nesting would exhaust the stack when the state is written back.
  const auto is_shallow = [](int depth, json::parse_event_t, json&) { return depth <= 2; };
  json state = json::parse(parameter(parameters, kAccuracy), is_shallow, false);
  return state.is_object() ? state : json::object();
}

}  // namespace

void set_counts_accurate(Parameters& parameters, bool accurate) {
  if (!accurate) {
    parameters.erase(kAccuracy);
    return;
  }
  json state = read_state(parameters);
  state["BASIC_STATS"] = "true";
  parameters[kAccuracy] = state.dump();
}

bool set_columns_accurate(Parameters& parameters, const std::vector<std::string>& columns,
                          bool accurate) {
  if (columns.empty() || (!accurate && !parameters.contains(kAccuracy))) return false;
  json state = read_state(parameters);
  json& listed = state["COLUMN_STATS"];
  if (!listed.is_object()) listed = json::object();
  for (const std::string& column : columns) {
    if (accurate) {
      listed[column] = "true";
    } else {
      listed.erase(column);
    }
  }
  if (listed.empty()) state.erase("COLUMN_STATS");
  if (state.empty()) return parameters.erase(kAccuracy) > 0;
  const std::string text = state.dump();
  return std::exchange(parameters[kAccuracy], text) != text;
}

void hide_doubtful_accuracy(const Parameters& table, Parameters& parameters) {
  if (parameters.contains(kAccuracy) && has_doubtful_accuracy(table)) parameters.erase(kAccuracy);
}

}  // namespace skep
