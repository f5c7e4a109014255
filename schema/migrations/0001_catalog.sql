-- One text for every back end. A driver fills in its own spelling of:
--   {id}         a 64-bit primary key that Skep assigns
--   {word}       text of at most 128 bytes, compared byte by byte
--   {name}       text of at most 512 bytes, compared byte by byte
--   {key}        text of at most 2,400 bytes, compared byte by byte
--   {text}       text of any length, JSON where a comment says so
--   {clustered}  stores a table in the order of its primary key
--   {of T}       says which table an index is dropped from
-- Text that may hold any character is kept inside JSON. Times are milliseconds since 1970, but for
-- the `*_time` columns, which are Hive's seconds.
-- A dropped object keeps its rows until it leaves the trash; `trash_id` is 0 while it is live.

-- The one row that every write locks. All ids come from it, so no two objects share one.
CREATE TABLE skep_state (
  id {id},
  schema_version BIGINT NOT NULL,
  last_id BIGINT NOT NULL,
  last_change_id BIGINT NOT NULL,
  finished_moves BIGINT NOT NULL
);
INSERT INTO skep_state VALUES (1, 0, 0, 0, 0);

-- What recent commits touched, with consecutive ids. Servers read it to keep their caches fresh.
CREATE TABLE skep_changes (
  id {id},
  scope BIGINT NOT NULL,
  catalog_name {name} NOT NULL,
  database_name {name} NOT NULL,
  table_name {name} NOT NULL,
  first_partition {key},
  last_partition {key}
);
INSERT INTO skep_changes VALUES (0, 0, '', '', '', NULL, NULL);

CREATE TABLE skep_catalogs (
  id {id},
  name {name} NOT NULL UNIQUE,
  location {text} NOT NULL,
  create_time BIGINT NOT NULL,
  details {text} NOT NULL -- JSON
);

CREATE TABLE skep_databases (
  id {id},
  catalog_id BIGINT NOT NULL,
  trash_id BIGINT NOT NULL,
  name {name} NOT NULL,
  location {text} NOT NULL,
  parameters {text} NOT NULL, -- JSON
  details {text} NOT NULL, -- JSON
  UNIQUE (catalog_id, trash_id, name)
);

CREATE TABLE skep_tables (
  id {id},
  database_id BIGINT NOT NULL,
  trash_id BIGINT NOT NULL,
  name {name} NOT NULL,
  revision BIGINT NOT NULL,
  table_type {name} NOT NULL,
  location {text},
  partition_base {text} NOT NULL, -- what the paths of its partitions are relative to
  partition_keys {text} NOT NULL, -- JSON
  parameters {text} NOT NULL, -- JSON
  details {text} NOT NULL, -- JSON
  storage_format {text}, -- JSON
  column_list {text}, -- JSON
  UNIQUE (database_id, trash_id, name)
);

-- The column lists and storage formats of a table's partitions, each stored once.
-- The id is taken from a digest of the table's id and the document.
CREATE TABLE skep_descriptors (
  id {id},
  table_id BIGINT NOT NULL,
  document {text} NOT NULL -- JSON
);
CREATE INDEX skep_descriptors_by_table ON skep_descriptors (table_id);

CREATE TABLE skep_partitions (
  table_id BIGINT NOT NULL, -- for a dropped partition, the id of its trash entry
  name {key} NOT NULL,
  id BIGINT NOT NULL,
  create_time BIGINT NOT NULL,
  last_access_time BIGINT NOT NULL,
  write_id BIGINT,
  column_list_id BIGINT,
  storage_format_id BIGINT,
  path {text}, -- NULL for base/name; appended to the base if empty or starting with '/'; else whole
  key_values {text} NOT NULL, -- JSON
  parameters {text} NOT NULL, -- JSON
  PRIMARY KEY (table_id, name)
) {clustered};

-- Digests of recent conditional alters, by which a repeated request is recognised.
CREATE TABLE skep_commits (
  table_id BIGINT NOT NULL,
  digest {name} NOT NULL,
  committed_at BIGINT NOT NULL,
  PRIMARY KEY (table_id, digest)
) {clustered};

CREATE TABLE skep_column_statistics (
  owner_id BIGINT NOT NULL, -- a table or a partition
  column_name {key} NOT NULL,
  engine {word} NOT NULL,
  analyzed_time BIGINT NOT NULL,
  document {text} NOT NULL, -- JSON
  PRIMARY KEY (owner_id, column_name, engine)
) {clustered};

CREATE TABLE skep_functions (
  database_id BIGINT NOT NULL,
  name {name} NOT NULL,
  details {text} NOT NULL, -- JSON
  PRIMARY KEY (database_id, name)
) {clustered};

CREATE TABLE skep_roles (
  name {name} NOT NULL PRIMARY KEY,
  details {text} NOT NULL -- JSON
) {clustered};

CREATE TABLE skep_role_members (
  principal_type BIGINT NOT NULL,
  principal_name {name} NOT NULL,
  role_name {name} NOT NULL,
  details {text} NOT NULL, -- JSON
  PRIMARY KEY (principal_type, principal_name, role_name)
) {clustered};
CREATE INDEX skep_role_members_by_role ON skep_role_members (role_name);

-- The ids of the levels below the object are 0; all three are for a global grant.
CREATE TABLE skep_grants (
  id {id},
  database_id BIGINT NOT NULL, -- set for a grant on a database only, as tables can change theirs
  table_id BIGINT NOT NULL,
  partition_id BIGINT NOT NULL,
  column_name {key} NOT NULL,
  principal_type BIGINT NOT NULL,
  principal_name {name} NOT NULL,
  authorizer {name},
  details {text} NOT NULL -- JSON
);
CREATE INDEX skep_grants_by_object ON skep_grants (table_id, partition_id, database_id);
CREATE INDEX skep_grants_by_principal ON skep_grants (principal_type, principal_name);

-- A lock waits while an earlier one conflicts with it.
CREATE TABLE skep_locks (
  id {id},
  heartbeat_at BIGINT NOT NULL,
  acquired_at BIGINT,
  details {text} NOT NULL -- JSON
);
CREATE INDEX skep_locks_by_heartbeat ON skep_locks (heartbeat_at);

CREATE TABLE skep_lock_components (
  lock_id BIGINT NOT NULL,
  ordinal BIGINT NOT NULL,
  lock_type BIGINT NOT NULL,
  catalog_name {name} NOT NULL,
  database_name {name} NOT NULL,
  table_name {name} NOT NULL, -- empty for a whole database
  partition_name {key} NOT NULL, -- empty for a whole table
  PRIMARY KEY (lock_id, ordinal)
) {clustered};
CREATE INDEX skep_lock_components_by_name ON skep_lock_components (database_name, table_name);

-- Who uses which directory, so that Skep can tell whether one is shared.
CREATE TABLE skep_claims (
  trash_id BIGINT NOT NULL,
  kind BIGINT NOT NULL,
  path {key} NOT NULL, -- normalised, ending in '/', and cut if too long
  owner_id BIGINT NOT NULL,
  table_id BIGINT NOT NULL, -- or the trash entry of a directory that was left behind; else 0
  location {text}, -- in full, where no other row has it
  PRIMARY KEY (trash_id, kind, path, owner_id)
) {clustered};
CREATE INDEX skep_claims_by_owner ON skep_claims (table_id, owner_id);

-- Directory moves and removals that are under way.
CREATE TABLE skep_moves (
  id {id},
  lease BIGINT NOT NULL,
  is_decided BIGINT NOT NULL, -- after a crash, 1 is finished and 0 undone
  source {text} NOT NULL,
  target {text} NOT NULL, -- empty to remove the source
  prune_below {text} NOT NULL -- emptied parents of the source go too, up to this one
);
CREATE INDEX skep_moves_by_lease ON skep_moves (lease);

CREATE TABLE skep_trash (
  id {id},
  kind {name} NOT NULL,
  database_id BIGINT NOT NULL,
  table_id BIGINT NOT NULL,
  catalog_name {name} NOT NULL,
  database_name {name} NOT NULL,
  table_name {name} NOT NULL,
  partition_name {key} NOT NULL,
  dropped_by {name} NOT NULL,
  dropped_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX skep_trash_by_table ON skep_trash (table_id);
CREATE INDEX skep_trash_by_expiry ON skep_trash (expires_at);

CREATE TABLE skep_trash_directories (
  trash_id BIGINT NOT NULL,
  id BIGINT NOT NULL,
  origin {text} NOT NULL,
  location {text} NOT NULL, -- in the trash; empty if it stayed at its origin
  PRIMARY KEY (trash_id, id)
) {clustered};
