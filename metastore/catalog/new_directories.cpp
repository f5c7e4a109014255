#include "catalog/new_directories.h"

#include <ranges>

#include "base/log.h"
#include "base/parallel.h"
#include "catalog/sharing.h"
#include "warehouse/in_parallel.h"

namespace skep::catalog {

void NewDirectories::make(const std::vector<std::string>& locations,
                          const std::function<void(size_t)>& if_existing) {
  directories_.resize(locations.size());
  is_new_.resize(locations.size());
  const auto make_range = [&](size_t first, size_t end) {
    DirectoryResolver resolver(context_.warehouse);
    for (size_t i = first; i < end; ++i) {
      if (locations[i].empty()) continue;
      directories_[i] = resolver.resolve(locations[i]);
      refuse_if_in_trash(directories_[i]);
      if (planned_at_.open_moves > 0)
        context_.store.read(
            [&](const Snapshot& snapshot) { wait_for_moves(snapshot, directories_[i]); });
      if (context_.warehouse.create_directory(locations[i])) {
        is_new_[i] = 1;
      } else if (if_existing) {
        if_existing(i);
      }
    }
  };
  try {
    if (const size_t threads = directories_at_once(locations); threads > 1) {
      in_parallel(locations.size(), threads, [&](size_t i) { make_range(i, i + 1); });
    } else {
      for_ranges_in_parallel(locations.size(), make_range);
    }
  } catch (const Error&) {
    remove_new_ones();
    throw;
  }
}

void NewDirectories::commit(const std::function<void(Transaction&)>& write) {
  bool a_move_ended = false;
  try {
    context_.store.write([&](Transaction& transaction) {
      for (const Directory& directory : directories_) wait_for_moves(transaction, directory);
      write(transaction);
      a_move_ended = transaction.counters().finished_moves != planned_at_.finished_moves;
    });
  } catch (const Error& error) {
    // If another client came first, the directories are now its own.
    if (error.kind() != ErrorKind::kAlreadyExists && error.kind() != ErrorKind::kOutcomeUnknown)
      remove_new_ones();
    throw;
  }
  // A drop that ran from start to end meanwhile may have taken a directory that we found there.
  if (!a_move_ended) return;
  const auto locations = std::views::transform(directories_, &Directory::location);
  try {
    in_parallel(directories_.size(), directories_at_once(locations), [&](size_t i) {
      const std::string& location = directories_[i].location;
      if (!location.empty()) context_.warehouse.create_directory(location);
    });
  } catch (const Error& error) {
    log::warning(error.what());  // The object is committed, so its caller must hear of success.
  }
}

void NewDirectories::remove_new_ones() const {
  try {
    for (size_t i = 0; i < directories_.size(); ++i) {
      if (is_new_[i] != 0) context_.warehouse.remove_if_no_files(directories_[i].location);
    }
  } catch (const Error& error) {
    log::warning(error.what());  // The caller must hear of the first failure.
  }
}

}  // namespace skep::catalog
