"""`skep sql` as the client of a metastore: the life of a table, and its rows at each step."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from checks import Checks
from peers.skep import PROGRAM

SUMS = "SELECT p, count(*), sum(id) FROM t GROUP BY p ORDER BY p"
ODD = "a b+c%2F=d"
# Statements, and what the last of them prints.
STEPS = [
    (
        "CREATE TABLE raw (id int, p string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';"
        "LOAD DATA LOCAL INPATH '${file}' INTO TABLE raw; SELECT count(*) FROM raw",
        ["3"],
    ),
    (
        "CREATE TABLE t (id int) PARTITIONED BY (p string) STORED AS PARQUET;"
        f"INSERT INTO t PARTITION (p) SELECT * FROM raw; {SUMS}",
        [f"{ODD}\t1\t4", "x\t2\t3"],
    ),
    (f"INSERT INTO t PARTITION (p = 'x') VALUES (8); {SUMS}", [f"{ODD}\t1\t4", "x\t3\t11"]),
    (
        f"INSERT OVERWRITE TABLE t PARTITION (p = 'x') SELECT id * 2 FROM t WHERE p = 'x'; {SUMS}",
        [f"{ODD}\t1\t4", "x\t3\t22"],
    ),
    ("ALTER TABLE t PARTITION (p = 'x') CONCATENATE; SELECT sum(id) FROM t WHERE p > 'b'", ["22"]),
    ("CREATE TABLE c STORED AS ORC AS SELECT * FROM t; SELECT sum(id) FROM c", ["26"]),
    (
        "ALTER TABLE c RENAME TO d; CREATE VIEW v AS SELECT max(id) m FROM d; SELECT m FROM v",
        ["16"],
    ),
    (
        "ANALYZE TABLE d COMPUTE STATISTICS; ANALYZE TABLE d COMPUTE STATISTICS FOR COLUMNS;"
        "SHOW TBLPROPERTIES d ('numRows')",
        ["4\t "],  # As Hive prints it.
    ),
    (f"ALTER TABLE t DROP PARTITION (p = 'x'); MSCK REPAIR TABLE t; {SUMS}", [f"{ODD}\t1\t4"]),
    ("TRUNCATE TABLE d; SELECT count(*) FROM d", ["0"]),
    ("DROP VIEW v; DROP TABLE d; SHOW TABLES", ["raw", "t"]),
]


TOO_OLD = "FAILED: a metastore older than Hive 3 cannot truncate\n"


def check_life(checks, command, database, location=None, can_truncate=True):
    """`command` starts `skep sql`. Any user may read the file that it loads."""

    def rows(script):
        options = ["-S", "--hivevar", f"file={file}"]
        options += ["--hiveconf", "hive.exec.dynamic.partition.mode=nonstrict"]
        done = subprocess.run([*command, *options, "-e", script], capture_output=True, text=True)
        return done.stdout.splitlines() if done.returncode == 0 else done.stderr

    with tempfile.NamedTemporaryFile("w", prefix="rows") as temporary:
        file = Path(temporary.name)
        file.write_text(f"1,x\n2,x\n4,{ODD}\n")
        file.chmod(0o644)
        where = f"LOCATION '{location}'" if location else ""
        checks.equal(database, rows(f"CREATE DATABASE {database} {where}"), [])
        for script, expected in STEPS:
            is_refused = script.startswith("TRUNCATE") and not can_truncate
            found = rows(f"USE {database}; {script}")
            checks.equal(f"{database}: {script}", found, TOO_OLD if is_refused else expected)
        checks.equal(database, rows(f"DROP DATABASE {database} CASCADE"), [])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uri", required=True, help="thrift://127.0.0.1:PORT")
    parser.add_argument("--hive", default="", help="its version, if the metastore is Hive's")
    arguments = parser.parse_args()
    checks = Checks()
    command = [PROGRAM, "sql", "--uri", arguments.uri]
    check_life(checks, command, "by_runner", can_truncate=not arguments.hive.startswith("2."))
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
