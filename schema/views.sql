-- Read-only views under Hive's table and column names, for people who query the database directly.
-- A table's or partition's id is also its SD_ID and SERDE_ID. Each upgrade makes them anew.
--
-- One text for every back end. A driver fills in its own spelling of:
--   {view V}, {inner_view V}   the start of a statement that makes or replaces a view
--   {readable C}               a column of type {name} or {key}, as text
--   {json C}                   a column of type {text}, as a document
--   {string D P}, {integer D P}, {boolean D P}, {object D P}   what a document has at a path
--   {members D}                a row `e` for each member, with {member_key} and {member_value D}
--   {items D}                  a row `e` for each item, `e.value`, with {item_position} and {item_string}

-- The subquery is what makes PostgreSQL refuse updates through this view and those over it.
{inner_view skep_live_tables} AS
SELECT id, database_id, {readable name} AS name, {readable table_type} AS table_type, location,
  partition_base, {json partition_keys} AS partition_keys, {json parameters} AS parameters,
  {json details} AS details, {json storage_format} AS storage_format, {json column_list} AS column_list
FROM (SELECT * FROM skep_tables WHERE trash_id = 0) t;

{inner_view skep_live_partitions} AS
SELECT p.id, p.table_id, {readable p.name} AS name, p.create_time, p.last_access_time, p.write_id,
  p.column_list_id, p.storage_format_id, p.path, t.partition_base, {json p.key_values} AS key_values,
  {json p.parameters} AS parameters
FROM skep_live_tables t JOIN skep_partitions p ON p.table_id = t.id;

{inner_view skep_live_databases} AS
SELECT d.id, {readable d.name} AS name, {readable c.name} AS catalog_name, d.location,
  {json d.parameters} AS parameters, {json d.details} AS details
FROM skep_databases d JOIN skep_catalogs c ON c.id = d.catalog_id WHERE d.trash_id = 0;

{inner_view skep_storage} AS
SELECT id, id AS column_list_id, location, storage_format
FROM skep_live_tables WHERE storage_format IS NOT NULL
UNION ALL
SELECT p.id, p.column_list_id,
  CASE WHEN p.path IS NULL THEN nullif(p.partition_base, '') || '/' || p.name
       WHEN p.path = '' OR p.path LIKE '/%' THEN p.partition_base || p.path
       ELSE p.path END,
  {json f.document}
FROM skep_live_partitions p JOIN skep_descriptors f ON f.id = p.storage_format_id;

{view "DBS"} AS
SELECT id AS "DB_ID", {string details description} AS "DESC", location AS "DB_LOCATION_URI",
  name AS "NAME", {string details ownerName} AS "OWNER_NAME",
  CASE {integer details ownerType} WHEN 2 THEN 'ROLE' WHEN 3 THEN 'GROUP' ELSE 'USER' END AS "OWNER_TYPE",
  catalog_name AS "CTLG_NAME", {integer details createTime} AS "CREATE_TIME",
  {string details managedLocationUri} AS "DB_MANAGED_LOCATION_URI"
FROM skep_live_databases;

{view "DATABASE_PARAMS"} AS
SELECT d.id AS "DB_ID", {member_key} AS "PARAM_KEY", {member_value d.parameters} AS "PARAM_VALUE"
FROM skep_live_databases d, {members d.parameters};

{view "TBLS"} AS
SELECT id AS "TBL_ID", {integer details createTime} AS "CREATE_TIME", database_id AS "DB_ID",
  {integer details lastAccessTime} AS "LAST_ACCESS_TIME", {string details owner} AS "OWNER",
  CASE {integer details ownerType} WHEN 2 THEN 'ROLE' WHEN 3 THEN 'GROUP' ELSE 'USER' END AS "OWNER_TYPE",
  {integer details retention} AS "RETENTION",
  CASE WHEN storage_format IS NOT NULL THEN id END AS "SD_ID", name AS "TBL_NAME",
  table_type AS "TBL_TYPE", {string details viewExpandedText} AS "VIEW_EXPANDED_TEXT",
  {string details viewOriginalText} AS "VIEW_ORIGINAL_TEXT",
  {boolean details rewriteEnabled} AS "IS_REWRITE_ENABLED",
  coalesce({integer details writeId}, 0) AS "WRITE_ID"
FROM skep_live_tables;

{view "TABLE_PARAMS"} AS
SELECT t.id AS "TBL_ID", {member_key} AS "PARAM_KEY", {member_value t.parameters} AS "PARAM_VALUE"
FROM skep_live_tables t, {members t.parameters}
UNION ALL
SELECT t.id, p.name, p.content
FROM skep_live_tables t JOIN skep_long_parameters p ON p.table_id = t.id AND p.last_event_id IS NULL;

{view "SDS"} AS
SELECT id AS "SD_ID", column_list_id AS "CD_ID", {string storage_format inputFormat} AS "INPUT_FORMAT",
  {boolean storage_format compressed} AS "IS_COMPRESSED",
  {boolean storage_format storedAsSubDirectories} AS "IS_STOREDASSUBDIRECTORIES",
  location AS "LOCATION", {integer storage_format numBuckets} AS "NUM_BUCKETS",
  {string storage_format outputFormat} AS "OUTPUT_FORMAT", id AS "SERDE_ID"
FROM skep_storage;

{view "SERDES"} AS
SELECT id AS "SERDE_ID", {string storage_format serdeInfo.name} AS "NAME",
  {string storage_format serdeInfo.serializationLib} AS "SLIB"
FROM skep_storage;

{view "SERDE_PARAMS"} AS
SELECT s.id AS "SERDE_ID", {member_key} AS "PARAM_KEY", {member_value s.parameters} AS "PARAM_VALUE"
FROM (SELECT id, {object storage_format serdeInfo.parameters} AS parameters FROM skep_storage) s,
  {members s.parameters};

{view "COLUMNS_V2"} AS
SELECT l.id AS "CD_ID", {string e.value comment} AS "COMMENT", {string e.value name} AS "COLUMN_NAME",
  {string e.value type} AS "TYPE_NAME", {item_position} AS "INTEGER_IDX"
FROM (SELECT id, column_list FROM skep_live_tables
      UNION ALL
      SELECT id, {json document} FROM skep_descriptors
      WHERE id IN (SELECT column_list_id FROM skep_live_partitions)) l,
  {items l.column_list};

{view "PARTITION_KEYS"} AS
SELECT t.id AS "TBL_ID", {string e.value comment} AS "PKEY_COMMENT", {string e.value name} AS "PKEY_NAME",
  {string e.value type} AS "PKEY_TYPE", {item_position} AS "INTEGER_IDX"
FROM skep_live_tables t, {items t.partition_keys};

{view "PARTITIONS"} AS
SELECT id AS "PART_ID", create_time AS "CREATE_TIME", last_access_time AS "LAST_ACCESS_TIME",
  name AS "PART_NAME", CASE WHEN storage_format_id IS NOT NULL THEN id END AS "SD_ID",
  table_id AS "TBL_ID", coalesce(write_id, 0) AS "WRITE_ID"
FROM skep_live_partitions;

{view "PARTITION_KEY_VALS"} AS
SELECT p.id AS "PART_ID", {item_string} AS "PART_KEY_VAL", {item_position} AS "INTEGER_IDX"
FROM skep_live_partitions p, {items p.key_values};

{view "PARTITION_PARAMS"} AS
SELECT p.id AS "PART_ID", {member_key} AS "PARAM_KEY", {member_value p.parameters} AS "PARAM_VALUE"
FROM skep_live_partitions p, {members p.parameters};

{view "VERSION"} AS
SELECT id AS "VER_ID", '4.0.0' AS "SCHEMA_VERSION",
  'Views over Skep schema ' || schema_version AS "VERSION_COMMENT"
FROM (SELECT id, schema_version FROM skep_state) s;
