// Arguments and results of the calls on partitions. Conventions are in metastore.thrift.

include "access.thrift"
include "objects.thrift"
include "requests.thrift"

namespace cpp skep.hms

enum PartitionFilterMode {
  BY_NAMES = 0
  BY_VALUES = 1
  BY_EXPR = 2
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
  3: list<objects.Partition> partitions
  4: bool ifNotExists
  5: optional bool needResult = true
  6: optional string catName
  8: optional bool skipColumnSchemaForPartition
  9: optional list<objects.FieldSchema> partitionColSchema
  10: optional requests.EnvironmentContext context
}

struct AddPartitionsResult {
  1: optional list<objects.Partition> partitions
  3: optional list<objects.FieldSchema> partitionColSchema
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
  7: optional requests.EnvironmentContext context
  8: optional bool needResult = true
  9: optional string catName
  10: optional bool skipColumnSchemaForPartition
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

struct AppendPartitionsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional string partition_name
  5: optional list<string> values
  6: optional requests.EnvironmentContext context
}

struct AlterPartitionsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: list<objects.Partition> partitions
  5: optional requests.EnvironmentContext context
  6: optional i64 writeId
  8: optional bool skipColumnSchemaForPartition
  9: optional list<objects.FieldSchema> partitionColSchema
}

struct RenamePartitionRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: list<string> values
  5: objects.Partition partition
  8: optional bool clonePart
}

struct DropPartitionRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional string partition_name
  5: optional list<string> values
  6: optional bool delete_data
  7: optional requests.EnvironmentContext context
}

struct GetPartitionRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: list<string> values
}

struct GetPartitionResponse {
  1: objects.Partition partition
}

struct PartitionsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional i16 limit = -1
  7: optional bool skipColumnSchemaForPartition
  8: optional string includeParamKeyPattern
  9: optional string excludeParamKeyPattern
}

struct GetPartitionsByFilterRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: string filter
  5: optional i16 limit = -1
  6: optional bool skipColumnSchemaForPartition
  7: optional string includeParamKeyPattern
  8: optional string excludeParamKeyPattern
}

struct GetPartitionsByNamesRequest {
  1: string dbName
  2: string tblName
  3: optional list<string> names
  4: optional bool getColumnStats
  5: optional list<string> processorCapabilities
  7: optional string engine
  11: optional bool skipColumnSchemaForPartition
  12: optional string includeParamKeyPattern
  13: optional string excludeParamKeyPattern
}

struct GetPartitionsPsWithAuthRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional list<string> values
  5: optional i16 limit = -1
  6: optional string user
  7: optional list<string> groups
  10: optional bool skipColumnSchemaForPartition
  11: optional string includeParamKeyPattern
  12: optional string excludeParamKeyPattern
  13: optional list<string> names
}

struct GetPartitionNamesPsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional list<string> values
  5: optional i16 limit = -1
}

struct PartitionsByExprRequest {
  1: string dbName
  2: string tblName
  3: binary expr
  4: optional string defaultPartitionName
  5: optional i16 limit = -1
  6: optional string catName
  7: optional string order
  10: optional bool skipColumnSchemaForPartition
  11: optional string includeParamKeyPattern
  12: optional string excludeParamKeyPattern
}

struct PartitionsResponse {
  1: list<objects.Partition> partitions
}

struct GetPartitionNamesPsResponse {
  1: list<string> names
}

struct PartitionsByExprResult {
  1: list<objects.Partition> partitions
  2: bool hasUnknownPartitions
}

struct PartitionsSpecByExprResult {
  1: list<PartitionSpec> specs
  2: bool hasUnknownPartitions
}

struct GetPartitionsFilterSpec {
  7: optional PartitionFilterMode filterMode
  8: optional list<string> filters
}

struct GetPartitionsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  7: requests.GetProjectionsSpec projectionSpec
  8: GetPartitionsFilterSpec filterSpec
  9: optional list<string> processorCapabilities
}

struct GetPartitionsResponse {
  1: list<PartitionSpec> specs
}
