#pragma once

#include <functional>
#include <string>
#include <vector>

#include "catalog/context.h"

namespace skep::catalog {

/// The directories of objects that are being created. They are made before the commit, so that no
/// reader finds an object without one.
class NewDirectories {
 public:
  /// `planned_at` is from the snapshot in which the operation was checked.
  NewDirectories(const Context& context, const store::Counters& planned_at)
      : context_(context), planned_at_(planned_at) {}

  /// Makes those that are not empty or there already. For one that is there it calls `if_existing`
  /// with its position, perhaps on another thread. If any fails, the new ones are removed again.
  void make(const std::vector<std::string>& locations,
            const std::function<void(size_t)>& if_existing = {});

  /// In the order of the locations.
  [[nodiscard]] const std::vector<Directory>& directories() const { return directories_; }

  /// Commits `write`, unless a move is taking one of the directories away.
  void commit(const std::function<void(Transaction&)>& write);

  /// Whether no database, table or partition has changed since the plan, so
  /// that its checks need not be repeated. Ask before writing anything.
  [[nodiscard]] bool is_as_planned(const Transaction& transaction) const {
    return transaction.counters() == planned_at_;
  }

 private:
  void remove_new_ones() const;

  const Context& context_;
  store::Counters planned_at_;
  std::vector<Directory> directories_;
  std::vector<char> is_new_;  ///< Not bits, as threads write them side by side.
};

}  // namespace skep::catalog
