#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "query/write/staging.h"

namespace skep::query {

/// New files for one directory.
struct Delivery {
  std::string target;
  bool replaces = false;
  Staging* staging = nullptr;
  std::string staged;  ///< The directory that they wait in.
  std::vector<DataFile> files;
};

/// Takes the files of one statement from staging to their directories.
class Publication {
 public:
  explicit Publication(Context& context) : context_(context) {}
  Publication(const Publication&) = delete;
  Publication& operator=(const Publication&) = delete;
  /// Calls `undo`.
  ~Publication();

  /// With no files yet. `top` is the directory of the target's table, or the target itself.
  Delivery stage(const std::string& target, const std::string& top, const Target& subject);

  /// On the local disk each directory is replaced at one stroke.
  void publish(const std::vector<const Delivery*>& deliveries);
  void keep();
  /// Puts back all that was published since the last `keep`.
  void undo();

 private:
  struct Move {
    DataFile file;
    std::string target;
  };

  Staging& staging_for(const std::string& target, const std::string& top, const Target& subject);
  Staging& staging_in(const std::string& home, const Target& subject);
  bool rename_whole(const Delivery& delivery, const std::vector<FileSystem::Entry>& present);
  void add(const Delivery& delivery, const std::vector<FileSystem::Entry>& present);
  void replace_one_by_one(const Delivery& delivery);
  void move(const std::vector<Move>& moves);

  Context& context_;
  std::map<std::string, Staging> stagings_;
  std::map<std::string, size_t> labels_;
  std::vector<std::function<void()>> undo_;
  bool has_kept_ = false;
};

/// Marks the directory of a partition that is published but not yet in the catalog.
inline constexpr std::string_view kUnregisteredMark = ".skep-unregistered";

/// `name`, or the first of `name_copy_1.ext`, `name_copy_2.ext`, ... that is not in `taken`. It is
/// added to them.
std::string take_name(const std::string& name, std::set<std::string>& taken);

/// The location of a path that a statement gives, which may be relative.
std::string given_location(Context& context, const std::string& path, bool is_local);

}  // namespace skep::query
