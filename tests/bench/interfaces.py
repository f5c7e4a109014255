"""Each interface on a small catalog and a large one, to show what grows faster than its job."""

import collections
import contextlib
import http.client
import json
import statistics
import sys
import time

from hive_metastore import ttypes as hms
from lab import STORES, choose_hive, open_lab
from pyhive import hive
from report import judged, measure, number, print_table
from runners import finished

from engines.migration_catalog import connect
from peers.processes import free_port
from peers.skep import PROGRAM, hiveserver2

LARGE = 100
# Of the small catalog. It has as many locks, and as many tables in the trash, as it has tables.
TABLES, COLUMNS, PARTITIONS, DEEP_PARTITIONS = 10, 20, 300, 100
MOST_GROWTH = 2  # Of a time, to that of its job.
ENOUGH_SECONDS = 0.3  # No further round starts after these.
ONE_DAY = "SELECT count(*) FROM scale.events WHERE day = '2023-01-02'"


def skep(*words):
    return finished([PROGRAM, *words]).stdout.splitlines()


def write_row(directory):
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "000000_0").write_text("1\n")


class Catalog:
    """A metastore that holds `size` times the small catalog, and the times taken on it."""

    def __init__(self, lab, server, size, rounds):
        self.lab, self.server, self.size, self.rounds = lab, server, size, rounds
        self.tables, self.columns = TABLES * size, COLUMNS * size
        self.partitions, self.deep = PARTITIONS * size, DEEP_PARTITIONS * size
        self.times = {}

    def time(self, label, action, expected=None, grows=False, once=False, before=lambda: None):
        """`expected` is the answer, or its length. `grows` tells whether the job grows too."""
        times = []
        while len(times) < (1 if once else self.rounds) and sum(times) < ENOUGH_SECONDS:
            before()
            started = time.perf_counter()
            answer = action()
            times.append(time.perf_counter() - started)
            found = len(answer) if isinstance(expected, int) else answer
            if expected is not None and found != expected:
                raise SystemExit(f"{label} gave {str(found)[:200]}, not {expected}")
        self.times[label, grows] = statistics.median(times)

    def command(self, label, words, expected=None, **options):
        self.time(label, lambda: skep(*words), expected, **options)

    def sql(self, *words):
        return skep("sql", "--uri", self.server.uri, *words)

    def fill(self):
        data = self.server.log.with_name("data")
        steps = {"prepare": 0, "load-partitions": self.partitions, "load-tables": self.tables}
        for step, count in steps.items():
            measure(["scale", data, count, step], {"skep": self.server})
        for directory in [*(data / "scale/events").iterdir(), data / "wide"]:
            write_row(directory)
        for n in range(self.deep):
            keys = f"a={n // 1000}/b={n // 100 % 10}/c={n // 10 % 10}/d={n // 2 % 5}/e={n % 2}"
            write_row(data / "deep" / keys)
        columns = ", ".join(f"c{i} int" for i in range(self.columns))
        statements = [
            f"CREATE EXTERNAL TABLE scale.wide ({columns}) LOCATION '{data}/wide'",
            "CREATE EXTERNAL TABLE scale.deep (n int)"
            f" PARTITIONED BY (a int, b int, c int, d int, e int) LOCATION '{data}/deep'",
            *(f"CREATE DATABASE empty_{i}" for i in range(self.size)),
            *(f"CREATE TABLE gone_{i} (n int); DROP TABLE gone_{i}" for i in range(self.tables)),
        ]
        (data / "fill.sql").write_text(";\n".join(statements))
        self.sql("-f", data / "fill.sql")

    def lock_tables(self):
        reading = {"operationType": hms.DataOperationType.SELECT, "dbname": "database_0"}
        locks = [
            hms.LockComponent(
                hms.LockType.SHARED_READ, hms.LockLevel.TABLE, tablename=f"table_{i}", **reading
            )
            for i in range(self.tables)
        ]
        with connect(self.server.port) as client:
            client.lock(hms.LockRequest(locks, user="etl", hostname="worker"))

    def time_clients(self):
        """All that a Hive Metastore can serve too."""
        self.lock_tables()
        self.time_commands()
        self.time_statements()
        self.time_hiveserver2()

    def time_commands(self):
        def ask(label, words, expected=None, **options):
            words = [*words.split(), "--uri", self.server.uri]
            self.command(f"`skep {words[0]}` {label}", words, expected, **options)

        ask("of databases", "ls", self.size + 3, grows=True)
        ask("of tables", "ls database_0", self.tables, grows=True)
        ask("of partitions", "ls scale.events", self.partitions, grows=True)
        ask("of a table", "show scale.events")
        ask("of a partition", "show scale.events --partition day=2023-01-02/hour=3")
        ask("of the wide table", "show scale.wide", grows=True)
        ask("of all", "locks", self.tables + 1, grows=True)
        ask("of one table", "locks database_0.table_1", 2)

    def time_statements(self):
        def run(label, statement, expected=None, **options):
            self.time(
                f"`skep sql`: {label}", lambda: self.sql("-e", statement), expected, **options
            )

        repair, count = "MSCK REPAIR TABLE scale.deep", "SELECT count(*) FROM scale.deep WHERE"
        run("SELECT 1", "SELECT 1", ["1"])
        run("SHOW TABLES", "SHOW TABLES IN database_0", self.tables, grows=True)
        run("DESCRIBE FORMATTED", "DESCRIBE FORMATTED scale.events")
        run("DESCRIBE FORMATTED, wide", "DESCRIBE FORMATTED scale.wide", grows=True)
        run("SHOW PARTITIONS", "SHOW PARTITIONS scale.events", self.partitions, grows=True)
        run(
            "SHOW PARTITIONS of a day",
            "SHOW PARTITIONS scale.events PARTITION (day='2023-01-02')",
            24,
        )
        run("MSCK REPAIR adding all, five keys", repair, grows=True, once=True)
        run("MSCK REPAIR adding none, five keys", repair, grows=True)
        run("SHOW PARTITIONS, five keys", "SHOW PARTITIONS scale.deep", self.deep, grows=True)
        run("SELECT of a day", ONE_DAY, ["24"])
        run("SELECT by three of five keys", f"{count} a = 0 AND b = 0 AND e = 1", ["50"])
        run("SELECT of one column, wide", "SELECT c0 FROM scale.wide", ["1"])
        run("SELECT *, wide", "SELECT * FROM scale.wide", 1, grows=True)

    def time_hiveserver2(self):
        directory, roots = self.lab.work / self.lab.new_name(), "skep.hiveserver2.local.roots"
        with hiveserver2(directory, f"{roots}={self.lab.work}", uri=self.server.uri) as server:

            def connected():
                return hive.connect("127.0.0.1", server.port)

            connection = connected()
            client = connection.client

            def listing(call, **patterns):
                request = getattr(hive.ttypes, f"T{call}Req")(connection.sessionHandle, **patterns)
                handle, names = getattr(client, call)(request).operationHandle, []
                fetch = hive.ttypes.TFetchResultsReq(handle, maxRows=10_000)
                while more := client.FetchResults(fetch).results.columns[0].stringVal.values:
                    names += more
                client.CloseOperation(hive.ttypes.TCloseOperationReq(handle))
                return names

            def ask(call, label, expected, grows=False, **patterns):
                label = f"HiveServer2: {call} {label}"
                self.time(label, lambda: listing(call, **patterns), expected, grows)

            def query():
                with contextlib.closing(connection.cursor()) as cursor:
                    cursor.execute(ONE_DAY)
                    return cursor.fetchall()

            self.time("HiveServer2: open and close a session", lambda: connected().close())
            many, one = {"schemaName": "database_0"}, {"tableName": "table_1"}
            ask("GetSchemas", "of all", self.size + 3, grows=True)
            ask("GetTables", "of all", self.tables + 4, grows=True)
            ask("GetTables", "of one", 1, **many, **one)
            # PyHive decodes in Python, which would be most of the time of every column's row.
            named = {"columnName": "column_1", **many}
            ask("GetColumns", "of one name in a database", self.tables, grows=True, **named)
            ask("GetColumns", "of one table", 30, **many, **one)
            wide = {"schemaName": "scale", "tableName": "wide"}
            ask("GetColumns", "of the wide table", self.columns, grows=True, **wide)
            ask("GetPrimaryKeys", "of one table", 0, **many, **one)
            self.time("HiveServer2: SELECT of a day", query, [(24,)])
            connection.close()

    def time_page(self, port):
        def get(path):
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", path)
                response = connection.getresponse()
                if response.status != 200:
                    raise SystemExit(f"{path} gave {response.status}: {response.read()}")
                return response.read()

        def page(path, grows=False):
            self.time(f"`{path}`", lambda: get(path), grows=grows)

        for path in ["/", "/metrics", "/api/activity", "/api/databases", "/api/tables"]:
            page(path)
        page("/api/tables?q=wide", grows=True)
        page("/api/database?db=database_0")
        page("/api/table?db=scale&table=events")
        page("/api/table?db=scale&table=wide", grows=True)
        for path in ["partitions?db=scale&table=events", "locks", "trash", "events"]:
            self.time(
                f"`/api/{path}`", lambda path=path: json.loads(get(f"/api/{path}"))["rows"][0]
            )

    def options_of(self, store):
        return ["--store", store, "--warehouse", self.server.log.with_name("warehouse")]

    def time_export(self, source):
        words = ["export", "--to", self.server.uri, *source]
        self.command("`skep export`", words, grows=True, once=True)

    def time_import(self, kind):
        words = ["import", "--from", self.server.uri, *self.options_of(self.lab.new_store(kind))]
        self.command("`skep import`", words, grows=True, once=True)

    def time_store(self, kind, store):
        """The commands that open the store themselves."""

        def drop():
            self.sql("-e", "DROP TABLE scale.events")

        own, backup = self.options_of(store), self.server.log.with_name("backup")
        self.command("`skep show --store` of a table", ["show", "scale.events", *own])
        self.command("`skep trash`", ["trash", *own], self.tables + 1, grows=True)
        self.command("`skep undrop` of a table", ["undrop", "scale.events", *own], 1, before=drop)
        self.command("`skep schema validate`", ["schema", "validate", *own], grows=True)
        self.command("`skep backup`", ["backup", backup, *own], grows=True, once=True)
        new = self.options_of(self.lab.new_store(kind))
        self.command("`skep restore`", ["restore", backup, *new], grows=True, once=True)


def time_skep(lab, kind, size, rounds, to_hive=None):
    """`to_hive` is a `Catalog` on Hive that is to be filled from this one."""
    print(f"timing {kind}, {size} times the small catalog", file=sys.stderr)
    store, port = lab.new_store(kind), free_port()
    with lab.skep(store, f"skep.http.port={port}", "hive.txn.timeout=1d") as server:
        catalog = Catalog(lab, server, size, rounds)
        catalog.fill()
        catalog.time_import(kind)
        with lab.skep(lab.new_store(kind)) as empty:
            target = Catalog(lab, empty, size, rounds)
            target.time_export(catalog.options_of(store))
        if to_hive:
            to_hive.time_export(catalog.options_of(store))
        catalog.time_clients()
        catalog.time_page(port)
        catalog.time_store(kind, store)
    return catalog.times | target.times


def run(arguments):
    stores = [arguments.store] if arguments.store else STORES
    size, rounds = min(max(round(LARGE * arguments.size), 1), LARGE), arguments.rounds
    rows, header, on_hive = collections.defaultdict(list), ["Milliseconds", "Job grows"], None
    with open_lab(choose_hive(arguments)) as lab:
        if lab.hive_version:
            as_given = "metastore.metadata.transformer.class= "
            on_hive = Catalog(lab, lab.stack.enter_context(lab.hive(as_given)), size, rounds)
        for kind in stores:
            small = time_skep(lab, kind, 1, rounds)
            large = time_skep(lab, kind, size, rounds, on_hive if kind == stores[0] else None)
            header += [f"On {kind}, small", "Large", "Large to small"]
            for (label, grows), seconds in large.items():
                job, growth = size if grows else 1, seconds / small[label, grows]
                rows[label, grows] += [number(small[label, grows] * 1000), number(seconds * 1000)]
                rows[label, grows].append(judged(number(growth) + "×", growth <= MOST_GROWTH * job))
        if on_hive:
            print("timing hive", file=sys.stderr)
            on_hive.time_import(stores[0])
            on_hive.time_clients()
            header.append(f"On HMS {lab.hive_version}, large")
            for case, row in rows.items():
                row.append(number(on_hive.times[case] * 1000) if case in on_hive.times else "")
    print_table(
        header, [[label, f"{size if grows else 1}×", *row] for (label, grows), row in rows.items()]
    )
