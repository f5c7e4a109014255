#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/syntax/parser.h"

// The syntax trees of the statements that define and describe things.
namespace skep::query::ast {

struct ColumnDefinition {
  std::string name;
  Type type;  ///< Void for a view's column.
  std::optional<std::string> comment;
};

struct Constraint {
  enum class Form : std::uint8_t { kPrimaryKey, kForeignKey, kUnique, kNotNull, kDefault, kCheck };

  Form form = Form::kPrimaryKey;
  std::string name;  ///< Empty if the metastore is to choose one.
  std::vector<std::string> columns;
  TableName parent;
  std::vector<std::string> parent_columns;
  std::string expression;  ///< As it was written.
  bool is_enabled = true;
  bool is_relied_on = false;
};

struct Buckets {
  struct Order {
    std::string column;
    bool is_descending = false;
  };

  std::vector<std::string> columns;
  std::vector<Order> order;
  int count = -1;
};

struct Skew {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> values;
  bool has_directories = false;
};

struct Owner {
  enum class Sort : std::uint8_t { kUser, kRole, kGroup };

  Sort sort = Sort::kUser;
  std::string name;
};

/// A table, or those of its partitions that `partition` selects.
struct Subject {
  TableName table;
  PartitionSpec partition;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  std::optional<std::string> comment;
  std::optional<std::string> location;
  Properties properties;
};

struct AlterDatabase {
  std::string name;
  Properties properties;
  std::optional<Owner> owner;
  std::optional<std::string> location;
};

struct DropDatabase {
  std::string name;
  bool if_exists = false;
  bool cascades = false;
};

struct Use {
  std::string name;
};

struct CreateTable {
  TableName name;
  bool is_temporary = false;
  bool is_external = false;
  bool if_not_exists = false;
  std::optional<TableName> like;
  std::vector<ColumnDefinition> columns;
  std::vector<Constraint> constraints;
  std::optional<std::string> comment;
  std::vector<ColumnDefinition> keys;
  Buckets buckets;
  Skew skew;
  Storage storage;
  std::optional<std::string> location;
  Properties properties;
  std::shared_ptr<const Query> query;
};

/// ALTER VIEW AS too.
struct CreateView {
  enum class IfExists : std::uint8_t { kFail, kKeep, kReplace, kAlter };

  TableName name;
  IfExists if_exists = IfExists::kFail;
  std::vector<ColumnDefinition> columns;
  std::optional<std::string> comment;
  std::vector<std::string> keys;
  Properties properties;
  std::shared_ptr<const Query> query;
  std::string query_text;
  std::string statement;  ///< The text that the query's places are in.
};

struct DropTable {
  TableName name;
  bool is_view = false;
  bool if_exists = false;
  bool purges = false;
};

// What may follow ALTER TABLE name [PARTITION (...)].
namespace alter {

struct Rename {
  TableName name;
};

struct SetProperties {
  Properties properties;
};

struct UnsetProperties {
  std::vector<std::string> keys;
  bool if_exists = false;
};

/// ADD COLUMNS or REPLACE COLUMNS.
struct SetColumns {
  std::vector<ColumnDefinition> columns;
  bool replaces = false;
};

struct ChangeColumn {
  std::string name;
  ColumnDefinition column;
  std::vector<Constraint> constraints;
  bool goes_first = false;
  std::string after;
};

/// PARTITION COLUMN.
struct ChangeKey {
  ColumnDefinition key;
};

struct SetSerde {
  std::string serde;  ///< Empty if only its properties change.
  Properties properties;
};

struct SetFormat {
  Storage storage;
};

struct SetLocation {
  std::string location;
};

struct SetBuckets {
  enum class Part : std::uint8_t { kAll, kCount, kOrder };

  Buckets buckets;
  Part part = Part::kAll;
};

struct SetSkew {
  Skew skew;
  bool keeps_values = false;  ///< For NOT STORED AS DIRECTORIES.
};

struct SetOwner {
  Owner owner;
};

/// UPDATE STATISTICS.
struct SetStatistics {
  std::string column;  ///< Empty for those of the table or partition itself.
  Properties values;
};

struct Touch {};

struct AddConstraint {
  Constraint constraint;
};

struct DropConstraint {
  std::string name;
};

struct AddPartitions {
  struct Entry {
    PartitionSpec partition;
    std::optional<std::string> location;
  };

  std::vector<Entry> entries;
  bool if_not_exists = false;
};

struct DropPartitions {
  std::vector<PartitionSpec> partitions;
  bool purges = false;
};

struct RenamePartition {
  PartitionSpec partition;
};

struct ExchangePartitions {
  PartitionSpec partition;
  TableName source;
};

struct Concatenate {};

using Action =
    std::variant<Rename, SetProperties, UnsetProperties, SetColumns, ChangeColumn, ChangeKey,
                 SetSerde, SetFormat, SetLocation, SetBuckets, SetSkew, SetOwner, SetStatistics,
                 Touch, AddConstraint, DropConstraint, AddPartitions, DropPartitions,
                 RenamePartition, ExchangePartitions, Concatenate>;

}  // namespace alter

struct AlterTable {
  Subject subject;
  bool is_view = false;
  alter::Action action;
  bool cascades = false;
};

struct Truncate {
  Subject subject;
};

/// MSCK. Without REPAIR it only reports.
struct Repair {
  TableName table;
  bool adds = false;
  bool drops = false;
};

struct Analyze {
  Subject subject;
  bool reads_rows = true;
  bool for_columns = false;
  std::vector<std::string> columns;  ///< None for all of them.
};

struct Show {
  enum class Form : std::uint8_t {
    kDatabases,
    kTables,
    kViews,
    kPartitions,
    kColumns,
    kProperties,
    kFunctions,
    kCreateTable,
    kCreateDatabase,
    kTableStatus,
    kLocks,
  };

  Form form = Form::kTables;
  Subject subject;                     ///< Where it is of a database, only that is filled in.
  std::optional<std::string> pattern;  ///< Or the key of a property.
};

struct Describe {
  enum class Form : std::uint8_t { kTable, kDatabase, kFunction };
  enum class Detail : std::uint8_t { kPlain, kExtended, kFormatted };

  Form form = Form::kTable;
  Detail detail = Detail::kPlain;
  Subject subject;
  std::string name;                 ///< Of a database or a function.
  std::vector<std::string> column;  ///< A column, then fields, `$elem$`, `$key$` or `$value$`.
};

struct Ddl {
  std::variant<CreateDatabase, AlterDatabase, DropDatabase, Use, CreateTable, CreateView, DropTable,
               AlterTable, Truncate, Repair, Analyze, Show, Describe>
      statement;
};

}  // namespace skep::query::ast

namespace skep::query {

/// Nothing, with no token taken, if the statement is of another kind. The caller checks that it
/// ends where this stops.
std::optional<ast::Ddl> parse_ddl(Parser& parser);

}  // namespace skep::query
