#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "query/scan/observer.h"

namespace skep::query::spark {

/// What is known of one query that bears on where it runs. Each reason is the first that was found,
/// or empty.
class Survey final : public PlanObserver {
 public:
  void see_call(const ast::Expr& call, std::span<const Term> arguments,
                const Type& result) override;
  void see_meeting(const Type& left, const Type& right) override;
  void see_result(const std::vector<Field>& fields, const std::vector<std::string>& names) override;
  void see_scan(const ScanRequest& request, const TableScan& scan) override;

  /// Of one that the query reads. Throws `kUnsupported` if Spark must not.
  void see_table(Context& context, const hms::Table& table);
  /// In place of the planner, if that did not get as far as the files.
  void list_files(Context& context);

  /// `what` is such as `TABLESAMPLE`.
  void doubt_about(std::string_view what);
  void need_for(std::string_view what);

  /// The types of an `avg` or a cast, whose spelling for Spark depends on them.
  struct Signature {
    bool operator==(const Signature&) const = default;

    Type operand;
    Type result;
  };
  /// Null unless the whole query is known to have Hive's meaning. It may raise a doubt.
  const Signature* signature_of(const ast::Expr& call);

  bool is_written = false;  ///< Whether the rows are stored. It is set before the query is planned.

  std::int64_t bytes = 0;
  std::int64_t files = 0;
  bool reads_timestamps = false;
  std::vector<hms::Table> tables;

  /// None if the planner could not type the query.
  std::optional<std::vector<Field>> columns;
  std::vector<std::string> headings;

  std::string obstacle;  ///< Why Spark would read other rows than Hive.
  std::string doubt;     ///< Why it might compute other values.
  std::string need;      ///< Why nothing else can run it.
  /// Whether a table's columns are known only to Spark.
  bool has_hidden_columns = false;

 private:
  bool rounds_alike(const ast::Expr& call, std::span<const Term> arguments, const Type& result);
  void see_column(const hms::Table& table, const Layout& layout, const Field& column);

  /// By the call's outline, and then by where it begins in the query or in one of its views.
  std::map<std::string, std::multimap<size_t, Signature>> signatures_;
  /// The decimal types of values to which Spark may give others.
  std::set<std::string> unsure_types_;
};

/// Whether it is a table that Spark can write and Skep cannot.
bool is_written_by_spark_alone(Context& context, const hms::Table& table);

/// Whether its format keeps the files that an overwrite replaces.
bool keeps_history(const hms::Table& table);

/// In lower case. Empty unless it is one of Spark's data source tables.
std::string provider_of(const hms::Table& table);

}  // namespace skep::query::spark
