#include "catalog/change.h"

#include "base/log.h"
#include "catalog/policy.h"

namespace skep::catalog {

void Change::run(Demands demands, const std::function<void()>& operation) {
  demands_ = std::move(demands);
  try {
    if (context_.settings.is_read_only)
      fail(ErrorKind::kForbidden, "Permission denied: this metastore is read-only");
    const bool is_checked = is_subject_to_rights(caller_);
    if (is_checked) authorize();
    const store::WriteCondition condition([this, is_checked](const Snapshot& snapshot) {
      if (is_checked) recheck(snapshot);
    });
    operation();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kForbidden) {
      audit("refused");
    } else if (is_news_) {
      audit(error.kind() == ErrorKind::kOutcomeUnknown ? "unknown" : "failed");
    }
    throw;
  }
  if (is_news_) audit("done");
}

void Change::authorize() {
  const std::set<Place> places = context_.store.read([&](const Snapshot& snapshot) {
    Rights rights(caller_, snapshot);
    return judge(context_, rights, demands_);
  });
  if (places.empty()) return;
  DirectoryResolver resolver(context_.warehouse);
  for (const Place& place : places) places_.emplace(place, resolver.resolve(place.location));
  std::set<std::string> must_be_empty;
  context_.store.read([&](const Snapshot& snapshot) {
    Rights rights(caller_, snapshot);
    for (const auto& [place, directory] : places_) {
      if (!check_place(rights, place, directory)) must_be_empty.insert(place.location);
    }
  });
  const Warehouse& warehouse = context_.warehouse;
  std::vector<const Directory*> with_files;
  for (const auto& [place, directory] : places_) {
    // `exists` throws if storage fails, which is no matter of rights.
    if (!place.is_managed || !warehouse.exists(place.location) ||
        !warehouse.may_hold_files(place.location))
      continue;
    if (must_be_empty.contains(place.location)) {
      deny(caller_, absl::StrCat("have Skep manage ", place.location,
                                 ", which is outside every database and not known to be empty; "
                                 "that takes an admin, or an external table"));
    }
    with_files.push_back(&directory);
  }
  if (with_files.empty()) return;
  context_.store.read([&](const Snapshot& snapshot) {
    Rights rights(caller_, snapshot);
    refuse_files_left_by_others(rights, warehouse, with_files);
  });
}

void Change::recheck(const Snapshot& snapshot) const {
  Rights rights(caller_, snapshot);
  for (const Place& place : judge(context_, rights, demands_)) {
    const auto known = places_.find(place);
    if (known == places_.end())
      fail(ErrorKind::kFailed, describe(demands_),
           " was changed by another call meanwhile; try again");
    check_place(rights, place, known->second);
  }
}

void Change::audit(std::string_view outcome) const {
  if (!context_.settings.audits) return;
  log::info("audit", {{"user", caller_.user},
                      {"login", caller_.login},
                      {"address", caller_.address},
                      {"call", action_},
                      {"object", describe(demands_)},
                      {"outcome", outcome}});
}

}  // namespace skep::catalog
