// Constraints, one struct for each column of one. Conventions are in metastore.thrift.

namespace cpp skep.hms

struct SQLPrimaryKey {
  1: string dbName
  2: string tblName
  3: string column
  4: i32 position
  5: optional string name
  6: bool enable
  7: bool validate
  8: bool rely
  9: optional string catName
}

struct SQLForeignKey {
  1: string parentDbName
  2: string parentTblName
  3: string parentColumn
  4: string dbName
  5: string tblName
  6: string column
  7: i32 position
  8: i32 updateRule
  9: i32 deleteRule
  10: optional string name
  11: optional string parentKeyName
  12: bool enable
  13: bool validate
  14: bool rely
  15: optional string catName
}

struct SQLUniqueConstraint {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: string column
  5: i32 position
  6: optional string name
  7: bool enable
  8: bool validate
  9: bool rely
}

struct SQLNotNullConstraint {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: string column
  5: optional string name
  6: bool enable
  7: bool validate
  8: bool rely
}

struct SQLDefaultConstraint {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: string column
  5: string expression
  6: optional string name
  7: bool enable
  8: bool validate
  9: bool rely
}

struct SQLCheckConstraint {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional string column
  5: string expression
  6: optional string name
  7: bool enable
  8: bool validate
  9: bool rely
}

struct SQLAllTableConstraints {
  1: list<SQLPrimaryKey> primaryKeys
  2: list<SQLForeignKey> foreignKeys
  3: list<SQLUniqueConstraint> uniqueConstraints
  4: list<SQLNotNullConstraint> notNullConstraints
  5: list<SQLDefaultConstraint> defaultConstraints
  6: list<SQLCheckConstraint> checkConstraints
}

// Each of these is both what adds constraints and what a read of them returns.

struct PrimaryKeys {
  1: list<SQLPrimaryKey> constraints
}

struct ForeignKeys {
  1: list<SQLForeignKey> constraints
}

struct UniqueConstraints {
  1: list<SQLUniqueConstraint> constraints
}

struct NotNullConstraints {
  1: list<SQLNotNullConstraint> constraints
}

struct DefaultConstraints {
  1: list<SQLDefaultConstraint> constraints
}

struct CheckConstraints {
  1: list<SQLCheckConstraint> constraints
}

struct AllTableConstraintsResponse {
  1: SQLAllTableConstraints constraints
}

// For primary keys, and for all kinds at once.
struct TableConstraintsRequest {
  1: string dbName
  2: string tblName
  3: string catName
}

// For the four kinds that came with Hive 3.
struct ColumnConstraintsRequest {
  1: string catName
  2: string dbName
  3: string tblName
}

struct ForeignKeysRequest {
  1: optional string parentDbName
  2: optional string parentTblName
  3: optional string dbName
  4: optional string tblName
  5: optional string catName
}

struct DropConstraintRequest {
  1: string dbName
  2: string tblName
  3: string name
  4: optional string catName
}
