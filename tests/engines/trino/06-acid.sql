-- Transactional tables: each statement opens a transaction, takes locks and is given a write id.
CREATE SCHEMA t06;
CREATE TABLE t06.t (id bigint, s varchar) WITH (format = 'ORC', transactional = true);
SHOW CREATE TABLE t06.t;
INSERT INTO t06.t VALUES (1, 'a'), (2, 'b'), (3, 'c');
INSERT INTO t06.t VALUES (4, 'd');
UPDATE t06.t SET s = 'B' WHERE id = 2;
DELETE FROM t06.t WHERE id = 3;
SELECT * FROM t06.t;
MERGE INTO t06.t USING (VALUES (1, 'A'), (4, NULL), (5, 'e')) AS new (id, s) ON t.id = new.id
  WHEN MATCHED AND new.s IS NULL THEN DELETE
  WHEN MATCHED THEN UPDATE SET s = new.s
  WHEN NOT MATCHED THEN INSERT VALUES (new.id, new.s);
SELECT * FROM t06.t;
-- ls $WAREHOUSE/t06.db/t
-- A statement that fails leaves no rows, and no lock that would stop the next.
INSERT INTO t06.t SELECT id + 10, CAST(1 / (id - 5) AS varchar) FROM t06.t;
UPDATE t06.t SET s = 'E' WHERE id = 5;
SELECT * FROM t06.t;
CREATE TABLE t06.p (id bigint, s varchar, day varchar)
  WITH (format = 'ORC', transactional = true, partitioned_by = ARRAY['day']);
INSERT INTO t06.p VALUES (1, 'a', 'mon'), (2, 'b', 'mon'), (3, 'c', 'tue');
INSERT INTO t06.p VALUES (4, 'd', 'tue');
UPDATE t06.p SET s = upper(s) WHERE id IN (2, 3);
DELETE FROM t06.p WHERE id = 1;
MERGE INTO t06.p USING (VALUES (4, 'D', 'tue'), (5, 'e', 'wed')) AS new (id, s, day) ON p.id = new.id
  WHEN MATCHED THEN UPDATE SET s = new.s
  WHEN NOT MATCHED THEN INSERT VALUES (new.id, new.s, new.day);
SELECT * FROM t06.p;
SELECT * FROM t06."p$partitions";
DELETE FROM t06.p WHERE day = 'tue';
SELECT * FROM t06.p;
CREATE TABLE t06.copy WITH (format = 'ORC', transactional = true) AS SELECT * FROM t06.t;
INSERT INTO t06.copy VALUES (6, 'f');
SELECT * FROM t06.copy;
CREATE TABLE t06.i (id bigint)
  WITH (format = 'ORC', transactional = true, extra_properties = map(ARRAY['transactional_properties'], ARRAY['insert_only']));
INSERT INTO t06.i VALUES 1, 2;
INSERT INTO t06.i VALUES 3;
DELETE FROM t06.i WHERE id = 1;
SELECT * FROM t06.i;
DROP TABLE t06.i;
DROP TABLE t06.copy;
DROP TABLE t06.p;
DROP TABLE t06.t;
-- ls $WAREHOUSE/t06.db
DROP SCHEMA t06;
