// The calls that Skep serves, wire-compatible with the Hive Metastore in its Hive 4 layout.
//
// Only ids and types travel, so these files choose the rest:
// - Nothing is `required`, because client generations disagree on what is. A field that any
//   generation requires has default requiredness: always written, never demanded.
// - A field that Java leaves null is `optional`, so that null and empty stay different.
// - Arguments with one meaning have one name, so that one handler serves a call's variants.
//   Request structs use those names too, but `catName`, `dbName` and `tblName` for their object.
// - Structs that differ only in name are declared once. Fields that Skep ignores are left out.
// - Exceptions are named after their kind. The server finds what a call declares by those names.

include "access.thrift"
include "constraints.thrift"
include "errors.thrift"
include "events.thrift"
include "locks.thrift"
include "objects.thrift"
include "older.thrift"
include "partitions.thrift"
include "requests.thrift"
include "statistics.thrift"
include "transactions.thrift"

namespace cpp skep.hms

service Metastore {
  // The connection and its settings

  void flushCache()

  string getMetaConf(1: string key)
    throws (1: errors.MetaException meta)

  string get_config_value(1: string name, 2: string fallback)
    throws (1: errors.ConfigValSecurityException config_val_security)

  void setMetaConf(1: string key, 2: string value)
    throws (1: errors.MetaException meta)

  list<string> set_ugi(1: string user, 2: list<string> groups)
    throws (1: errors.MetaException meta)

  string get_metastore_db_uuid()
    throws (1: errors.MetaException meta)

  // fb303, the status service that Hive's extends

  i64 aliveSince()

  map<string, i64> getCounters()

  string getName()

  map<string, string> getOptions()

  i32 getStatus()

  string getStatusDetails()

  string getVersion()

  // Catalogs

  void alter_catalog(1: requests.AlterCatalogRequest request)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidOperationException invalid_operation, 3: errors.MetaException meta)

  void create_catalog(1: requests.CatalogDefinition request)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta)

  void drop_catalog(1: requests.CatalogRequest request)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidOperationException invalid_operation, 3: errors.MetaException meta)

  requests.CatalogDefinition get_catalog(1: requests.CatalogRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  requests.GetCatalogsResponse get_catalogs()
    throws (1: errors.MetaException meta)

  // Databases

  void alter_database(1: string db, 2: objects.Database definition)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  void create_database(1: objects.Database definition)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta)

  void drop_database(1: string db, 2: bool delete_data, 3: bool cascade)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidOperationException invalid_operation, 3: errors.MetaException meta)

  list<string> get_all_databases()
    throws (1: errors.MetaException meta)

  objects.Database get_database(1: string db)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<string> get_databases(1: string pattern)
    throws (1: errors.MetaException meta)

  void alter_database_req(1: requests.AlterDatabaseRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  void create_database_req(1: objects.Database definition)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta)

  requests.AsyncOperationResp drop_database_req(1: requests.DropDatabaseRequest request)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidOperationException invalid_operation, 3: errors.MetaException meta)

  objects.Database get_database_req(1: requests.GetDatabaseRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  requests.GetDatabaseObjectsResponse get_databases_req(
      1: requests.GetDatabaseObjectsRequest request)
    throws (1: errors.MetaException meta)

  // Tables and views

  void alter_table(1: string db, 2: string table, 3: objects.Table definition)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void alter_table_with_cascade(1: string db, 2: string table, 3: objects.Table definition,
      4: bool cascade)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void alter_table_with_environment_context(1: string db, 2: string table,
      3: objects.Table definition, 4: requests.EnvironmentContext context)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void create_table(1: objects.Table definition)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.NoSuchObjectException no_such_object)

  void create_table_with_environment_context(1: objects.Table definition,
      2: requests.EnvironmentContext context)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.NoSuchObjectException no_such_object)

  void drop_table(1: string db, 2: string table, 3: bool delete_data)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void drop_table_with_environment_context(1: string db, 2: string table, 3: bool delete_data,
      4: requests.EnvironmentContext context)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<string> get_all_tables(1: string db)
    throws (1: errors.MetaException meta)

  list<objects.FieldSchema> get_fields(1: string db, 2: string table)
    throws (1: errors.MetaException meta, 2: errors.UnknownTableException unknown_table,
      3: errors.UnknownDBException unknown_db)

  list<objects.FieldSchema> get_fields_with_environment_context(1: string db, 2: string table,
      3: requests.EnvironmentContext context)
    throws (1: errors.MetaException meta, 2: errors.UnknownTableException unknown_table,
      3: errors.UnknownDBException unknown_db)

  list<objects.FieldSchema> get_schema(1: string db, 2: string table)
    throws (1: errors.MetaException meta, 2: errors.UnknownTableException unknown_table,
      3: errors.UnknownDBException unknown_db)

  list<objects.FieldSchema> get_schema_with_environment_context(1: string db, 2: string table,
      3: requests.EnvironmentContext context)
    throws (1: errors.MetaException meta, 2: errors.UnknownTableException unknown_table,
      3: errors.UnknownDBException unknown_db)

  objects.Table get_table(1: string db, 2: string table)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<objects.TableMeta> get_table_meta(1: string db_pattern, 2: string table_pattern,
      3: list<string> types)
    throws (1: errors.MetaException meta)

  list<string> get_table_names_by_filter(1: string db, 2: string filter, 3: i16 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.InvalidOperationException invalid_operation,
      3: errors.UnknownDBException unknown_db)

  list<objects.Table> get_table_objects_by_name(1: string db, 2: list<string> names)
    throws (1: errors.MetaException meta, 2: errors.InvalidOperationException invalid_operation,
      3: errors.UnknownDBException unknown_db)

  requests.GetTablesResult get_table_objects_by_name_req(1: requests.GetTablesRequest request)
    throws (1: errors.MetaException meta, 2: errors.InvalidOperationException invalid_operation,
      3: errors.UnknownDBException unknown_db)

  requests.GetTableResult get_table_req(1: requests.GetTableRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<string> get_tables(1: string db, 2: string pattern)
    throws (1: errors.MetaException meta)

  list<string> get_tables_by_type(1: string db, 2: string pattern, 3: string type)
    throws (1: errors.MetaException meta)

  requests.Empty alter_table_req(1: requests.AlterTableRequest request)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void create_table_req(1: requests.CreateTableRequest request)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.NoSuchObjectException no_such_object)

  void create_table_with_constraints(1: objects.Table definition,
      2: list<constraints.SQLPrimaryKey> primaryKeys,
      3: list<constraints.SQLForeignKey> foreignKeys,
      4: list<constraints.SQLUniqueConstraint> uniqueConstraints,
      5: list<constraints.SQLNotNullConstraint> notNullConstraints,
      6: list<constraints.SQLDefaultConstraint> defaultConstraints,
      7: list<constraints.SQLCheckConstraint> checkConstraints)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.NoSuchObjectException no_such_object)

  requests.AsyncOperationResp drop_table_req(1: requests.DropTableRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  requests.GetFieldsResponse get_fields_req(1: requests.GetFieldsRequest request)
    throws (1: errors.MetaException meta, 2: errors.UnknownTableException unknown_table,
      3: errors.UnknownDBException unknown_db)

  requests.GetFieldsResponse get_schema_req(1: requests.GetFieldsRequest request)
    throws (1: errors.MetaException meta, 2: errors.UnknownTableException unknown_table,
      3: errors.UnknownDBException unknown_db)

  list<requests.ExtendedTableInfo> get_tables_ext(1: requests.GetTablesExtRequest request)
    throws (1: errors.MetaException meta)

  objects.Table translate_table_dryrun(1: requests.CreateTableRequest request)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.NoSuchObjectException no_such_object)

  void truncate_table(1: string db, 2: string table, 3: list<string> names)
    throws (1: errors.MetaException meta)

  requests.Empty truncate_table_req(1: requests.TruncateTableRequest request)
    throws (1: errors.MetaException meta)

  void update_table_params(1: list<requests.TableParamsUpdate> updates)
    throws (1: errors.MetaException meta)

  // Materialized views

  list<objects.Table> get_all_materialized_view_objects_for_rewriting()
    throws (1: errors.MetaException meta)

  locks.LockResponse get_lock_materialization_rebuild(1: string db, 2: string table, 3: i64 txnId)

  locks.LockResponse get_lock_materialization_rebuild_req(
      1: transactions.LockMaterializationRebuildRequest request)

  transactions.Materialization get_materialization_invalidation_info(
      1: objects.CreationMetadata metadata)
    throws (1: errors.MetaException meta, 2: errors.InvalidOperationException invalid_operation,
      3: errors.UnknownDBException unknown_db)

  list<string> get_materialized_views_for_rewriting(1: string db)
    throws (1: errors.MetaException meta)

  bool heartbeat_lock_materialization_rebuild(1: string db, 2: string table, 3: i64 txnId)

  bool heartbeat_lock_materialization_rebuild_req(
      1: transactions.LockMaterializationRebuildRequest request)

  void update_creation_metadata(1: string catName, 2: string db, 3: string table,
      4: objects.CreationMetadata metadata)
    throws (1: errors.MetaException meta, 2: errors.InvalidOperationException invalid_operation,
      3: errors.UnknownDBException unknown_db)

  void update_transaction_statistics(1: statistics.UpdateTransactionalStatsRequest request)
    throws (1: errors.MetaException meta)

  // Constraints

  void add_check_constraint(1: constraints.CheckConstraints request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void add_default_constraint(1: constraints.DefaultConstraints request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void add_foreign_key(1: constraints.ForeignKeys request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void add_not_null_constraint(1: constraints.NotNullConstraints request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void add_primary_key(1: constraints.PrimaryKeys request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void add_unique_constraint(1: constraints.UniqueConstraints request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  void drop_constraint(1: constraints.DropConstraintRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  constraints.AllTableConstraintsResponse get_all_table_constraints(
      1: constraints.TableConstraintsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  constraints.CheckConstraints get_check_constraints(
      1: constraints.ColumnConstraintsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  constraints.DefaultConstraints get_default_constraints(
      1: constraints.ColumnConstraintsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  constraints.ForeignKeys get_foreign_keys(1: constraints.ForeignKeysRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  constraints.NotNullConstraints get_not_null_constraints(
      1: constraints.ColumnConstraintsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  constraints.PrimaryKeys get_primary_keys(1: constraints.TableConstraintsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  constraints.UniqueConstraints get_unique_constraints(
      1: constraints.ColumnConstraintsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  // Partitions

  objects.Partition add_partition(1: objects.Partition partition)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  objects.Partition add_partition_with_environment_context(1: objects.Partition partition,
      2: requests.EnvironmentContext context)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  i32 add_partitions(1: list<objects.Partition> partitions)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  i32 add_partitions_pspec(1: list<partitions.PartitionSpec> partitions)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  partitions.AddPartitionsResult add_partitions_req(1: partitions.AddPartitionsRequest request)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  void alter_partition(1: string db, 2: string table, 3: objects.Partition partition)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void alter_partition_with_environment_context(1: string db, 2: string table,
      3: objects.Partition partition, 4: requests.EnvironmentContext context)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void alter_partitions(1: string db, 2: string table, 3: list<objects.Partition> partitions)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void alter_partitions_with_environment_context(1: string db, 2: string table,
      3: list<objects.Partition> partitions, 4: requests.EnvironmentContext context)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  objects.Partition append_partition(1: string db, 2: string table, 3: list<string> values)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  objects.Partition append_partition_by_name(1: string db, 2: string table,
      3: string partition_name)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  objects.Partition append_partition_by_name_with_environment_context(1: string db,
      2: string table, 3: string partition_name, 4: requests.EnvironmentContext context)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  objects.Partition append_partition_with_environment_context(1: string db, 2: string table,
      3: list<string> values, 4: requests.EnvironmentContext context)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  bool drop_partition(1: string db, 2: string table, 3: list<string> values, 4: bool delete_data)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  bool drop_partition_by_name(1: string db, 2: string table, 3: string partition_name,
      4: bool delete_data)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  bool drop_partition_by_name_with_environment_context(1: string db, 2: string table,
      3: string partition_name, 4: bool delete_data, 5: requests.EnvironmentContext context)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  bool drop_partition_with_environment_context(1: string db, 2: string table,
      3: list<string> values, 4: bool delete_data, 5: requests.EnvironmentContext context)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  partitions.DropPartitionsResult drop_partitions_req(1: partitions.DropPartitionsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  // Hive declares a partition as the result, and leaves every field of it null.
  requests.Empty exchange_partition(1: map<string, string> spec, 2: string source_db,
      3: string source_table, 4: string dest_db, 5: string dest_table)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object,
      3: errors.InvalidObjectException invalid_object,
      4: errors.InvalidInputException invalid_input)

  list<objects.Partition> exchange_partitions(1: map<string, string> spec, 2: string source_db,
      3: string source_table, 4: string dest_db, 5: string dest_table)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object,
      3: errors.InvalidObjectException invalid_object,
      4: errors.InvalidInputException invalid_input)

  i32 get_num_partitions_by_filter(1: string db, 2: string table, 3: string filter)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<partitions.PartitionSpec> get_part_specs_by_filter(1: string db, 2: string table,
      3: string filter, 4: i32 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  objects.Partition get_partition(1: string db, 2: string table, 3: list<string> values)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  objects.Partition get_partition_by_name(1: string db, 2: string table, 3: string partition_name)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  // Before 3.1, exception 1 is the MetaException, and there is no other.
  list<string> get_partition_names(1: string db, 2: string table, 3: i16 limit = -1)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<string> get_partition_names_ps(1: string db, 2: string table, 3: list<string> values,
      4: i16 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  partitions.PartitionValuesResponse get_partition_values(
      1: partitions.PartitionValuesRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  objects.Partition get_partition_with_auth(1: string db, 2: string table, 3: list<string> values,
      4: string user, 5: list<string> groups)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<objects.Partition> get_partitions(1: string db, 2: string table, 3: i16 limit = -1)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<objects.Partition> get_partitions_by_filter(1: string db, 2: string table, 3: string filter,
      4: i16 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<objects.Partition> get_partitions_by_names(1: string db, 2: string table,
      3: list<string> names)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<objects.Partition> get_partitions_ps(1: string db, 2: string table, 3: list<string> values,
      4: i16 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<objects.Partition> get_partitions_ps_with_auth(1: string db, 2: string table,
      3: list<string> values, 4: i16 limit = -1, 5: string user, 6: list<string> groups)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<partitions.PartitionSpec> get_partitions_pspec(1: string db, 2: string table,
      3: i32 limit = -1)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<objects.Partition> get_partitions_with_auth(1: string db, 2: string table,
      3: i16 limit = -1, 4: string user, 5: list<string> groups)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  bool partition_name_has_valid_characters(1: list<string> values, 2: bool throw_exception)
    throws (1: errors.MetaException meta)

  map<string, string> partition_name_to_spec(1: string partition_name)
    throws (1: errors.MetaException meta)

  list<string> partition_name_to_vals(1: string partition_name)
    throws (1: errors.MetaException meta)

  void rename_partition(1: string db, 2: string table, 3: list<string> values,
      4: objects.Partition partition)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  requests.Empty alter_partitions_req(1: partitions.AlterPartitionsRequest request)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  objects.Partition append_partition_req(1: partitions.AppendPartitionsRequest request)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  bool drop_partition_req(1: partitions.DropPartitionRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  list<string> fetch_partition_names_req(1: partitions.PartitionsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  partitions.GetPartitionNamesPsResponse get_partition_names_ps_req(
      1: partitions.GetPartitionNamesPsRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<string> get_partition_names_req(1: partitions.PartitionsByExprRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  partitions.GetPartitionResponse get_partition_req(1: partitions.GetPartitionRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  partitions.PartitionsByExprResult get_partitions_by_expr(
      1: partitions.PartitionsByExprRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<objects.Partition> get_partitions_by_filter_req(
      1: partitions.GetPartitionsByFilterRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  partitions.PartitionsResponse get_partitions_by_names_req(
      1: partitions.GetPartitionsByNamesRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object,
      3: errors.InvalidObjectException invalid_object)

  partitions.PartitionsResponse get_partitions_ps_with_auth_req(
      1: partitions.GetPartitionsPsWithAuthRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  partitions.PartitionsResponse get_partitions_req(1: partitions.PartitionsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  partitions.PartitionsSpecByExprResult get_partitions_spec_by_expr(
      1: partitions.PartitionsByExprRequest request)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  partitions.GetPartitionsResponse get_partitions_with_specs(
      1: partitions.GetPartitionsRequest request)
    throws (1: errors.MetaException meta)

  bool isPartitionMarkedForEvent(1: string db, 2: string table, 3: map<string, string> spec)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object,
      3: errors.UnknownDBException unknown_db, 4: errors.UnknownTableException unknown_table,
      6: errors.InvalidPartitionException invalid_partition)

  void markPartitionForEvent(1: string db, 2: string table, 3: map<string, string> spec)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object,
      3: errors.UnknownDBException unknown_db, 4: errors.UnknownTableException unknown_table,
      6: errors.InvalidPartitionException invalid_partition)

  requests.Empty rename_partition_req(1: partitions.RenamePartitionRequest request)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  // Statistics

  bool delete_partition_column_statistics(1: string db, 2: string table, 3: string partition_name,
      4: string column, 5: string engine)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta,
      3: errors.InvalidObjectException invalid_object,
      4: errors.InvalidInputException invalid_input)

  bool delete_table_column_statistics(1: string db, 2: string table, 3: string column,
      4: string engine)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta,
      3: errors.InvalidObjectException invalid_object,
      4: errors.InvalidInputException invalid_input)

  statistics.AggrStats get_aggr_stats_for(1: statistics.PartitionsStatsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  statistics.ColumnStatistics get_partition_column_statistics(1: string db, 2: string table,
      3: string partition_name, 4: string column)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta,
      3: errors.InvalidInputException invalid_input,
      4: errors.InvalidObjectException invalid_object)

  statistics.PartitionsStatsResult get_partitions_statistics_req(
      1: statistics.PartitionsStatsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  statistics.ColumnStatistics get_table_column_statistics(1: string db, 2: string table,
      3: string column)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta,
      3: errors.InvalidInputException invalid_input,
      4: errors.InvalidObjectException invalid_object)

  statistics.TableStatsResult get_table_statistics_req(1: statistics.TableStatsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  bool set_aggr_stats_for(1: statistics.SetPartitionsStatsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.InvalidInputException invalid_input)

  bool update_partition_column_statistics(1: statistics.ColumnStatistics statistics)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.InvalidInputException invalid_input)

  bool update_table_column_statistics(1: statistics.ColumnStatistics statistics)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.InvalidInputException invalid_input)

  void add_runtime_stats(1: statistics.RuntimeStat request)
    throws (1: errors.MetaException meta)

  bool delete_column_statistics_req(1: statistics.DeleteColumnStatisticsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta,
      3: errors.InvalidObjectException invalid_object,
      4: errors.InvalidInputException invalid_input)

  list<statistics.RuntimeStat> get_runtime_stats(1: statistics.GetRuntimeStatsRequest request)
    throws (1: errors.MetaException meta)

  statistics.SetPartitionsStatsResponse update_partition_column_statistics_req(
      1: statistics.SetPartitionsStatsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.InvalidInputException invalid_input)

  statistics.SetPartitionsStatsResponse update_table_column_statistics_req(
      1: statistics.SetPartitionsStatsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.InvalidInputException invalid_input)

  // Functions

  void alter_function(1: string db, 2: string name, 3: objects.Function definition)
    throws (1: errors.InvalidOperationException invalid_operation, 2: errors.MetaException meta)

  void create_function(1: objects.Function definition)
    throws (1: errors.AlreadyExistsException already_exists,
      2: errors.InvalidObjectException invalid_object, 3: errors.MetaException meta,
      4: errors.NoSuchObjectException no_such_object)

  void drop_function(1: string db, 2: string name)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  requests.GetAllFunctionsResponse get_all_functions()
    throws (1: errors.MetaException meta)

  objects.Function get_function(1: string db, 2: string name)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  list<string> get_functions(1: string db, 2: string pattern)
    throws (1: errors.MetaException meta)

  requests.GetFunctionsResponse get_functions_req(1: requests.GetFunctionsRequest request)
    throws (1: errors.MetaException meta)

  // Locks

  locks.LockResponse check_lock(1: locks.CheckLockRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn, 2: errors.TxnAbortedException txn_aborted,
      3: errors.NoSuchLockException no_such_lock)

  void heartbeat(1: locks.HeartbeatRequest request)
    throws (1: errors.NoSuchLockException no_such_lock, 2: errors.NoSuchTxnException no_such_txn,
      3: errors.TxnAbortedException txn_aborted)

  locks.LockResponse lock(1: locks.LockRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn, 2: errors.TxnAbortedException txn_aborted)

  locks.ShowLocksResponse show_locks(1: locks.ShowLocksRequest request)

  void unlock(1: locks.UnlockRequest request)
    throws (1: errors.NoSuchLockException no_such_lock, 2: errors.TxnOpenException txn_open)

  // Transactions

  void abort_txn(1: transactions.AbortTxnRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn)

  void abort_txns(1: transactions.AbortTxnsRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn)

  void add_dynamic_partitions(1: transactions.AddDynamicPartitions request)
    throws (1: errors.NoSuchTxnException no_such_txn, 2: errors.TxnAbortedException txn_aborted)

  void add_write_ids_to_min_history(1: i64 txnId)
    throws (1: errors.MetaException meta)

  transactions.AllocateTableWriteIdsResponse allocate_table_write_ids(
      1: transactions.AllocateTableWriteIdsRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn, 2: errors.TxnAbortedException txn_aborted,
      3: errors.MetaException meta)

  void commit_txn(1: transactions.CommitTxnRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn, 2: errors.TxnAbortedException txn_aborted)

  i64 get_latest_txnid_in_conflict(1: i64 txnId)
    throws (1: errors.MetaException meta)

  transactions.MaxAllocatedTableWriteIdResponse get_max_allocated_table_write_id(
      1: transactions.MaxAllocatedTableWriteIdRequest request)
    throws (1: errors.MetaException meta)

  transactions.GetOpenTxnsResponse get_open_txns()

  transactions.GetOpenTxnsInfoResponse get_open_txns_info()

  transactions.GetOpenTxnsResponse get_open_txns_req(1: transactions.GetOpenTxnsRequest request)

  transactions.GetValidWriteIdsResponse get_valid_write_ids(
      1: transactions.GetValidWriteIdsRequest request)
    throws (1: errors.NoSuchTxnException no_such_txn, 2: errors.MetaException meta)

  transactions.HeartbeatTxnRangeResponse heartbeat_txn_range(
      1: transactions.HeartbeatTxnRangeRequest request)

  transactions.OpenTxnsResponse open_txns(1: transactions.OpenTxnRequest request)

  void seed_txn_id(1: transactions.SeedTxnIdRequest request)
    throws (1: errors.MetaException meta)

  void seed_write_id(1: transactions.SeedTableWriteIdsRequest request)
    throws (1: errors.MetaException meta)

  // Notification events

  requests.Empty add_write_notification_log(1: events.WriteNotificationLogRequest request)

  requests.Empty add_write_notification_log_in_batch(
      1: events.WriteNotificationLogBatchRequest request)

  events.FireEventResponse fire_listener_event(1: events.FireEventRequest request)

  list<events.WriteEventInfo> get_all_write_event_info(
      1: events.GetAllWriteEventInfoRequest request)
    throws (1: errors.MetaException meta)

  events.CurrentNotificationEventId get_current_notificationEventId()

  events.NotificationEventResponse get_next_notification(1: events.NotificationEventRequest request)

  events.NotificationEventsCountResponse get_notification_events_count(
      1: events.NotificationEventsCountRequest request)

  // Roles and grants

  bool create_role(1: access.Role role)
    throws (1: errors.MetaException meta)

  bool drop_role(1: string role_name)
    throws (1: errors.MetaException meta)

  access.GetPrincipalsInRoleResponse get_principals_in_role(
      1: access.GetPrincipalsInRoleRequest request)
    throws (1: errors.MetaException meta)

  access.PrincipalPrivilegeSet get_privilege_set(1: access.HiveObjectRef object, 2: string user,
      3: list<string> groups)
    throws (1: errors.MetaException meta)

  access.GetRoleGrantsForPrincipalResponse get_role_grants_for_principal(
      1: access.GetRoleGrantsForPrincipalRequest request)
    throws (1: errors.MetaException meta)

  list<string> get_role_names()
    throws (1: errors.MetaException meta)

  bool grant_privileges(1: access.PrivilegeBag privileges)
    throws (1: errors.MetaException meta)

  access.GrantRevokePrivilegeResponse grant_revoke_privileges(
      1: access.GrantRevokePrivilegeRequest request)
    throws (1: errors.MetaException meta)

  access.GrantRevokeRoleResponse grant_revoke_role(1: access.GrantRevokeRoleRequest request)
    throws (1: errors.MetaException meta)

  bool grant_role(1: string role_name, 2: string principal_name,
      3: access.PrincipalType principal_type, 4: string grantor,
      5: access.PrincipalType grantor_type, 6: bool grant_option)
    throws (1: errors.MetaException meta)

  list<access.HiveObjectPrivilege> list_privileges(1: string principal_name,
      2: access.PrincipalType principal_type, 3: access.HiveObjectRef object)
    throws (1: errors.MetaException meta)

  list<access.Role> list_roles(1: string principal_name, 2: access.PrincipalType principal_type)
    throws (1: errors.MetaException meta)

  access.GrantRevokePrivilegeResponse refresh_privileges(1: access.HiveObjectRef object,
      2: string authorizer, 3: access.GrantRevokePrivilegeRequest change)
    throws (1: errors.MetaException meta)

  bool revoke_privileges(1: access.PrivilegeBag privileges)
    throws (1: errors.MetaException meta)

  bool revoke_role(1: string role_name, 2: string principal_name,
      3: access.PrincipalType principal_type)
    throws (1: errors.MetaException meta)

  // Delegation tokens

  string get_delegation_token(1: string owner, 2: string renewer)
    throws (1: errors.MetaException meta)

  i64 renew_delegation_token(1: string token)
    throws (1: errors.MetaException meta)

  void cancel_delegation_token(1: string token)
    throws (1: errors.MetaException meta)

  bool add_token(1: string identifier, 2: string token)

  bool remove_token(1: string identifier)

  string get_token(1: string identifier)

  list<string> get_all_token_identifiers()

  i32 add_master_key(1: string key)
    throws (1: errors.MetaException meta)

  void update_master_key(1: i32 id, 2: string key)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  bool remove_master_key(1: i32 id)

  list<string> get_master_keys()

  // Lists of what Skep does not keep. Their arguments make no difference.

  requests.Empty find_next_compact()

  requests.Empty find_next_compact2()

  requests.Empty get_active_resource_plan()

  list<string> get_all_packages()

  requests.EmptyList get_all_resource_plans()

  list<string> get_all_stored_procedures()

  list<string> get_dataconnectors()

  requests.FileMetadataResult get_file_metadata()

  requests.FileMetadataResult get_file_metadata_by_expr()

  list<string> get_index_names()

  list<requests.Empty> get_indexes()

  requests.EmptyList get_latest_committed_compaction_info()

  requests.EmptyList get_replication_metrics()

  requests.EmptyList get_schemas_by_cols()

  map<string, requests.Empty> get_type_all()

  requests.Empty scheduled_query_poll()

  requests.EmptyList show_compact()
}
