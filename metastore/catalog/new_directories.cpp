#include "catalog/new_directories.h"

#include "base/parallel.h"
#include "catalog/sharing.h"

namespace skep::catalog {

NewDirectories::NewDirectories(const Context& context, const Snapshot& snapshot)
    : context_(context), planned_at_(store::read_counters(snapshot)) {}

void NewDirectories::make(const std::vector<std::string>& locations,
                          const std::function<void(size_t)>& if_existing) {
  directories_.resize(locations.size());
  is_new_.resize(locations.size());
  const auto make_range = [&](size_t first, size_t end) {
    DirectoryResolver resolver;
    for (size_t i = first; i < end; ++i) {
      if (locations[i].empty()) continue;
      directories_[i] = resolver.resolve(locations[i]);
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
    for_ranges_in_parallel(locations.size(), make_range);
  } catch (const Error&) {
    remove_new_ones();
    throw;
  }
}

void NewDirectories::commit(const std::function<void(Transaction&)>& write) {
  bool a_move_ended = false;
  try {
    context_.store.write([&](Transaction& transaction) {
      if (transaction.counters.open_moves > 0) {
        for (const Directory& directory : directories_) wait_for_moves(transaction, directory);
      }
      write(transaction);
      a_move_ended = transaction.counters.finished_moves != planned_at_.finished_moves;
    });
  } catch (const Error& error) {
    // If another client came first, the directories are now its own.
    if (error.kind() != ErrorKind::kAlreadyExists && error.kind() != ErrorKind::kOutcomeUnknown)
      remove_new_ones();
    throw;
  }
  // A drop that ran from start to end meanwhile may have taken a directory that we found there.
  if (!a_move_ended) return;
  for (const Directory& directory : directories_) {
    if (!directory.location.empty()) context_.warehouse.create_directory(directory.location);
  }
}

void NewDirectories::remove_new_ones() const {
  for (size_t i = 0; i < directories_.size(); ++i) {
    if (is_new_[i] != 0) context_.warehouse.remove_if_no_files(directories_[i].location);
  }
}

}  // namespace skep::catalog
