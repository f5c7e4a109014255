#pragma once

#include <skep/hms/objects_types.h>

#include <map>
#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "catalog/grants.h"
#include "model/names.h"
#include "model/parameters.h"
#include "model/partition_shape.h"
#include "model/selector.h"

namespace skep::catalog {

/// The protocol's many calls on partitions come down to these. Each batch is all or nothing.
class Partitions {
 public:
  explicit Partitions(const Context& context) : context_(context) {}

  /// What partitions come with, besides their rows.
  struct Extras {
    std::optional<Grantee> privileges_of;
    std::optional<std::string> statistics_engine;
  };

  /// Builds them as objects, from one snapshot; the usual reads go through `cache::PartitionReader`
  /// instead. `visit` must not read the store.
  void for_each_batch(const TableName& table, const Selector& selector, const PartitionShape& shape,
                      const Extras& extras,
                      const std::function<void(std::vector<hms::Partition>)>& visit) const;

  /// Which values of the selected partitions are listed, and how.
  struct Values {
    std::vector<std::string> keys;  ///< At least one.
    /// Rows are sorted as text by these keys and then by their own. With none, by name.
    std::vector<std::string> order;
    bool is_descending = false;
    bool is_distinct = false;
  };

  /// In this and the next, the selector's limit applies last, and memory is bounded.
  void for_each_values(const TableName& table, Selector selector, const Values& wanted,
                       const std::function<void(std::vector<std::string>)>& visit) const;

  /// `order` is a `PartitionOrder`.
  void for_each_name(const TableName& table, Selector selector, std::string_view order,
                     const std::function<void(std::string_view)>& visit) const;

  /// Leaves in `partitions` those that were added, as stored.
  void add(const Caller& caller, const TableName& table, std::vector<hms::Partition>& partitions,
           bool if_not_exists, const Parameters& call_context) const;

  /// Adds a partition with the table's storage, at its default place. `which` is values or a name.
  [[nodiscard]] hms::Partition append(const Caller& caller, const TableName& table,
                                      const Selector& which, const Parameters& call_context) const;

  void alter(const Caller& caller, const TableName& table, std::vector<hms::Partition> partitions,
             const Parameters& call_context) const;

  struct Drop {
    DropOptions options;
    size_t at_least = 0;  ///< Nothing is dropped if fewer are selected.
    bool returns_partitions = false;
  };
  std::vector<hms::Partition> drop(const Caller& caller, const TableName& table,
                                   const Selector& selector, const Drop& drop) const;

  /// Moves the directory to the default place for the new values, unless the table is external.
  void rename(const Caller& caller, const TableName& table, const std::vector<std::string>& values,
              hms::Partition partition) const;

  /// Moves the partitions that match `spec`, with their directories, to a table of the same shape.
  [[nodiscard]] std::vector<hms::Partition> exchange(
      const Caller& caller, const TableName& source, const TableName& target,
      const std::map<std::string, std::string>& spec) const;

 private:
  const Context& context_;
};

/// Throws if a value does not match the caller's `partition.name.whitelist.pattern`.
void check_partition_values(const Caller& caller, const std::vector<std::string>& values);

}  // namespace skep::catalog
