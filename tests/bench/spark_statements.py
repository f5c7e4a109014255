"""Real Spark repairs, lists and plans queries over a large table, on Skep and on Hive."""

import concurrent.futures
import datetime
import io
import statistics
import sys
import time

import pyarrow
import pyarrow.parquet
from lab import choose_hive, open_lab, processor_seconds
from report import number, print_table
from runners import Spark

from peers import clients, hive

PARTITIONS, WARM_UP_PARTITIONS = 100_000, 1_000
HOURS, COLUMNS, DAYS_ASKED = 24, 30, 40


def day(number):
    return datetime.date(2015, 1, 1) + datetime.timedelta(number)


def write_partitions(directory, count):
    """Each is a directory with a Parquet file of one row."""
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"c0": [1]}), content)
    for partition in range(count):
        place = directory / f"day={day(partition // HOURS)}/hour={partition % HOURS}"
        place.mkdir(parents=True)
        (place / "000000_0").write_bytes(content.getvalue())


def client_jars(version):
    """Spark's own client calls get_table, which Hive 4 lacks."""
    if version == clients.IN_SPARK:
        return []
    return [*clients.client(version).class_path, clients.compiler(version)]


def time_table(session, server, directory, count, rounds):
    """By case, the median seconds of a statement, and the mean of the server's processor time."""
    table, figures = directory.name, {}

    # Answers are counted in the JVM, or the time would be that of bringing them to Python.
    def rows(statement):
        return len(session.sql(statement)._jdf.collect())

    def files(statement):
        return len(session.sql(statement)._jdf.inputFiles())

    def case(label, count_of, statements, expected):
        print(f"timing {label}, of {count:,}", file=sys.stderr)
        times, (own, children) = [], processor_seconds(server)
        for statement in statements:
            started = time.perf_counter()
            found = count_of(statement)
            times.append(time.perf_counter() - started)
            if found != expected:
                raise RuntimeError(f"{statement} gave {found}, not {expected}")
        own_after, children_after = processor_seconds(server)
        if children_after - children > sum(times) / 100:
            raise RuntimeError(f"{label}: the metastore was timed on starting processes")
        figures[label] = statistics.median(times), (own_after - own) / len(times)

    columns = ", ".join(f"c{i} bigint" for i in range(COLUMNS))
    session.sql(
        f"CREATE EXTERNAL TABLE {table} ({columns}) PARTITIONED BY (day string, hour int)"
        f" STORED AS PARQUET LOCATION '{directory}'"
    )
    select, show = f"SELECT c0 FROM {table}", f"SHOW PARTITIONS {table}"
    days = [f"day = '{day(i * (count // HOURS) // DAYS_ASKED)}'" for i in range(DAYS_ASKED)]
    case("MSCK REPAIR TABLE, adding all", rows, [f"MSCK REPAIR TABLE {table}"], 0)
    case("SHOW PARTITIONS", rows, [show] * rounds, count)
    case("SHOW PARTITIONS of one day", rows, [f"{show} PARTITION ({d})" for d in days], HOURS)
    case("Plan a query of one day", files, [f"{select} WHERE {d}" for d in days], HOURS)
    case("Plan a query with no filter", files, [select], count)
    return figures


def time_session(server, work, tables, jars, version, rounds):
    """The figures of the last table. Those before it warm both sides up."""
    spark = Spark(server.uri, work)
    # With its default of 10,000 tasks, listing files would hide all else.
    spark.settings["spark.sql.sources.parallelPartitionDiscovery.parallelism"] = "8"
    if jars:
        spark.settings["spark.sql.hive.metastore.version"] = version
        spark.settings["spark.sql.hive.metastore.jars"] = ":".join(map(str, jars))
    try:
        return [time_table(spark.session, server, *table, rounds) for table in tables.items()][-1]
    finally:
        spark.close()


def run(arguments):
    version = (arguments.hive or hive.VERSIONS)[-1]
    jars = client_jars(version)
    for each in jars:
        each.fetch()
    count = max(round(PARTITIONS * arguments.size), HOURS)
    with open_lab(choose_hive(arguments)) as lab:
        tables = {lab.work / "warm_up": WARM_UP_PARTITIONS, lab.work / "events": count}
        for table in tables.items():
            write_partitions(*table)

        def figures_on(starting):
            # A process of its own, so that neither finds a JVM that the other has warmed up.
            with starting as server, concurrent.futures.ProcessPoolExecutor(1) as process:
                work = lab.work / lab.new_name()
                session = (server, work, tables, jars, version, arguments.rounds)
                return process.submit(time_session, *session).result()

        ours = figures_on(lab.skep(lab.new_store(arguments.store or "sqlite")))
        theirs = figures_on(lab.hive()) if lab.hive_version else {}
    rows = []
    for label, (seconds, own) in ours.items():
        rows.append([label, number(seconds * 1000), number(own * 1000)])
        if theirs:
            rows[-1] += [number(theirs[label][0] * 1000), number(theirs[label][0] / seconds) + "×"]
    header = [f"Spark on {count:,} partitions", "On Skep, ms", "Skep's processor time, ms"]
    print_table(header + ([f"On HMS {version}, ms", "To HMS"] if theirs else []), rows)
