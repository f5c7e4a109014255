// Catalogs, databases, tables, partitions and functions. Conventions are in metastore.thrift.

include "access.thrift"
include "statistics.thrift"

namespace cpp skep.hms

enum DatabaseType {
  NATIVE = 1
  REMOTE = 2
}

enum SerdeType {
  HIVE = 1
  SCHEMA_REGISTRY = 2
}

enum FunctionType {
  JAVA = 1
}

enum ResourceType {
  JAR = 1
  FILE = 2
  ARCHIVE = 3
}

struct Catalog {
  1: string name
  2: optional string description
  3: optional string locationUri
  4: optional i32 createTime
  5: optional map<string, string> parameters
}

// CreateDatabaseRequest has the same fields.
struct Database {
  1: string name
  2: optional string description
  3: optional string locationUri
  4: map<string, string> parameters
  5: optional access.PrincipalPrivilegeSet privileges
  6: optional string ownerName
  7: optional access.PrincipalType ownerType
  8: optional string catalogName
  9: optional i32 createTime
  10: optional string managedLocationUri
  11: optional DatabaseType type
  12: optional string connector_name
  13: optional string remote_dbname
}

struct FieldSchema {
  1: string name
  2: string type
  3: optional string comment
}

struct SerDeInfo {
  1: optional string name
  2: optional string serializationLib
  3: map<string, string> parameters
  4: optional string description
  5: optional string serializerClass
  6: optional string deserializerClass
  7: optional SerdeType serdeType
}

struct Order {
  1: string col
  2: i32 order
}

struct SkewedInfo {
  1: list<string> skewedColNames
  2: list<list<string>> skewedColValues
  3: map<list<string>, string> skewedColValueLocationMaps
}

struct StorageDescriptor {
  1: list<FieldSchema> cols
  2: optional string location
  3: optional string inputFormat
  4: optional string outputFormat
  5: bool compressed
  6: i32 numBuckets
  7: optional SerDeInfo serdeInfo
  8: list<string> bucketCols
  9: list<Order> sortCols
  10: map<string, string> parameters
  11: optional SkewedInfo skewedInfo
  12: optional bool storedAsSubDirectories
}

struct CreationMetadata {
  1: string catName
  2: string dbName
  3: string tblName
  4: set<string> tablesUsed
  5: optional string validTxnList
  6: optional i64 materializationTime
  7: optional list<SourceTable> sourceTables
}

struct Table {
  1: string tableName
  2: string dbName
  3: optional string owner
  4: i32 createTime
  5: i32 lastAccessTime
  6: i32 retention
  7: optional StorageDescriptor sd
  8: list<FieldSchema> partitionKeys
  9: map<string, string> parameters
  10: optional string viewOriginalText
  11: optional string viewExpandedText
  12: string tableType
  13: optional access.PrincipalPrivilegeSet privileges
  15: optional bool rewriteEnabled
  16: optional CreationMetadata creationMetadata
  17: optional string catName
  18: optional access.PrincipalType ownerType
  19: optional i64 writeId
  21: optional statistics.ColumnStatistics colStats
  22: optional i8 accessType
  23: optional list<string> requiredReadCapabilities
  24: optional list<string> requiredWriteCapabilities
  25: optional i64 id
}

// A table that a materialized view reads, and how its rows have changed since the last rebuild.
struct SourceTable {
  1: Table table
  2: i64 insertedCount
  3: i64 updatedCount
  4: i64 deletedCount
}

struct TableMeta {
  1: string dbName
  2: string tableName
  3: string tableType
  4: optional string comments
  5: optional string catName
  6: optional string ownerName
  7: optional access.PrincipalType ownerType
}

struct Partition {
  1: list<string> values
  2: string dbName
  3: string tableName
  4: i32 createTime
  5: i32 lastAccessTime
  6: optional StorageDescriptor sd
  7: map<string, string> parameters
  8: optional access.PrincipalPrivilegeSet privileges
  9: optional string catName
  10: optional i64 writeId
  12: optional statistics.ColumnStatistics colStats
}

struct ResourceUri {
  1: ResourceType resourceType
  2: string uri
}

struct Function {
  1: string functionName
  2: string dbName
  3: string className
  4: optional string ownerName
  5: optional access.PrincipalType ownerType
  6: i32 createTime
  7: optional FunctionType functionType
  8: list<ResourceUri> resourceUris
  9: optional string catName
}
