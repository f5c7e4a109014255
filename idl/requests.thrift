// Arguments and results of the calls on catalogs, databases, tables and functions. Conventions are
// in metastore.thrift.

include "access.thrift"
include "constraints.thrift"
include "objects.thrift"

namespace cpp skep.hms

enum ClientCapability {
  TEST_CAPABILITY = 1
  INSERT_ONLY_TABLES = 2
}

// For a result with no field that Skep ever fills in.
struct Empty {
}

// For a result that is a list of things that Skep does not keep.
struct EmptyList {
  1: list<Empty> items
}

struct FileMetadataResult {
  1: map<i64, binary> metadata
  2: bool isSupported
}

struct EnvironmentContext {
  1: map<string, string> properties
}

struct ClientCapabilities {
  1: list<ClientCapability> values
}

struct GetProjectionsSpec {
  1: optional list<string> fieldList
  2: optional string includeParamKeyPattern
  3: optional string excludeParamKeyPattern
}

// Hive 4.3 can drop in the background. Earlier clients pass over this result.
struct AsyncOperationResp {
  1: string id
  3: bool finished = true
}

// Catalogs

struct CatalogRequest {
  1: string name
  2: optional bool ifExists
}

struct CatalogDefinition {
  1: objects.Catalog catalog
}

struct AlterCatalogRequest {
  1: string name
  2: objects.Catalog catalog
}

struct GetCatalogsResponse {
  1: list<string> names
}

// Databases

struct GetDatabaseRequest {
  1: optional string dbName
  2: optional string catName
}

struct GetDatabaseObjectsRequest {
  1: optional string catName
  2: optional string pattern
}

struct GetDatabaseObjectsResponse {
  1: list<objects.Database> databases
}

struct AlterDatabaseRequest {
  1: string dbName
  2: objects.Database definition
}

struct DropDatabaseRequest {
  1: string dbName
  2: optional string catName
  3: bool ignoreUnknownDb
  4: bool delete_data
  5: bool cascade
}

// Tables

struct GetTableRequest {
  1: string dbName
  2: string tblName
  3: optional ClientCapabilities capabilities
  4: optional string catName
  7: optional bool getColumnStats
  8: optional list<string> processorCapabilities
  10: optional string engine
}

struct GetTableResult {
  1: objects.Table table
}

struct GetTablesRequest {
  1: string dbName
  2: optional list<string> tblNames
  3: optional ClientCapabilities capabilities
  4: optional string catName
  5: optional list<string> processorCapabilities
  7: optional GetProjectionsSpec projectionSpec
  8: optional string tablesPattern
}

struct GetTablesResult {
  1: list<objects.Table> tables
}

struct GetTablesExtRequest {
  1: string catName
  2: string dbName
  3: string pattern
  4: i32 requestedFields
  5: optional i32 limit
  6: optional list<string> processorCapabilities
}

struct ExtendedTableInfo {
  1: string tblName
  2: optional i32 accessType
  3: optional list<string> requiredReadCapabilities
  4: optional list<string> requiredWriteCapabilities
}

struct GetFieldsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
}

struct GetFieldsResponse {
  1: list<objects.FieldSchema> fields
}

struct CreateTableRequest {
  1: objects.Table definition
  2: optional EnvironmentContext context
  3: optional list<constraints.SQLPrimaryKey> primaryKeys
  4: optional list<constraints.SQLForeignKey> foreignKeys
  5: optional list<constraints.SQLUniqueConstraint> uniqueConstraints
  6: optional list<constraints.SQLNotNullConstraint> notNullConstraints
  7: optional list<constraints.SQLDefaultConstraint> defaultConstraints
  8: optional list<constraints.SQLCheckConstraint> checkConstraints
  9: optional list<string> processorCapabilities
}

struct AlterTableRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: objects.Table definition
  5: optional EnvironmentContext context
  6: optional i64 writeId
  10: optional string expectedParameterKey
  11: optional string expectedParameterValue
}

struct TableParamsUpdate {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: map<string, string> parameters
  5: optional string expectedParameterKey
  6: optional string expectedParameterValue
}

struct DropTableRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional bool delete_data
  5: optional EnvironmentContext context
}

struct TruncateTableRequest {
  1: string dbName
  2: string tblName
  3: optional list<string> names
  4: optional i64 writeId = -1
  6: optional EnvironmentContext context
}

// Functions

struct GetAllFunctionsResponse {
  1: optional list<objects.Function> functions
}

struct GetFunctionsRequest {
  1: string dbName
  2: optional string catName
  3: optional string pattern
  4: optional bool returnNames = true
}

struct GetFunctionsResponse {
  1: optional list<string> names
  2: optional list<objects.Function> functions
}
