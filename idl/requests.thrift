// Arguments and results of the calls on objects. Conventions are in metastore.thrift.

include "access.thrift"
include "objects.thrift"

namespace cpp skep.hms

struct EnvironmentContext {
  1: map<string, string> properties
}

struct GetTableRequest {
  1: string dbName
  2: string tblName
  4: optional string catName
}

struct GetTableResult {
  1: objects.Table table
}

struct GetTablesRequest {
  1: string dbName
  2: optional list<string> tblNames
  4: optional string catName
  8: optional string tablesPattern
}

struct GetTablesResult {
  1: list<objects.Table> tables
}

struct PartitionWithoutSD {
  1: list<string> values
  2: i32 createTime
  3: i32 lastAccessTime
  4: optional string relativePath
  5: map<string, string> parameters
  6: optional access.PrincipalPrivilegeSet privileges
}

struct PartitionSpecWithSharedSD {
  1: list<PartitionWithoutSD> partitions
  2: objects.StorageDescriptor sd
}

struct PartitionListComposingSpec {
  1: list<objects.Partition> partitions
}

struct PartitionSpec {
  1: string dbName
  2: string tableName
  3: optional string rootPath
  4: optional PartitionSpecWithSharedSD sharedSDPartitionSpec
  5: optional PartitionListComposingSpec partitionList
  6: optional string catName
}

struct AddPartitionsRequest {
  1: string dbName
  2: string tblName
  3: list<objects.Partition> parts
  4: bool ifNotExists
  5: optional bool needResult = true
  6: optional string catName
  8: optional bool skipColumnSchemaForPartition
  9: optional list<objects.FieldSchema> partitionColSchema
  10: optional EnvironmentContext environmentContext
}

struct AddPartitionsResult {
  1: optional list<objects.Partition> partitions
}

struct DropPartitionsExpr {
  1: binary expr
  2: optional i32 partArchiveLevel
}

union RequestPartsSpec {
  1: list<string> names
  2: list<DropPartitionsExpr> exprs
}

struct DropPartitionsRequest {
  1: string dbName
  2: string tblName
  3: RequestPartsSpec parts
  4: optional bool deleteData
  5: optional bool ifExists = true
  7: optional EnvironmentContext environmentContext
  8: optional bool needResult = true
  9: optional string catName
}

struct DropPartitionsResult {
  1: optional list<objects.Partition> partitions
}

struct PartitionValuesRequest {
  1: string dbName
  2: string tblName
  3: list<objects.FieldSchema> partitionKeys
  4: optional bool applyDistinct = true
  5: optional string filter
  6: optional list<objects.FieldSchema> partitionOrder
  7: optional bool ascending = true
  8: optional i64 maxParts = -1
  9: optional string catName
}

struct PartitionValuesRow {
  1: list<string> row
}

struct PartitionValuesResponse {
  1: list<PartitionValuesRow> partitionValues
}

struct GetAllFunctionsResponse {
  1: optional list<objects.Function> functions
}
