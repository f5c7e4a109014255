#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"

namespace skep::catalog {

/// Permanent functions. Their names ignore case, and are stored in lower case.
class Functions {
 public:
  explicit Functions(const Context& context) : context_(context) {}

  [[nodiscard]] hms::Function get(const DatabaseName& database, std::string_view name) const;
  /// A database that does not exist has none.
  [[nodiscard]] std::vector<hms::Function> matching(const DatabaseName& database,
                                                    std::string_view pattern) const;
  [[nodiscard]] std::vector<std::string> names(const DatabaseName& database,
                                               std::string_view pattern) const;
  [[nodiscard]] std::vector<hms::Function> all(std::string_view catalog) const;

  void create(const Caller& caller, hms::Function definition) const;
  /// Also renames, within or between databases.
  void alter(const Caller& caller, const DatabaseName& database, std::string_view name,
             hms::Function definition) const;
  void drop(const Caller& caller, const DatabaseName& database, std::string_view name) const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
