"""Imports a real metastore that Spark and Trino have filled, exports it to an empty one, and
compares all three without Skep's help: their objects, the engines' answers and everyday SQL."""

import argparse
import contextlib
import csv
import io
import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import migration_catalog as catalog
from checks import Checks
from peers import clients, hive, servers
from peers.mysql import mysql_server, query_mysql
from peers.processes import enter_private_network, free_port
from peers.skep import PROGRAM, mysql_store, postgresql_store, skep_server
from run_spark import start_spark
from run_trino import trino

PARTITIONS = {"4.0.1": 100_000, "2.3.10": 2_500}
EVERYDAY = (Path(__file__).parent / "migration/everyday.sql").read_text().split(";\n")[:-1]
NO_TRANSLATION = "metastore.metadata.transformer.class= "

SPARK_FILLS = [
    "CREATE DATABASE shop COMMENT 'Sales' LOCATION '{directory}/warehouse/shop.db' "
    "WITH DBPROPERTIES (team = '数量')",
    "CREATE TABLE shop.customers (id int COMMENT 'The key', name string) USING hive "
    "OPTIONS (fileFormat 'textfile', fieldDelim '|')",
    "INSERT INTO shop.customers VALUES (1, 'north'), (2, 'south')",
    "CREATE TABLE shop.orders (id int, total decimal(9, 2)) PARTITIONED BY (day string) "
    "STORED AS parquet",
    "INSERT INTO shop.orders VALUES (1, 1.5, 'a/b'), (2, 2.5, '2024-01-01'), (2, 4, NULL)",
    "CREATE TABLE shop.native USING parquet PARTITIONED BY (k) AS SELECT 1 AS v, 'x' AS k",
    "ANALYZE TABLE shop.native COMPUTE STATISTICS FOR ALL COLUMNS",
    "CREATE VIEW shop.totals AS SELECT id, sum(total) AS total FROM shop.orders GROUP BY id",
    "CREATE FUNCTION shop.loud AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'",
    "CREATE EXTERNAL TABLE shop.big (id int) PARTITIONED BY (n int) STORED AS textfile "
    "LOCATION '{directory}/big'",
    "INSERT INTO shop.big VALUES (10, 0), (11, 1), (12, 2)",
]
TRINO_FILLS = [
    "CREATE TABLE shop.visits WITH (partitioned_by = ARRAY['site']) AS SELECT * FROM (VALUES "
    "(1, 1.5e0, DECIMAL '2.50', DATE '2024-01-01', true, 'a', X'01', 'web'), "
    "(2, 2.5e0, DECIMAL '3.75', DATE '2024-01-02', false, 'bc', X'02', 'app')) "
    "AS t (id, score, price, day, paid, note, raw, site)",
    "ANALYZE shop.customers",
    "CREATE VIEW shop.sites AS SELECT DISTINCT site FROM shop.visits",
    "CREATE TABLE iceberg.shop.events AS SELECT 1 AS id, 'opened' AS what",
    "GRANT SELECT ON secure.shop.visits TO USER analyst",
]
TRINO_FILLS_ACID = [
    "CREATE TABLE shop.ledger (id int, state varchar) WITH (format = 'ORC', transactional = true)",
    "INSERT INTO shop.ledger VALUES (1, 'new'), (2, 'new'), (3, 'new')",
    "UPDATE shop.ledger SET state = 'paid' WHERE id = 1",
    "DELETE FROM shop.ledger WHERE id = 2",
    "CREATE TABLE shop.journal WITH (format = 'ORC', transactional = true, "
    "partitioned_by = ARRAY['day']) AS SELECT 1 AS id, 'mon' AS day",
]
SPARK_ASKS = [
    "SELECT shop.loud(name), total FROM shop.customers JOIN shop.totals USING (id)",
    "SELECT * FROM shop.orders",
    "SELECT * FROM shop.native",
    "SELECT * FROM shop.big WHERE n IN (1, 2000)",
    "SELECT id, site FROM shop.visits",
    "DESCRIBE EXTENDED shop.native v",
    "SHOW TABLES IN shop",
]
TRINO_ASKS = [
    "SELECT * FROM shop.visits",
    "SELECT * FROM shop.sites",
    "SELECT * FROM shop.orders",
    "SELECT * FROM shop.big WHERE n IN (1, 2000)",
    "SELECT * FROM iceberg.shop.events",
    "SHOW STATS FOR shop.visits",
    "SHOW STATS FOR shop.customers",
    "SHOW GRANTS ON TABLE secure.shop.visits",
]
TRINO_ASKS_ACID = ["SELECT * FROM shop.ledger", "SELECT * FROM shop.journal"]


def query_postgres(postgres, database, sql):
    result = hive.psql(postgres.port, database, "--csv", "-t", "-P", "null=None", "-c", sql)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return [tuple(row) for row in csv.reader(io.StringIO(result.stdout))]


def query_sqlite(store, sql):
    with contextlib.closing(sqlite3.connect(store.removeprefix("sqlite:"))) as connection:
        return connection.execute(sql).fetchall()


class Switch:
    """One address for the engines, which leads to any server, so that they start only once."""

    def __init__(self):
        self.port, self.sockets, self.server = free_port(), [], None
        self.listener = socket.create_server(("127.0.0.1", self.port))
        self.uri = f"thrift://127.0.0.1:{self.port}"
        threading.Thread(target=self.accept, daemon=True).start()

    def lead_to(self, server):
        self.server = server
        while self.sockets:
            with contextlib.suppress(OSError):
                self.sockets.pop().shutdown(socket.SHUT_RDWR)

    def accept(self):
        while True:
            near = self.listener.accept()[0]
            try:
                far = socket.create_connection(("127.0.0.1", self.server.port))
            except OSError:
                near.close()
                continue
            self.sockets += [near, far]
            for ends in (near, far), (far, near):
                threading.Thread(target=self.pump, args=ends, daemon=True).start()

    @staticmethod
    def pump(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


class Engines:
    def __init__(self, stack, work):
        self.stack, self.work, self.switch = stack, work, Switch()
        self.spark = self.trino = None

    @contextlib.contextmanager
    def spark_for(self, version):
        """Spark's own client calls get_table, which Hive 4.0.1 lacks."""
        jars = [clients.client(version).class_path[0], clients.compiler(version)]
        settings = {
            "spark.sql.hive.metastore.version": version,
            "spark.sql.hive.metastore.jars": (
                "builtin" if version == clients.IN_SPARK else ":".join(map(str, jars))
            ),
        }
        self.spark = start_spark(self.switch.uri, str(self.work), settings)
        try:
            yield
        finally:
            self.spark.stop()

    def use(self, server):
        self.switch.lead_to(server)
        if self.trino is None:
            home = Path(sys.prefix, "opt/trino-server")
            self.trino = self.stack.enter_context(trino(home, self.switch.uri))
            self.trino.verbose = True
        self.spark = self.spark.newSession()  # It has cached no table and no function.

    def ask_trino(self, sql):
        rows, error = self.trino.execute(sql)
        if error:
            raise SystemExit(f"Trino failed with {error}: {sql}")
        return rows

    def fill(self, server, directory, has_acid):
        self.use(server)
        for sql in SPARK_FILLS:
            self.spark.sql(sql.format(directory=directory))
        for sql in TRINO_FILLS + TRINO_FILLS_ACID * has_acid:
            self.ask_trino(sql)

    def answers(self, server, has_acid):
        self.use(server)
        answers = {f"Spark: {sql}": self.spark.sql(sql).collect() for sql in SPARK_ASKS}
        for sql in TRINO_ASKS + TRINO_ASKS_ACID * has_acid:
            answers[f"Trino: {sql}"] = self.ask_trino(sql)
        return {sql: sorted(map(str, rows)) for sql, rows in answers.items()}


def files(directory):
    return {
        str(path): (path.stat().st_mtime_ns, path.stat().st_size)
        for folder in ("warehouse", "big")
        for path in (directory / folder).rglob("*")
    }


class Migration:
    def __init__(self, checks, engines, postgres, version, work):
        self.checks, self.engines, self.postgres, self.version = checks, engines, postgres, version
        self.home, self.skep_home = work / version, work / f"skep-{version}"
        self.store = f"sqlite:{self.skep_home}/catalog.db"
        self.is_hive_4 = version == "4.0.1"

    def equal(self, what, actual, expected):
        self.checks.equal(f"Hive {self.version}: {what}", actual, expected)

    def same(self, what, actual, expected):
        """For dictionaries of any size."""
        names = sorted(
            n for n in actual.keys() | expected.keys() if actual.get(n) != expected.get(n)
        )
        self.equal(what, *({n: side.get(n) for n in names[:4]} for side in (actual, expected)))

    def hive(self, *settings, database=None):
        """All have one warehouse."""
        jars = servers.MORE_JARS[self.version]
        return hive.hive_server(
            self.version, self.postgres, self.home, *settings, more_jars=jars, database=database
        )

    def transfer(self, *words, status=0):
        command = [
            PROGRAM,
            *words,
            "--store",
            self.store,
            "--warehouse",
            self.skep_home / "warehouse",
        ]
        started = time.monotonic()
        result = subprocess.run(command, capture_output=True, text=True)
        print(
            f"Hive {self.version}: {words[0]} took {time.monotonic() - started:.1f} s", flush=True
        )
        self.equal(f"{words[0]}\n{result.stdout[-5000:]}{result.stderr}", result.returncode, status)
        return result.stdout

    def dump(self, server, is_original=False):
        return catalog.Dump(server.port, not self.is_hive_4, is_original)

    def fill(self, server, partitions):
        self.engines.fill(server, self.home, self.is_hive_4)
        with catalog.connect(server.port) as client:
            catalog.add_partitions(client, "shop", "big", partitions)
            catalog.add_keys_and_grants(client)
            if self.is_hive_4:
                catalog.add_hive_4_objects(client, self.home)

    def compare_queries(self, database):
        self.equal("everyday queries", len(EVERYDAY), 10)
        name, backup = f"copy_of_{database}", self.skep_home / "backup"
        with mysql_server(self.skep_home / "mysql") as mysql:
            self.transfer("backup", backup)
            for store in postgresql_store(self.postgres, name), mysql_store(mysql, name):
                subprocess.run([PROGRAM, "restore", backup, "--store", store], check=True)
            hive.psql(self.postgres.port, name, "-c", "ANALYZE")
            for sql in EVERYDAY:
                expected = Counter(query_postgres(self.postgres, database, sql))
                title = sql.strip().splitlines()[0]
                self.equal(f"{title} has rows", bool(expected), True)
                for kind, rows in {
                    "SQLite": query_sqlite(self.store, sql),
                    "PostgreSQL": query_postgres(self.postgres, name, sql),
                    "MySQL": query_mysql(mysql, name, sql),
                }.items():
                    self.same(
                        f"{title} {kind}", Counter(tuple(map(str, row)) for row in rows), expected
                    )

    def run(self, partitions):
        url = hive.create_database(self.postgres, self.version)
        database = url.rpartition("/")[2]
        with self.hive(NO_TRANSLATION, database=url) as source:
            self.fill(source, partitions)
            hive.psql(self.postgres.port, database, "-c", "ANALYZE")
            answers = self.engines.answers(source, self.is_hive_4)
            self.equal(
                "questions with no answer", [q for q, rows in answers.items() if not rows], []
            )
            original, before = self.dump(source, is_original=True), files(self.home)
            self.equal(
                "partitions", sum(n.startswith("shop.big [") for n in original.exact), partitions
            )
        # Translation would show other locations, and the limit is below the size of a batch.
        external = f"metastore.warehouse.external.dir=file:{self.home}/external"
        with self.hive(
            external, "hive.metastore.limit.partition.request=600", database=url
        ) as source:
            self.transfer("import", "--from", source.uri)
        self.equal("the engines wrote files", len(before) > 20, True)
        self.compare_queries(database)
        with skep_server(self.skep_home) as skep:
            self.same("imported objects", self.dump(skep).exact, original.exact)
            self.same("answers on Skep", self.engines.answers(skep, self.is_hive_4), answers)
        self.same("files after the import", files(self.home), before)
        with self.hive(NO_TRANSLATION) as target:
            self.transfer("export", "--to", target.uri)
            self.same("exported objects", self.dump(target).exported, original.exported)
            self.same("answers on Hive", self.engines.answers(target, self.is_hive_4), answers)
            self.same("files after the export", files(self.home), before)
            self.check_leftovers(target)

    def check_leftovers(self, server):
        """Imports into a second store, from a database that has what Skep cannot take."""
        with catalog.connect(server.port) as client:
            expected = catalog.add_leftovers(client, self.is_hive_4)
        self.store = f"sqlite:{self.skep_home}/second.db"
        report = self.transfer("import", "--from", server.uri, "--databases", "odd*", status=1)
        named = [
            line.split(": ")[1] for line in report.splitlines() if line.startswith("not copied")
        ]
        self.equal(f"what is left behind\n{report}", sorted(named), expected)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", choices=PARTITIONS, help="only this version of Hive")
    parser.add_argument("--partitions", type=int, help="of the big table; more than 2,000")
    parser.add_argument("--keep", action="store_true", help="leave the logs and stores behind")
    arguments = parser.parse_args()
    versions = [arguments.server] if arguments.server else list(PARTITIONS)
    for version in versions:
        servers.fetch(version)
        clients.client(version).fetch()
    enter_private_network()
    os.environ.update(LOGNAME="root", USER="root")  # As Java finds it there.
    checks = Checks()
    with contextlib.ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="migration", delete=not arguments.keep)
        work = Path(stack.enter_context(scratch)).resolve()
        if arguments.keep:
            print(f"the logs are under {work}", flush=True)
        postgres = stack.enter_context(hive.postgres_server(work / "postgres"))
        engines = Engines(stack, work)
        for version in versions:
            migration = Migration(checks, engines, postgres, version, work)
            with engines.spark_for(version):
                migration.run(arguments.partitions or PARTITIONS[version])
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
