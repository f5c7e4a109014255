#include "catalog/file_counts.h"

#include "model/accuracy.h"

namespace skep::catalog {
namespace {

constexpr const char* kFiles = "numFiles";
constexpr const char* kBytes = "totalSize";
constexpr const char* kDoNotUpdate = "DO_NOT_UPDATE_STATS";
constexpr const char* kGeneratedBy = "STATS_GENERATED";

bool is_from_task(const Parameters& call_context) {
  return parameter(call_context, kGeneratedBy) == "TASK";
}

}  // namespace

bool wants_file_counts(const Settings& settings, const Parameters& call_context,
                       Parameters& parameters) {
  const bool is_marked = is_true(parameters, kDoNotUpdate);
  parameters.erase(kDoNotUpdate);
  return settings.count_files && !is_marked && !is_true(call_context, kDoNotUpdate);
}

bool has_file_counts(const Parameters& parameters) {
  return parameters.contains(kFiles) && parameters.contains(kBytes);
}

bool have_same_file_counts(const Parameters& left, const Parameters& right) {
  return parameter(left, kFiles) == parameter(right, kFiles) &&
         parameter(left, kBytes) == parameter(right, kBytes);
}

void inherit_file_counts(Parameters& parameters, const Parameters& from) {
  for (const char* key : {kFiles, kBytes}) {
    if (const auto found = from.find(key); found != from.end()) parameters.insert(*found);
  }
}

void count_files(const Warehouse& warehouse, const std::string& location,
                 const Parameters& call_context, Parameters& parameters) {
  if (const auto count = warehouse.count_files(location)) {
    parameters[kFiles] = absl::StrCat(count->files);
    parameters[kBytes] = absl::StrCat(count->bytes);
  } else if (!call_context.contains(kGeneratedBy)) {
    parameters.erase(kFiles);
    parameters.erase(kBytes);
  }
  set_counts_accurate(parameters, is_from_task(call_context));
}

void accept_client_counts(const Parameters& call_context, Parameters& parameters) {
  if (call_context.contains(kGeneratedBy))
    set_counts_accurate(parameters, is_from_task(call_context));
}

}  // namespace skep::catalog
