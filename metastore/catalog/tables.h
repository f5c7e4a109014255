#pragma once

#include <skep/hms/objects_types.h>

#include <optional>
#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"
#include "model/parameters.h"

namespace skep::catalog {

/// Tables and views. `call_context` is the properties of Hive's EnvironmentContext.
class Tables {
 public:
  explicit Tables(const Context& context) : context_(context) {}

  [[nodiscard]] hms::Table get(const TableName& name) const;

  /// Those that exist, in order of name. Throws if the database does not.
  [[nodiscard]] std::vector<hms::Table> get_several(const DatabaseName& database,
                                                    std::vector<std::string> names) const;

  /// Its columns, and its partition keys after them if `with_keys`.
  [[nodiscard]] std::vector<hms::FieldSchema> columns(const TableName& name, bool with_keys) const;

  void create(const Caller& caller, hms::Table definition, const Parameters& call_context) const;

  /// Also renames, moving the directory of a managed table that is at its default place. The
  /// context may ask for a cascade to the partitions, or make the change conditional.
  void alter(const Caller& caller, const TableName& name, hms::Table definition,
             const Parameters& call_context) const;

  void drop(const Caller& caller, const TableName& name, const DropOptions& options) const;

  /// Searches. A database that does not exist has no tables.
  [[nodiscard]] std::vector<std::string> names(const DatabaseName& database,
                                               std::string_view pattern,
                                               std::string_view type = {}) const;
  [[nodiscard]] std::vector<hms::TableMeta> summaries(const DatabaseName& database_pattern,
                                                      std::string_view table_pattern,
                                                      const std::vector<std::string>& types) const;
  /// Throws if the database does not exist.
  [[nodiscard]] std::vector<std::string> names_by_filter(const DatabaseName& database,
                                                         std::string_view filter, int limit) const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
