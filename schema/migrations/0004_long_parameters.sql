-- The conventions are in the first migration.

-- The long values of a table that has many, so that a write to the table need not copy them. They
-- are not in its `parameters`. Each row holds for a run of the table's revisions.
CREATE TABLE skep_long_parameters (
  id {id},
  table_id BIGINT NOT NULL,
  first_revision BIGINT NOT NULL,
  last_revision BIGINT NOT NULL, -- the greatest BIGINT while the table has it
  last_event_id BIGINT, -- after that, it is kept while an event up to this one may refer to it
  name {text} NOT NULL,
  content {text} NOT NULL
);
CREATE INDEX skep_long_parameters_by_table ON skep_long_parameters (table_id, last_revision);
CREATE INDEX skep_long_parameters_by_event ON skep_long_parameters (last_event_id);

CREATE INDEX skep_write_events_by_event ON skep_write_events (event_id);
