-- Read-only views under Hive's table and column names, for people who query the database directly.
-- A table's or partition's id is also its SD_ID and SERDE_ID. Each upgrade drops and remakes them.

DROP VIEW IF EXISTS skep_live_tables;
CREATE VIEW skep_live_tables AS SELECT * FROM skep_tables WHERE trash_id = 0;

DROP VIEW IF EXISTS skep_live_partitions;
CREATE VIEW skep_live_partitions AS
SELECT p.*, t.partition_base FROM skep_live_tables t JOIN skep_partitions p ON p.table_id = t.id;

DROP VIEW IF EXISTS skep_storage;
CREATE VIEW skep_storage AS
SELECT id, id AS column_list_id, location, storage_format
FROM skep_live_tables WHERE storage_format IS NOT NULL
UNION ALL
SELECT p.id, p.column_list_id,
  CASE WHEN p.path IS NULL THEN nullif(p.partition_base, '') || '/' || p.name
       WHEN p.path = '' OR p.path LIKE '/%' THEN p.partition_base || p.path
       ELSE p.path END,
  f.document
FROM skep_live_partitions p JOIN skep_descriptors f ON f.id = p.storage_format_id;

DROP VIEW IF EXISTS DBS;
CREATE VIEW DBS AS
SELECT d.id AS DB_ID, d.details ->> 'description' AS "DESC", d.location AS DB_LOCATION_URI,
  d.name AS NAME, d.details ->> 'ownerName' AS OWNER_NAME,
  CASE d.details ->> 'ownerType' WHEN 2 THEN 'ROLE' WHEN 3 THEN 'GROUP' ELSE 'USER' END AS OWNER_TYPE,
  c.name AS CTLG_NAME, d.details ->> 'createTime' AS CREATE_TIME,
  d.details ->> 'managedLocationUri' AS DB_MANAGED_LOCATION_URI
FROM skep_databases d JOIN skep_catalogs c ON c.id = d.catalog_id WHERE d.trash_id = 0;

DROP VIEW IF EXISTS DATABASE_PARAMS;
CREATE VIEW DATABASE_PARAMS AS
SELECT d.id AS DB_ID, e.key AS PARAM_KEY, e.value AS PARAM_VALUE
FROM skep_databases d, json_each(d.parameters) e WHERE d.trash_id = 0;

DROP VIEW IF EXISTS TBLS;
CREATE VIEW TBLS AS
SELECT id AS TBL_ID, details ->> 'createTime' AS CREATE_TIME, database_id AS DB_ID,
  details ->> 'lastAccessTime' AS LAST_ACCESS_TIME, details ->> 'owner' AS OWNER,
  CASE details ->> 'ownerType' WHEN 2 THEN 'ROLE' WHEN 3 THEN 'GROUP' ELSE 'USER' END AS OWNER_TYPE,
  details ->> 'retention' AS RETENTION, CASE WHEN storage_format IS NOT NULL THEN id END AS SD_ID,
  name AS TBL_NAME, table_type AS TBL_TYPE, details ->> 'viewExpandedText' AS VIEW_EXPANDED_TEXT,
  details ->> 'viewOriginalText' AS VIEW_ORIGINAL_TEXT,
  details ->> 'rewriteEnabled' AS IS_REWRITE_ENABLED, coalesce(details ->> 'writeId', 0) AS WRITE_ID
FROM skep_live_tables;

DROP VIEW IF EXISTS TABLE_PARAMS;
CREATE VIEW TABLE_PARAMS AS
SELECT t.id AS TBL_ID, e.key AS PARAM_KEY, e.value AS PARAM_VALUE
FROM skep_live_tables t, json_each(t.parameters) e;

DROP VIEW IF EXISTS SDS;
CREATE VIEW SDS AS
SELECT id AS SD_ID, column_list_id AS CD_ID, storage_format ->> 'inputFormat' AS INPUT_FORMAT,
  storage_format ->> 'compressed' AS IS_COMPRESSED,
  storage_format ->> 'storedAsSubDirectories' AS IS_STOREDASSUBDIRECTORIES, location AS LOCATION,
  storage_format ->> 'numBuckets' AS NUM_BUCKETS, storage_format ->> 'outputFormat' AS OUTPUT_FORMAT,
  id AS SERDE_ID
FROM skep_storage;

DROP VIEW IF EXISTS SERDES;
CREATE VIEW SERDES AS
SELECT id AS SERDE_ID, storage_format ->> '$.serdeInfo.name' AS NAME,
  storage_format ->> '$.serdeInfo.serializationLib' AS SLIB
FROM skep_storage;

DROP VIEW IF EXISTS SERDE_PARAMS;
CREATE VIEW SERDE_PARAMS AS
SELECT s.id AS SERDE_ID, e.key AS PARAM_KEY, e.value AS PARAM_VALUE
FROM skep_storage s, json_each(s.storage_format, '$.serdeInfo.parameters') e;

DROP VIEW IF EXISTS COLUMNS_V2;
CREATE VIEW COLUMNS_V2 AS
SELECT l.id AS CD_ID, e.value ->> 'comment' AS COMMENT, e.value ->> 'name' AS COLUMN_NAME,
  e.value ->> 'type' AS TYPE_NAME, e.key AS INTEGER_IDX
FROM (SELECT id, column_list FROM skep_live_tables
      UNION ALL
      SELECT id, document FROM skep_descriptors
      WHERE id IN (SELECT column_list_id FROM skep_live_partitions)) l,
  json_each(l.column_list) e;

DROP VIEW IF EXISTS PARTITION_KEYS;
CREATE VIEW PARTITION_KEYS AS
SELECT t.id AS TBL_ID, e.value ->> 'comment' AS PKEY_COMMENT, e.value ->> 'name' AS PKEY_NAME,
  e.value ->> 'type' AS PKEY_TYPE, e.key AS INTEGER_IDX
FROM skep_live_tables t, json_each(t.partition_keys) e;

DROP VIEW IF EXISTS PARTITIONS;
CREATE VIEW PARTITIONS AS
SELECT id AS PART_ID, create_time AS CREATE_TIME, last_access_time AS LAST_ACCESS_TIME,
  name AS PART_NAME, CASE WHEN storage_format_id IS NOT NULL THEN id END AS SD_ID,
  table_id AS TBL_ID, coalesce(write_id, 0) AS WRITE_ID
FROM skep_live_partitions;

DROP VIEW IF EXISTS PARTITION_KEY_VALS;
CREATE VIEW PARTITION_KEY_VALS AS
SELECT p.id AS PART_ID, e.value AS PART_KEY_VAL, e.key AS INTEGER_IDX
FROM skep_live_partitions p, json_each(p.key_values) e;

DROP VIEW IF EXISTS PARTITION_PARAMS;
CREATE VIEW PARTITION_PARAMS AS
SELECT p.id AS PART_ID, e.key AS PARAM_KEY, e.value AS PARAM_VALUE
FROM skep_live_partitions p, json_each(p.parameters) e;

DROP VIEW IF EXISTS VERSION;
CREATE VIEW VERSION AS
SELECT id AS VER_ID, '4.0.0' AS SCHEMA_VERSION,
  'Views over Skep schema ' || schema_version AS VERSION_COMMENT
FROM skep_state;
