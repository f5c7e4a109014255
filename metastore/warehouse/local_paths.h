#pragma once

#include <string>
#include <unordered_map>
#include <vector>

// What a local disk has and Arrow's interface, made for object stores too, does not: links, mounts,
// permissions and syncs. Paths are absolute and normalised.
namespace skep::local {

/// Resolves symbolic links, remembering the directories that it has been through. For one
/// operation.
class LinkResolver {
 public:
  /// `path` itself, then its spelling after each link on the way is followed, so the last has none.
  std::vector<std::string> spellings(const std::string& path);

 private:
  std::unordered_map<std::string, std::vector<std::string>> parents_;
};

bool is_link(const std::string& path);
bool is_relative_link(const std::string& path);

/// Whether this process may add and remove entries there.
bool is_writable(const std::string& directory);

/// Whether a rename can go from one directory into the other.
bool is_one_mount(const std::string& directory, const std::string& other);

/// Makes a directory that only this user can enter. False if it cannot, or another user has.
bool make_private_directory(const std::string& path);

/// Atomic, so that a file being written there at that moment is never lost.
bool remove_if_empty(const std::string& directory);

/// Throws `std::runtime_error` if it cannot.
void make_directories(const std::string& path);

/// Counts the entries of a directory, and stops at `most`. One that is there but cannot be read
/// counts as `most`.
size_t count_entries(const std::string& directory, size_t most);

/// Puts a directory's entries on disk, so that a rename survives a power cut.
void sync_directory(const std::string& directory);

}  // namespace skep::local
