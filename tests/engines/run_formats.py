#!/usr/bin/env python3
"""In each file format, Spark and `skep sql` write the same rows and read each other's."""

import subprocess
import sys
import tempfile
from pathlib import Path

from checks import Checks
from peers.java import QUICK_START
from peers.processes import enter_private_network
from peers.skep import PROGRAM, skep_server
from run_spark import start_spark

ZONE = "America/Los_Angeles"
STORAGE = {
    "text": "STORED AS TEXTFILE",
    "csv": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    "json": "STORED AS JSONFILE",
    "sequence": "STORED AS SEQUENCEFILE",
    "avro": "STORED AS AVRO",
    "orc": "STORED AS ORC",
    "parquet": "STORED AS PARQUET",
}
# Each type, with what is cast to it in three rows. A fourth row is all NULL.
PRIMITIVES = {
    "boolean": ("true", "false", "true"),
    "tinyint": ("'-128'", "'127'", "0"),
    "smallint": ("'-32768'", "'32767'", "0"),
    "int": ("'-2147483648'", "'2147483647'", "0"),
    "bigint": ("'-9223372036854775808'", "'9223372036854775807'", "0"),
    "float": ("'1.1'", "'-3.4E38'", "0"),
    "double": ("'0.1'", "'-1.7E308'", "0"),
    "decimal(5,2)": ("'-1.28'", "'999.99'", "0"),
    "decimal(18,4)": ("'-12345678901234.5678'", "'0.0001'", "0"),
    "decimal(38,10)": (f"'-{'9' * 28}.{'9' * 10}'", "'1.5'", "0"),
    "string": ("'héllo, \"日本語\" 😀'", "''", "' x '"),
    "varchar(5)": ("'abcde'", "'é'", "''"),
    "char(4)": ("'ab'", "'日本語で'", "'x'"),
    "binary": ("'bytes'", "'é!'", "'x'"),
    "date": ("'2024-02-29'", "'1969-12-31'", "'1500-03-01'"),
    "timestamp": (
        "'2024-07-01 12:34:56.123456'",
        "'1960-01-01 00:00:00.5'",
        "'2024-11-03 01:30:00'",
    ),
}
NESTED = {
    "array<int>": ("array(1, NULL, 3)", "array(0)", "array(-1, -2)"),
    "map<string,double>": ("map('k', cast(1.5 as double))",) * 3,
    "struct<n:int,days:array<date>,at_time:timestamp>": (
        "named_struct('n', 1, 'days', array(cast('2020-01-02' as date)), "
        "'at_time', cast('2020-01-02 03:04:05.678' as timestamp))",
    )
    * 3,
}
COLUMNS = {
    **{kind: [f"cast({v} as {kind})" for v in values] for kind, values in PRIMITIVES.items()},
    **NESTED,
}


def rows_of(kinds):
    """A query that both engines take."""
    rows = [[COLUMNS[kind][row] for kind in kinds] for row in range(3)]
    rows.append([f"if(1 = 0, {COLUMNS[kind][0]}, NULL)" for kind in kinds])
    return " UNION ALL ".join(
        f"SELECT '{row}' AS id, " + ", ".join(f"{value} AS c{i}" for i, value in enumerate(values))
        for row, values in enumerate(rows)
    )


def skep_sql(uri, script):
    command = [PROGRAM, "sql", "--uri", uri, "--hiveconf", f"hive.local.time.zone={ZONE}"]
    done = subprocess.run([*command, "-S", "-e", script], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return [line.split("\t") for line in done.stdout.splitlines()]


class SparkTables:
    def __init__(self, spark):
        self.spark = spark

    def write(self, table, query):
        self.spark.sql(f"INSERT INTO {table} {query}")

    def read(self, table):
        return self.spark.table(table)


class SparkJsonFiles:
    """Spark has no JSON SerDe, so its own reader and writer go to the tables' directories."""

    TIMESTAMPS = "yyyy-MM-dd HH:mm:ss[.SSSSSS]"

    def __init__(self, spark, warehouse, query):
        self.spark = spark
        self.warehouse = warehouse
        # Hive keeps binary as text, not base64, and pads a char.
        casts = {"binary": "cast({} as string)", "char(4)": "rpad({}, 4)"}
        self.columns = [
            casts.get(kind, "{}").format(f"c{i}") + f" AS c{i}" for i, kind in enumerate(COLUMNS)
        ]
        self.schema = self.rows(query).schema

    def rows(self, query):
        return self.spark.sql(query).selectExpr("id", *self.columns)

    def write(self, table, query):
        path = str(self.warehouse / table)
        self.rows(query).write.json(path, mode="append", timestampFormat=self.TIMESTAMPS)

    def read(self, table):
        path = str(self.warehouse / table)
        return self.spark.read.json(
            path, self.schema, mode="FAILFAST", timestampFormat=self.TIMESTAMPS
        )


def spark_rows(frame):
    """As text, since Python's own dates would go through its time zone."""
    texts = frame.selectExpr(*(f"cast({name} as string)" for name in frame.columns))
    return sorted((list(row) for row in texts.collect()), key=lambda row: row[0])


def check_format(checks, name, spark, uri, warehouse):
    kinds = ["string"] if name == "csv" else list(COLUMNS)  # OpenCSV has only strings.
    query = rows_of(kinds)
    columns = ", ".join(f"c{i} {kind}" for i, kind in enumerate(kinds))
    ours, theirs = f"{name}_by_skep", f"{name}_by_spark"
    create = [f"CREATE TABLE {t} (id string, {columns}) {STORAGE[name]}" for t in (ours, theirs)]
    skep_sql(uri, "; ".join([*create, f"INSERT INTO {ours} SELECT * FROM ({query}) q"]))
    peer = SparkJsonFiles(spark, warehouse, query) if name == "json" else SparkTables(spark)
    peer.write(theirs, query)

    readings = {
        "Spark reads Skep's": [spark_rows(peer.read(table)) for table in (ours, theirs)],
        "Skep reads Spark's": [sorted(skep_sql(uri, f"SELECT * FROM {t}")) for t in (theirs, ours)],
    }
    for who, (others, own) in readings.items():
        checks.equal(f"{who} {name}: rows", (len(others), len(own)), (4, 4))
        for i, kind in enumerate(kinds, 1):
            checks.equal(f"{who} {name}: {kind}", [r[i] for r in others], [r[i] for r in own])


def main():
    enter_private_network()
    checks = Checks()
    settings = {
        "spark.driver.extraJavaOptions": " ".join([*QUICK_START, f"-Duser.timezone={ZONE}"]),
        "spark.sql.session.timeZone": ZONE,
    }
    with tempfile.TemporaryDirectory(prefix="formats") as scratch:
        directory = Path(scratch, "skep")
        with skep_server(directory) as skep:
            spark = start_spark(skep.uri, scratch, settings)
            try:
                for name in sys.argv[1:] or STORAGE:
                    try:
                        check_format(checks, name, spark, skep.uri, directory / "warehouse")
                    except Exception as error:
                        checks.equal(name, str(error)[:1000], "no error")
            finally:
                spark.stop()
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
