#pragma once

#include <optional>
#include <string>

#include "base/file_descriptor.h"
#include "query/context/context.h"

namespace skep::query {

/// A hidden directory in which new files wait to be published, and old ones for the trash. It goes
/// with this object or, if the process dies, when the next is made beside it.
class Staging {
 public:
  /// `subject` is what the trash will list replaced files under. It has no table for a directory.
  Staging(Context& context, const std::string& home, Target subject);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// Where the files go. It is not made yet.
  [[nodiscard]] std::string contents() const;

  /// While this is true, whatever is in `contents` at the end goes to the trash.
  void set_holds_old_files(bool holds);

 private:
  void clear_dead_ones(const std::string& home);

  Context& context_;
  Target subject_;
  std::string location_;
  std::optional<FileDescriptor> lock_;
  bool holds_old_files_ = false;
};

}  // namespace skep::query
