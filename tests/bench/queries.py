"""Measures `skep sql` beside Spark and plain DuckDB, and checks its answers against Spark's."""

import argparse
import contextlib
import math
import statistics
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import tpch
from lab import peak_megabytes
from runners import DuckDB, Skep, Spark, finished

from peers import jdbc, spark
from peers.java import JAVA_17
from peers.processes import ROOT, enter_private_network
from peers.skep import hiveserver2, skep_server
from run import against, print_table

CASES = ("start", "parquet", "orc", "text", "writes", "jdbc")
FORMATS = {"parquet": ("Parquet", 4), "orc": ("ORC", 2), "text": ("text", 2)}
START_TARGET, WRITE_TARGET, MOST_OF_DUCKDB = 30, 3, 1.2
JDBC_TARGET, JDBC_WARM_UPS = 2, 2
WARM_UP_SCALE = 0.01


def same_value(ours, theirs):
    """Hive and Spark keep different numbers of digits after a division."""
    if theirs is None or ours == "NULL":
        return theirs is None and ours == "NULL"
    if isinstance(theirs, float):
        return math.isclose(float(ours), theirs, rel_tol=1e-9)
    if isinstance(theirs, Decimal):
        exponent = max(Decimal(ours).as_tuple().exponent, theirs.as_tuple().exponent)
        return abs(Decimal(ours) - theirs) < Decimal(1).scaleb(exponent)
    return ours == str(theirs)


def same_rows(ours, theirs):
    """In the same order, but for rows that ORDER BY leaves tied."""
    left = list(theirs)
    for row in ours:
        tied = range(min(len(left), 4))
        match = next((i for i in tied if all(map(same_value, row, left[i]))), None)
        if match is None or len(left.pop(match)) != len(row):
            return False
    return not left


def milliseconds(seconds):
    return f"{seconds * 1000:,.0f}"


class Bench:
    def __init__(self, options, work, uri):
        self.options, self.work, self.uri = options, work, uri
        self.skep, self.spark = Skep(work / "skep"), Spark(uri, work)
        self.views, self.queries = tpch.read_queries()
        self.rows, self.by_query, self.wrong = [], {}, []

    def compare(self, case, peer, ours, theirs, target):
        verdict = against(theirs / ours, target)
        self.rows.append([case, peer, milliseconds(ours), milliseconds(theirs), verdict])

    def start(self):
        def timed(command):
            started = time.perf_counter()
            result = finished([*command, "-e", "SELECT count(*) FROM eight"], cwd=self.work)
            if result.stdout.split()[-1:] != ["8"]:
                self.wrong.append(f"eight rows, by {command[0]}")
            return time.perf_counter() - started

        values = ", ".join(f"({number})" for number in range(8))
        self.skep.run(["CREATE TABLE eight (n int)", f"INSERT INTO eight VALUES {values}"])
        ours = statistics.median(timed(self.skep.command) for _ in range(9))
        theirs = timed(self.spark.command)
        self.compare("Count eight rows, whole process", "spark-sql", ours, theirs, START_TARGET)

    def time_queries(self, label, runner, before, rounds):
        """Returns the geometric mean of each query's median time, and the last answers."""
        print(f"timing {label}", file=sys.stderr)
        count = len(self.queries)
        answers = runner.run(before + self.queries * rounds)[len(before) :]
        times = [statistics.median(a.seconds for a in answers[i::count]) for i in range(count)]
        self.by_query[label] = times
        return statistics.geometric_mean(max(t, 0.001) for t in times), answers[-count:]

    def tpch(self, storage):
        name, target = FORMATS[storage]
        data, small = tpch.Data(self.options.scale, storage), tpch.Data(WARM_UP_SCALE, storage)
        data.prepare(self.skep, self.work)
        case = f"TPC-H scale {data.scale:g}, geometric mean, {name}"
        use, rounds = [f"USE {data.database}"], self.options.rounds
        ours, answers = self.time_queries(f"Skep, {name}", self.skep, use + self.views, rounds)
        if storage == "parquet":
            self.beside_duckdb(case, data, ours)
        if self.options.spark_rounds == 0:
            self.rows.append([case, "", milliseconds(ours), "", ""])
            return

        views = [view.replace(" VIEW ", " TEMPORARY VIEW ") for view in self.views]
        if small != data:
            print("warming Spark up", file=sys.stderr)
            small.prepare(self.skep, self.work)
            self.spark.run([f"USE {small.database}", *views, *self.queries, *use, self.queries[0]])
        theirs, expected = self.time_queries(
            f"Spark, {name}", self.spark, use + views, self.options.spark_rounds
        )
        self.compare(case, "Spark", ours, theirs, target)
        for number, (our, their) in enumerate(zip(answers, expected, strict=True), 1):
            if not same_rows(our.rows, their.rows):
                self.wrong.append(f"query {number} on {name}: {our.rows[:2]}, not {their.rows[:2]}")

    def beside_duckdb(self, case, data, ours):
        tables = [
            f"CREATE VIEW {table} AS FROM read_parquet('{data.directory / table}/[0-9a-z]*')"
            for table in tpch.TABLES
        ]
        theirs, _ = self.time_queries("DuckDB", DuckDB(), tables + self.views, self.options.rounds)
        verdict = f"{ours / theirs:.2f}× its time (at most {MOST_OF_DUCKDB}×)"
        if ours / theirs > MOST_OF_DUCKDB:
            verdict = f"**{verdict}, missed**"
        self.rows.append([case, "DuckDB", milliseconds(ours), milliseconds(theirs), verdict])

    def time_writes(self, runner, name, files):
        """The seconds to merge so many files, and then to fill a tenth as many partitions."""
        directory = self.work / name
        directory.mkdir()
        for file in range(files):
            lines = (f"{n}\x01row {n}\n" for n in range(10 * file, 10 * file + 10))
            (directory / f"{file:06}_0").write_text("".join(lines))
        columns, partitions = "(n int, label string)", files // 10
        self.skep.run(
            [
                f"CREATE DATABASE {name}",
                f"CREATE EXTERNAL TABLE {name}.small {columns} LOCATION '{directory}'",
                # Both read one file, so that neither pays again for how it merged.
                f"CREATE TABLE {name}.one STORED AS PARQUET AS SELECT * FROM {name}.small",
                f"CREATE TABLE {name}.merged {columns} STORED AS PARQUET",
                f"CREATE TABLE {name}.spread {columns} PARTITIONED BY (p int) STORED AS PARQUET",
            ]
        )
        merge, spread, check = runner.run(
            [
                # Without the hint Spark would not merge, but write a file for each that it reads.
                f"INSERT OVERWRITE TABLE {name}.merged"
                f" SELECT /*+ COALESCE(2) */ * FROM {name}.small",
                f"INSERT OVERWRITE TABLE {name}.spread PARTITION (p)"
                f" SELECT n, label, n % {partitions} p FROM {name}.one DISTRIBUTE BY p",
                f"SELECT count(*), count(DISTINCT p) FROM {name}.spread",
            ]
        )
        if list(map(int, check.rows[0])) != [10 * files, partitions]:
            self.wrong.append(f"the rows and partitions in {name}: {check.rows}")
        return merge.seconds, spread.seconds

    def writes(self):
        print("timing writes", file=sys.stderr)
        files = max(100, round(10_000 * min(self.options.scale, 1)))
        ours = self.time_writes(self.skep, "by_skep", files)
        self.time_writes(self.spark, "warm_up", 100)
        theirs = self.time_writes(self.spark, "by_spark", files)
        cases = [f"Merge {files:,} small files", f"Insert into {files // 10:,} dynamic partitions"]
        for case, our, their in zip(cases, ours, theirs, strict=True):
            self.compare(case, "Spark", our, their, WRITE_TARGET)

    def fetches(self, query, servers):
        """For each server, the median seconds of the rounds after its warm-up, and its answer."""
        classes = self.work / "jdbc"
        source = Path(__file__).with_name("JdbcFetch.java")
        class_path = jdbc.driver(jdbc.DRIVERS[-1]).compile(classes, source)[-1]
        urls = [f"jdbc:hive2://127.0.0.1:{server.port}" for server in servers]
        rounds = str(JDBC_WARM_UPS + self.options.rounds)
        output = finished([*JAVA_17, "-cp", class_path, "JdbcFetch", query, rounds, *urls]).stdout
        for url in urls:
            lines = [line.split() for line in output.splitlines() if line.startswith(f"{url} ")]
            yield statistics.median(float(line[1]) for line in lines[JDBC_WARM_UPS:]), lines[-1][2:]

    def jdbc(self):
        print("timing hive-jdbc", file=sys.stderr)
        thousands = max(1, round(1000 * self.options.scale))
        numbers = "(SELECT posexplode(split(space({}), ' ')))"
        self.skep.run(
            [
                "CREATE TABLE fetched STORED AS PARQUET AS"
                " SELECT n, n * 1000003L big, n / 8 eighth, concat('name ', n) name,"
                " md5(string(n)) note"
                f" FROM (SELECT a.pos * 1000 + b.pos n FROM {numbers.format(thousands - 1)} a,"
                f" {numbers.format(999)} b) n"
            ]
        )
        with (
            hiveserver2(self.work / "skep", uri=self.uri) as server,
            spark.thrift_server(self.work / "thrift", self.uri) as peer,
        ):
            ours, theirs = self.fetches("SELECT * FROM fetched", [server, peer])
            peaks = [f"{peak_megabytes(one):,.0f} MB" for one in (server, peer)]
        if ours[1] != theirs[1] or int(ours[1][0]) != 1000 * thousands:
            self.wrong.append(f"the rows through hive-jdbc: {ours[1]}, not {theirs[1]}")
        case = f"{1000 * thousands:,} rows through hive-jdbc, in {peaks[0]} against {peaks[1]}"
        self.compare(case, "Spark's Thrift server", ours[0], theirs[0], JDBC_TARGET)

    def report(self):
        print_table(["Case", "Peer", "Skep, ms", "Peer, ms", "To peer (target)"], self.rows)
        if self.by_query:
            by_number = enumerate(zip(*self.by_query.values(), strict=True), 1)
            print_table(
                ["Query, ms", *self.by_query],
                [[str(number), *map(milliseconds, times)] for number, times in by_number],
            )
        for answer in self.wrong:
            print(f"Wrong: {answer}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="TPC-H's; below 1, the writes' too")
    parser.add_argument("--case", action="append", choices=CASES, help="default: each")
    parser.add_argument("--rounds", type=int, default=3, help="of which the median counts")
    parser.add_argument("--spark-rounds", type=int, default=1, help="with 0, TPC-H is not checked")
    options = parser.parse_args()
    tpch.JARS.fetch()
    jdbc.driver(jdbc.DRIVERS[-1]).fetch()
    enter_private_network()

    with contextlib.ExitStack() as stack:
        work = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="bench", dir=ROOT / "build"))
        )
        bench = Bench(options, work, stack.enter_context(skep_server(work / "skep")).uri)
        stack.callback(bench.spark.close)
        stack.callback(bench.report)  # A failure does not lose what was measured before it.
        for case in options.case or CASES:
            if case in FORMATS:
                bench.tpch(case)
            else:
                getattr(bench, case)()
    return 1 if bench.wrong else 0


if __name__ == "__main__":
    sys.exit(main())
