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
  /// `snapshot` is the one in which the operation was checked.
  NewDirectories(const Context& context, const Snapshot& snapshot);

  struct Made {
    Directory directory;
    bool is_new = false;
  };

  /// Makes it, unless the location is empty. If that fails, those made before are removed again.
  Made make(const std::string& location);

  Directory resolve(const std::string& location) { return resolver_.resolve(location); }

  /// Commits `write`, unless a move is taking one of the directories away.
  void commit(const std::function<void(Transaction&)>& write);

 private:
  const Context& context_;
  std::int64_t finished_moves_;
  bool saw_moves_;
  DirectoryResolver resolver_;
  std::vector<Made> made_;
};

}  // namespace skep::catalog
