#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/context/context.h"
#include "query/handlers/handler.h"

namespace skep::query {

/// A condition that all the rows which matter meet, on partition keys alone.
struct KeyCondition {
  std::string sql;
  std::map<std::string, size_t> keys;  ///< The key that each name in `sql` stands for.
  bool must_reject_nulls = false;      ///< It is no use if it holds when all of them are null.
  std::string filter;                  ///< The same or a weaker one for the metastore, or empty.
};

/// One mention of a table. Only when the whole query is planned is it known which of the columns
/// and partitions it needs.
class TableRead {
 public:
  TableRead(hms::Table table, std::optional<std::int64_t> sample_rows)
      : table_(std::move(table)), sample_rows_(sample_rows) {}

  [[nodiscard]] const hms::Table& table() const { return table_; }

  void want(size_t column, const std::string& alias) { wanted_[column] = alias; }
  void restrict(KeyCondition condition) { conditions_.push_back(std::move(condition)); }
  void restrict(Predicate predicate) { predicates_.push_back(std::move(predicate)); }

  struct Resolved {
    std::string sql;
    std::string description;
  };
  /// Chooses the partitions and lists their files.
  Resolved resolve(Context& context) const;

 private:
  std::vector<hms::Partition> choose_partitions(Context& context) const;
  std::vector<std::string> matching_names(Context& context,
                                          const std::vector<const KeyCondition*>& conditions,
                                          std::vector<std::string> names) const;
  [[nodiscard]] bool rejects_nulls(Context& context, const KeyCondition& condition) const;

  hms::Table table_;
  std::optional<std::int64_t> sample_rows_;
  std::map<size_t, std::string> wanted_;
  std::vector<KeyCondition> conditions_;
  std::vector<Predicate> predicates_;
};

}  // namespace skep::query
