#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/moves.h"
#include "catalog/sharing.h"
#include "store/trash.h"

namespace skep::catalog {

/// Takes the directories of dropped objects to the trash, for one attempt at a drop:
/// `inspect` them, then in the drop's transaction `open_entry` and `discard`, then `finish`.
class Disposal {
 public:
  Disposal(const Context& context, const Caller& caller)
      : context_(context), caller_(caller), moves_(context) {}

  /// Looks at storage. An empty location is passed over.
  void inspect(const std::vector<std::string>& locations);

  [[nodiscard]] bool has_inspected(const std::string& location) const {
    return facts_.contains(location);
  }

  /// Where the next of `moves` would take it. Empty if its file system has no trash for us.
  [[nodiscard]] std::string place_in_trash(const std::string& location, const Moves& moves) const;

  /// Throws `Interference` for a location that was not inspected.
  [[nodiscard]] const Directory& directory(const std::string& location) const;

  /// Completes an entry that names the dropped object, and stores it. A purged one is expired at
  /// once.
  store::TrashEntry open_entry(Transaction& transaction, store::TrashEntry entry, bool purge) const;

  struct Item {
    std::string location;
    std::optional<OtherUser> other_user;  ///< If there is one, the files stay for it.
    bool purge = false;
    std::string prune_below;
  };
  void discard(Transaction& transaction, std::int64_t entry_id, const Item& item);

  /// Moves the files, then those that earlier drops had left for the objects now dropped.
  /// `remaining_user` says who still uses such a directory; by default, any table around it does.
  void finish(const UserSearch& remaining_user = {});

 private:
  struct Facts {
    Directory directory;
    bool exists = false;
    bool is_removable = false;
    std::string trash;  ///< Empty if its file system has none for us.
  };

  [[nodiscard]] const Facts& facts(const std::string& location) const;
  const std::string& trash_for(const Directory& directory);
  [[nodiscard]] bool is_scheduled(const Directory& directory) const;
  /// Takes over what earlier drops have left in `directory`. Returns whether any may be undropped.
  bool adopt_left_behind(Transaction& transaction, const Directory& directory);
  void schedule(Transaction& transaction, std::int64_t entry_id, const Item& item);
  void collect_left_behind(const std::vector<store::Claim>& claims,
                           const UserSearch& remaining_user);
  std::int64_t entry_for_left_behind(Transaction& transaction, const store::Claim& claim) const;
  std::int64_t open_entry_for_files(Transaction& transaction) const;

  const Context& context_;
  const Caller& caller_;
  Moves moves_;
  DirectoryResolver resolver_{context_.warehouse};
  std::map<std::string, Facts> facts_;
  std::map<std::string, std::string, std::less<>> trash_by_parent_;
  std::set<std::string, std::less<>> scheduled_;
  std::vector<const Directory*> released_;
  /// Whether any drop has left a directory behind, anywhere. Few have, so it is asked only once.
  std::optional<bool> has_left_behind_;
};

/// Whether a trash entry is still there and has not expired.
bool is_restorable(const Snapshot& snapshot, std::int64_t entry_id);

/// Records where a dropped object's files stay, so that an undrop can tell if they have gone since.
/// Returns the record's id.
std::int64_t note_staying_files(Transaction& transaction, std::int64_t entry_id,
                                const std::string& location);

}  // namespace skep::catalog
