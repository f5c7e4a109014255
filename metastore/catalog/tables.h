#pragma once

#include <skep/hms/objects_types.h>

#include <optional>
#include <string>
#include <vector>

#include <skep/hms/requests_types.h>
#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/capabilities.h"
#include "model/constraints.h"
#include "model/names.h"
#include "model/parameters.h"
#include "model/selector.h"

namespace skep::catalog {

/// Tables and views. `call_context` is the properties of Hive's EnvironmentContext.
class Tables {
 public:
  explicit Tables(const Context& context) : context_(context) {}

  [[nodiscard]] hms::Table get(const TableName& name) const;

  /// Those that exist, in order of name. Throws if the database does not.
  [[nodiscard]] std::vector<hms::Table> get_several(const DatabaseName& database,
                                                    std::vector<std::string> names) const;

  struct Columns {
    std::vector<hms::FieldSchema> fields;
    bool are_from_storage = false;  ///< They can then change with no change to the catalog.
  };
  /// Its columns, by its Avro schema if it has one, and its partition keys after them if
  /// `with_keys`.
  [[nodiscard]] Columns columns(const TableName& name, bool with_keys) const;

  struct Creation {
    Parameters call_context;
    ConstraintColumns constraints;
    ProcessorCapabilities client;
  };
  void create(const Caller& caller, hms::Table definition, const Creation& creation) const;
  /// What `create` would make of a definition, short of giving it a directory.
  [[nodiscard]] hms::Table prepare(hms::Table definition,
                                   const ProcessorCapabilities& client) const;

  /// Also renames, moving the directory of a managed table that is at its default place. The
  /// context may ask for a cascade to the partitions, or make the change conditional.
  void alter(const Caller& caller, const TableName& name, hms::Table definition,
             const Parameters& call_context) const;

  /// Adds to the parameters of several tables, all or none.
  void set_parameters(const Caller& caller,
                      const std::vector<hms::TableParamsUpdate>& updates) const;

  void drop(const Caller& caller, const TableName& name, const DropOptions& options) const;

  struct Truncate {
    Selector partitions;
    Parameters call_context;
    std::int64_t write_id = -1;  ///< Of the transaction that it is part of, for the events.
  };
  /// Moves the files of the table, or of some of its partitions, to the trash.
  void truncate(const Caller& caller, const TableName& name, const Truncate& request) const;

  /// Searches. A database that does not exist has no tables.
  [[nodiscard]] std::vector<std::string> names(const DatabaseName& database,
                                               std::string_view pattern,
                                               std::string_view type = {}) const;
  [[nodiscard]] std::vector<hms::TableMeta> summaries(const DatabaseName& database_pattern,
                                                      std::string_view table_pattern,
                                                      const std::vector<std::string>& types) const;
  struct Filtered {
    std::vector<std::string> names;
    bool is_by_listing_alone = true;  ///< It looked at nothing but names, types and owners.
  };
  [[nodiscard]] Filtered names_by_filter(const DatabaseName& database, std::string_view filter,
                                         int limit) const;
  /// With nothing but their names, types and owners. Throws if the database does not exist.
  [[nodiscard]] std::vector<hms::Table> listing(const DatabaseName& database,
                                                std::string_view pattern) const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
