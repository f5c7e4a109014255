#include "catalog/new_directories.h"

#include "catalog/sharing.h"

namespace skep::catalog {

NewDirectories::NewDirectories(const Context& context, const Snapshot& snapshot)
    : context_(context),
      finished_moves_(store::read_counters(snapshot).finished_moves),
      saw_moves_(has_claims(snapshot, store::ClaimKind::kMove)) {}

NewDirectories::Made NewDirectories::make(const std::string& location) {
  if (location.empty()) return {};
  Directory directory = resolve(location);
  if (saw_moves_) {
    context_.store.read([&](const Snapshot& snapshot) { wait_for_moves(snapshot, directory); });
  }
  try {
    return made_.emplace_back(std::move(directory), context_.warehouse.create_directory(location));
  } catch (const Error&) {
    for (const Made& made : made_) {
      if (made.is_new) context_.warehouse.remove_if_no_files(made.directory.location);
    }
    throw;
  }
}

void NewDirectories::commit(const std::function<void(Transaction&)>& write) {
  const bool a_move_ended = context_.store.write([&](Transaction& transaction) {
    if (has_claims(transaction, store::ClaimKind::kMove)) {
      for (const Made& made : made_) wait_for_moves(transaction, made.directory);
    }
    write(transaction);
    return transaction.counters.finished_moves != finished_moves_;
  });
  // A drop that ran from start to end meanwhile may have taken a directory that we found there.
  if (!a_move_ended) return;
  for (const Made& made : made_) context_.warehouse.create_directory(made.directory.location);
}

}  // namespace skep::catalog
