#include "warehouse/object_volume.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "base/error.h"
#include "base/log.h"
#include "model/location.h"
#include "warehouse/in_parallel.h"
#include "warehouse/modules.h"

namespace skep {
namespace {

using Listing = ObjectStore::Listing;
using Item = Listing::value_type;

constexpr size_t kRequestsAtOnce = 24;
constexpr size_t kEntriesInOnePage = 1000;

bool is_file(const Item& item) { return !item.second.is_directory; }

/// Whether `listing` has the very same.
bool has(const Listing& listing, const Item& item) {
  const auto found = listing.find(item.first);
  return found != listing.end() && found->second == item.second;
}

/// A copy has a time of its own.
bool has_copy(const Listing& listing, const Item& item) {
  const auto found = listing.find(item.first);
  return found != listing.end() && found->second.is_directory == item.second.is_directory &&
         found->second.size == item.second.size;
}

bool is_empty_directory(const Listing& listing, const Item& item) {
  const std::string inside = item.first + "/";
  const auto next = listing.lower_bound(inside);
  return item.second.is_directory && (next == listing.end() || !next->first.starts_with(inside));
}

bool is_ignored(const Item& file, Volume::EntryTest ignores) {
  const std::vector<std::string> names = absl::StrSplit(file.first, '/');
  return std::ranges::any_of(names, [&](const std::string& name) {
    return ignores({name, &name == &names.back() ? Volume::Type::kFile : Volume::Type::kDirectory});
  });
}

/// A key may be any text, and on its way to the store `a/../b` could become another's.
std::string path_in(const std::string& directory, const std::string& name) {
  std::string path = child_location(directory, name);
  if (Location::parse(path).path != path)
    throw std::runtime_error("the object " + path + " has a name that is no path");
  return path;
}

using ItemTest = std::function<bool(const Item&)>;

void for_each(const Listing& listing, const ItemTest& wanted, const Checkpoint& checkpoint,
              const std::function<void(const Item&)>& work) {
  std::vector<const Item*> items;
  for (const Item& item : listing) {
    if (wanted(item)) items.push_back(&item);
  }
  in_parallel(items.size(), kRequestsAtOnce, [&](size_t i) {
    checkpoint();
    work(*items[i]);
  });
}

/// Returns the store's failure, or null. An `Error` is a checkpoint's, and ends the move.
std::exception_ptr failure_of(const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::current_exception();
  }
}

class ObjectVolume final : public DataVolume {
 public:
  explicit ObjectVolume(const Bucket& bucket)
      : store_(open_object_store(bucket)), why_no_copies_(bucket.why_no_copies) {}

  Type type_of(const std::string& path) override { return store_->type_of(path); }

  std::string read(const std::string& file, size_t most) override {
    return store_->read(file, most);
  }

  std::vector<Entry> entries(const std::string& directory) override {
    return store_->entries(directory);
  }

  std::vector<Entry> files_under(const std::string& directory, EntryTest ignores) override {
    const Listing listing = store_->list(directory, std::numeric_limits<size_t>::max()).value();
    std::vector<Entry> files;
    for (const Item& item : listing) {
      if (!is_file(item) || is_ignored(item, ignores)) continue;
      path_in(directory, item.first);  // It throws for a name that is no path.
      files.push_back({item.first, Type::kFile, item.second.size});
    }
    return files;
  }

  std::int64_t size_of(const std::string& file) override { return store_->size_of(file); }

  std::unique_ptr<InputFile> open(const std::string& file, std::int64_t size) override {
    return store_->open(file, size);
  }

  std::unique_ptr<OutputFile> create(const std::string& file) override {
    if (!why_no_copies_.empty()) throw std::runtime_error(why_no_copies_);
    return store_->create(file);
  }

  void move_file(const std::string& source, const std::string& target, std::int64_t size) override {
    if (!why_no_copies_.empty()) throw std::runtime_error(why_no_copies_);
    store_->copy_file(source, target, size);
    store_->remove_file(source);
  }

  void create_directory(const std::string& path) override { store_->create_directory(path); }

  std::optional<FileCount> count(const std::string& path, EntryTest ignores, size_t most) override {
    const auto listing = store_->list(path, most);
    if (!listing) return std::nullopt;
    FileCount total;
    for (const Item& item : *listing) {
      if (!is_file(item) || is_ignored(item, ignores)) continue;
      ++total.files;
      total.bytes += item.second.size;
    }
    return total;
  }

  bool is_removable(const std::string& path) override { return path != "/"; }

  /// It takes the files that are there at its start. Engines write before they create a table, so
  /// later ones may be those of the next table of that name.
  void move(const std::string& source, const std::string& target,
            const Checkpoint& checkpoint) override {
    const Listing taken = list(source);
    if (taken.empty()) return;
    const auto copy_rest = [&](const Listing& present) {
      const Listing copies = list(target);
      copy(
          source, present, target,
          [&](const Item& item) { return has(taken, item) && !has_copy(copies, item); },
          checkpoint);
    };
    // A file that was deleted meanwhile fails the first attempt.
    if (failure_of([&] { copy_rest(taken); })) {
      if (const auto failure = failure_of([&] { copy_rest(list(source)); })) {
        failure_of([&] { undo_move(source, target, checkpoint); });
        std::rethrow_exception(failure);
      }
    }
    const auto clear = [&] {
      remove_some(source, [&](const Item& item) { return has(taken, item); }, checkpoint);
    };
    if (failure_of(clear)) clear();
  }

  void try_move(const std::string& source, const std::string& target, bool /*keeps_source*/,
                const Checkpoint& checkpoint) override {
    constexpr int kMostPasses = 3;
    Listing copied;
    for (int pass = 0;; ++pass) {
      Listing present = list(source);
      if (present == copied) return;
      if (pass == kMostPasses) throw std::runtime_error("its files keep changing");
      copy(
          source, present, target, [&](const Item& item) { return !has(copied, item); },
          checkpoint);
      remove_files(
          target, copied, [&](const Item& item) { return !present.contains(item.first); },
          checkpoint);
      copied = std::move(present);
    }
  }

  void undo_move(const std::string& source, const std::string& target,
                 const Checkpoint& checkpoint) override {
    const Listing originals = list(source);
    remove_some(target, [&](const Item& item) { return has_copy(originals, item); }, checkpoint);
  }

  void remove(const std::string& path) override {
    const Type type = type_of(path);
    if (type == Type::kFile) store_->remove_file(path);
    if (type == Type::kDirectory) store_->remove_directory(path);
  }

  void remove_if_no_files(const std::string& path) override {
    constexpr size_t kMostDirectories = 10'000;
    if (path == "/" || type_of(path) != Type::kDirectory) return;
    const auto listing = store_->list(path, kMostDirectories);
    if (listing && std::ranges::none_of(*listing, is_file)) store_->remove_directory(path);
  }

  bool remove_if_empty(const std::string& /*directory*/) override { return false; }

  std::optional<std::string> prepare_trash(const std::string& path) override {
    if (type_of(path) != Type::kDirectory) store_->create_directory(path);
    return path;
  }

 private:
  /// With `path` itself, under an empty name. Empty if it is missing.
  Listing list(const std::string& path) {
    const Type type = type_of(path);
    if (type == Type::kMissing) return {};
    if (type == Type::kFile) throw std::runtime_error(path + " is a file, not a directory");
    Listing listing = store_->list(path, std::numeric_limits<size_t>::max()).value();
    listing[""] = {.is_directory = true};
    return listing;
  }

  void copy(const std::string& source, const Listing& listing, const std::string& target,
            const ItemTest& wanted, const Checkpoint& checkpoint) {
    if (!why_no_copies_.empty()) throw std::runtime_error(why_no_copies_);
    // The top is marked even if it holds files, so that it outlasts them.
    const auto needs_request = [&](const Item& item) {
      return (is_file(item) || is_empty_directory(listing, item)) && wanted(item);
    };
    for_each(listing, needs_request, checkpoint, [&](const Item& item) {
      const auto& [name, object] = item;
      if (object.is_directory) {
        store_->create_directory(path_in(target, name));
      } else {
        store_->copy_file(path_in(source, name), path_in(target, name), object.size);
      }
    });
  }

  void remove_files(const std::string& directory, const Listing& listing, const ItemTest& wanted,
                    const Checkpoint& checkpoint) {
    for_each(
        listing, [&](const Item& item) { return is_file(item) && wanted(item); }, checkpoint,
        [&](const Item& item) { store_->remove_file(path_in(directory, item.first)); });
  }

  /// The files that are `wanted`, and the directory too if it has no others.
  void remove_some(const std::string& directory, const ItemTest& wanted,
                   const Checkpoint& checkpoint) {
    const Listing present = list(directory);
    if (present.empty()) return;
    const auto stays = [&](const Item& item) { return is_file(item) && !wanted(item); };
    if (const auto other = std::ranges::find_if(present, stays); other != present.end()) {
      remove_files(directory, present, wanted, checkpoint);
      log::warning(absl::StrCat("files such as ", child_location(directory, other->first),
                                " were not part of a move, and stay where they are"));
      return;
    }
    // Removing a directory lists it anew, page by page, and would take what is written meanwhile.
    if (present.size() > kEntriesInOnePage) {
      remove_files(directory, present, wanted, checkpoint);
      if (std::ranges::any_of(list(directory), is_file)) return;
    }
    checkpoint();
    store_->remove_directory(directory);
  }

  std::unique_ptr<ObjectStore> store_;
  std::string why_no_copies_;
};

}  // namespace

std::unique_ptr<DataVolume> open_object_volume(const Bucket& bucket) {
  return std::make_unique<ObjectVolume>(bucket);
}

}  // namespace skep
