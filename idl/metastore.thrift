// The calls that Skep serves, wire-compatible with the Hive Metastore in its Hive 4 layout.
//
// Only ids and types travel, so these files choose the rest:
// - Nothing is `required`, because client generations disagree on what is. A field that any
//   generation requires has default requiredness: always written, never demanded.
// - A field that Java leaves null is `optional`, so that null and empty stay different.
// - Arguments with one meaning have one name, so that one handler serves a call's variants.
// - Exceptions are named after their kind. The server finds what a call declares by those names.

include "access.thrift"
include "errors.thrift"
include "locks.thrift"
include "objects.thrift"
include "requests.thrift"
include "statistics.thrift"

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

  i32 add_partitions_pspec(1: list<requests.PartitionSpec> partitions)
    throws (1: errors.InvalidObjectException invalid_object,
      2: errors.AlreadyExistsException already_exists, 3: errors.MetaException meta)

  requests.AddPartitionsResult add_partitions_req(1: requests.AddPartitionsRequest request)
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

  requests.DropPartitionsResult drop_partitions_req(1: requests.DropPartitionsRequest request)
    throws (1: errors.NoSuchObjectException no_such_object, 2: errors.MetaException meta)

  objects.Partition exchange_partition(1: map<string, string> spec, 2: string source_db,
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

  list<requests.PartitionSpec> get_part_specs_by_filter(1: string db, 2: string table,
      3: string filter, 4: i32 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  objects.Partition get_partition(1: string db, 2: string table, 3: list<string> values)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  objects.Partition get_partition_by_name(1: string db, 2: string table, 3: string partition_name)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  // Clients before 3.1 can read only exception 1, which later ones take for NoSuchObjectException.
  list<string> get_partition_names(1: string db, 2: string table, 3: i16 limit = -1)
    throws (1: errors.MetaException meta)

  list<string> get_partition_names_ps(1: string db, 2: string table, 3: list<string> values,
      4: i16 limit = -1)
    throws (1: errors.MetaException meta, 2: errors.NoSuchObjectException no_such_object)

  requests.PartitionValuesResponse get_partition_values(1: requests.PartitionValuesRequest request)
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

  list<requests.PartitionSpec> get_partitions_pspec(1: string db, 2: string table,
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

  // Column statistics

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

  bool revoke_privileges(1: access.PrivilegeBag privileges)
    throws (1: errors.MetaException meta)

  bool revoke_role(1: string role_name, 2: string principal_name,
      3: access.PrincipalType principal_type)
    throws (1: errors.MetaException meta)
}
