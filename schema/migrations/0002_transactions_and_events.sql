-- The conventions are in the first migration.

ALTER TABLE skep_state ADD COLUMN last_event_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE skep_state ADD COLUMN last_transaction_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE skep_state ADD COLUMN uuid {name};
ALTER TABLE skep_state ADD COLUMN open_moves BIGINT NOT NULL DEFAULT 0; -- the rows of skep_moves
UPDATE skep_state SET open_moves = (SELECT count(*) FROM skep_moves);

-- Notification events, with consecutive ids. An event refers to a table by its id and revision,
-- and to the columns of a partition by their descriptors, so a writer copies neither.
CREATE TABLE skep_events (
  id {id},
  event_time BIGINT NOT NULL,
  event_type {name} NOT NULL,
  catalog_name {name} NOT NULL, -- each of these three is empty if the event has none
  database_name {name} NOT NULL,
  table_name {name} NOT NULL,
  details {text} NOT NULL -- JSON
);

-- Rows that skep_tables had, kept while an event up to `last_event_id` may refer to them.
CREATE TABLE skep_past_tables (
  id {id},
  last_event_id BIGINT NOT NULL,
  table_id BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  table_type {name} NOT NULL,
  location {text},
  partition_base {text} NOT NULL,
  partition_keys {text} NOT NULL,
  parameters {text} NOT NULL,
  details {text} NOT NULL,
  storage_format {text},
  column_list {text}, -- empty if the next revision has the same
  UNIQUE (table_id, revision)
);

-- Likewise for a descriptor that no partition uses any more. Its `table_id` is then 0.
ALTER TABLE skep_descriptors ADD COLUMN last_event_id BIGINT;

-- The events that list the files which a transaction wrote.
CREATE TABLE skep_write_events (
  transaction_id BIGINT NOT NULL,
  event_id BIGINT NOT NULL,
  PRIMARY KEY (transaction_id, event_id)
) {clustered};

-- Partitions that a loader has marked as done. They need not exist.
CREATE TABLE skep_partition_marks (
  table_id BIGINT NOT NULL,
  name {key} NOT NULL,
  PRIMARY KEY (table_id, name)
) {clustered};

-- One row for each column of a constraint.
CREATE TABLE skep_constraints (
  id {id},
  table_id BIGINT NOT NULL,
  parent_table_id BIGINT NOT NULL, -- 0 but for a foreign key
  details {text} NOT NULL -- JSON
);
CREATE INDEX skep_constraints_by_table ON skep_constraints (table_id);
CREATE INDEX skep_constraints_by_parent ON skep_constraints (parent_table_id);

-- The tables that a materialized view reads, and their rows changed since it was last rebuilt.
CREATE TABLE skep_view_sources (
  view_id BIGINT NOT NULL,
  table_id BIGINT NOT NULL,
  inserted_rows BIGINT NOT NULL,
  updated_rows BIGINT NOT NULL,
  deleted_rows BIGINT NOT NULL,
  PRIMARY KEY (view_id, table_id)
) {clustered};
CREATE INDEX skep_view_sources_by_table ON skep_view_sources (table_id);

CREATE TABLE skep_runtime_statistics (
  id {id},
  create_time BIGINT NOT NULL,
  weight BIGINT NOT NULL,
  payload {text} NOT NULL -- Base64
);

CREATE TABLE skep_transactions (
  id {id},
  state BIGINT NOT NULL, -- 1 committed, 2 aborted, 3 open
  transaction_type BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  heartbeat_at BIGINT NOT NULL, -- or when it ended
  commit_mark BIGINT NOT NULL, -- the last transaction that was opened before it committed; else 0
  details {text} NOT NULL, -- JSON
  abort_reason {text} NOT NULL -- empty unless Skep aborted it
);
CREATE INDEX skep_transactions_by_state ON skep_transactions (state, heartbeat_at);
CREATE INDEX skep_transactions_by_commit ON skep_transactions (commit_mark);

ALTER TABLE skep_locks ADD COLUMN transaction_id BIGINT NOT NULL DEFAULT 0;
CREATE INDEX skep_locks_by_transaction ON skep_locks (transaction_id);
DROP INDEX skep_lock_components_by_name {of skep_lock_components};
CREATE INDEX skep_lock_components_by_type
  ON skep_lock_components (database_name, lock_type, table_name);

-- By name, because Hive takes a write id for CREATE TABLE AS before the table exists.
CREATE TABLE skep_write_counters (
  id {id},
  dropped_table_id BIGINT NOT NULL, -- 0 unless its table is in the trash
  database_name {name} NOT NULL,
  table_name {name} NOT NULL,
  last_write_id BIGINT NOT NULL,
  last_changing_write_id BIGINT NOT NULL, -- no later committed one has updated or deleted
  UNIQUE (dropped_table_id, database_name, table_name)
);

-- The write ids that some reader may have to pass over. Any other up to the counter is committed.
CREATE TABLE skep_write_ids (
  counter_id BIGINT NOT NULL,
  is_aborted BIGINT NOT NULL,
  transaction_id BIGINT NOT NULL,
  write_id BIGINT NOT NULL,
  PRIMARY KEY (counter_id, is_aborted, transaction_id, write_id)
) {clustered};
CREATE INDEX skep_write_ids_by_transaction ON skep_write_ids (transaction_id);

-- What each transaction writes.
CREATE TABLE skep_write_sets (
  transaction_id BIGINT NOT NULL,
  counter_id BIGINT NOT NULL,
  kind BIGINT NOT NULL,
  partition_name {key} NOT NULL, -- empty for the whole table
  PRIMARY KEY (transaction_id, counter_id, kind, partition_name)
) {clustered};

-- The transaction that is rebuilding a materialized view.
CREATE TABLE skep_rebuilds (
  view_id {id},
  transaction_id BIGINT NOT NULL
);
