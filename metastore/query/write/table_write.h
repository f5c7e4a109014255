#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/parameters.h"
#include "query/formats/format.h"
#include "query/syntax/write.h"
#include "query/write/guard.h"
#include "query/write/locks.h"
#include "query/write/publication.h"

namespace skep::query {

enum class WriteMode : std::uint8_t {
  kAppend,
  kOverwrite,  ///< A partition takes the table's format, as in Hive.
  kRewrite,    ///< The same rows in other files, of the same format.
};

/// Throws for a table that Skep cannot write.
Layout writable_layout(Context& context, const hms::Table& table,
                       const hms::StorageDescriptor& storage);

/// The new files of one table, and what they mean for the catalog.
class TableWrite {
 public:
  /// A partition, or all of a table that has no keys.
  struct Part {
    std::vector<std::string> values;
    std::optional<hms::Partition> stored;
    Delivery delivery;
    std::optional<std::int64_t> rows = 0;  ///< In the new files.
  };

  TableWrite(Context& context, Publication& publication, hms::Table table, WriteMode mode);

  [[nodiscard]] const hms::Table& table() const { return table_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] WriteMode mode() const { return mode_; }
  [[nodiscard]] size_t part_count() const { return parts_.size(); }

  /// Makes `find` read partitions in batches.
  void expect_many_parts();
  std::optional<hms::Partition> find(const std::vector<std::string>& values);
  /// The first call gives it a directory in staging.
  Part& part(const std::vector<std::string>& values);
  /// In place of `part`, for a table with no keys whose files were staged before it was there.
  void adopt(Delivery delivery, std::int64_t rows);
  /// How its new files must be written.
  [[nodiscard]] Layout layout(const Part& part) const;

  // The steps of `commit`.
  void check(std::vector<Clearing>& clearings, std::vector<const Delivery*>& deliveries);
  void forget_statistics();
  void record();

 private:
  [[nodiscard]] std::string name_of(const std::vector<std::string>& values) const;
  void read_again();
  void alter_table(hms::Table after);
  void count(const Part& part, Parameters& parameters) const;

  Context& context_;
  Publication& publication_;
  hms::Table table_;
  WriteMode mode_;
  Layout layout_;
  std::map<std::string, Part> parts_;  ///< By name.
  std::optional<std::vector<std::string>> stored_names_;
  std::map<std::string, hms::Partition> read_ahead_;
};

/// Publishes the files of all the writes and directories, or of none. The statistics are taken out
/// first and put back last, so that a kill leaves none that are wrong.
void commit(Context& context, Publication& publication, const WriteLocks& locks,
            std::deque<TableWrite>& writes, const std::deque<Delivery>& directories = {});

/// What a write to that destination must lock. Nothing for a directory or a temporary table.
std::vector<Target> lock_targets(Context& context, const ast::Destination& destination);

inline WriteMode mode_of(const ast::Destination& destination) {
  return destination.overwrites ? WriteMode::kOverwrite : WriteMode::kAppend;
}

}  // namespace skep::query
