"""Measures Skep beside the floor and the real Hive Metastore, for docs/performance.md."""

import argparse
import contextlib
import time

import calls
import interfaces
import protection
import scale
import soak
import spark_statements
from lab import STORES
from report import against, measure, number, print_table, work_directory

from peers import hive
from peers.mysql import mysql_server
from peers.processes import enter_private_network
from peers.skep import mysql_store, postgresql_store, skep_server

# The share of the floor's rate that a cached read should reach, and how many times the real
# metastore's rate it should reach with the cache off.
READ_TARGETS = {
    "get_database": (0.75, 2),
    "get_all_tables": (0.75, 2),
    "get_table": (0.75, 5),
    "get_table, 8 clients": (0.60, 5),
    "get_partition": (0.75, 5),
    "get_partition_names, all": (0.60, 5),
    "get_partitions_by_names, 100": (0.50, 5),
    "get_partitions_by_filter, 84 match": (0.50, 5),
    "get_partitions, all": (0.60, 5),
}
WRITE_TARGETS = {
    "create_table": 20,
    "alter_table": 20,
    "add_partition": 15,
    "add_partitions, 1,000": 50,
}
# How many times the real metastore's rate each should reach on PostgreSQL.
POSTGRESQL_TARGETS = dict(
    zip(
        [*READ_TARGETS, *WRITE_TARGETS],
        [2, 4, 15, 30, 25, 25, 15, 50, 7, 10, 10, 8, 30],
        strict=True,
    )
)
KEPT_BESIDE_A_WRITER = 0.70
START_TARGET, MEMORY_TARGET = 15, 5


def print_calls(rates, versions):
    def peers(call):
        return [rates[call][f"hive {version}"] for version in versions]

    def times_fastest(call, server):
        return rates[call][server] / max(peers(call))

    hives = [f"HMS {version}" for version in versions]
    cached, uncached, writes = [], [], []
    for call, (share, multiple) in READ_TARGETS.items():
        rate = rates[call]
        cached.append(
            [call, *map(number, [*peers(call), rate["floor"], rate["skep"]])]
            + [
                against(rate["skep"] / rate["floor"], share),
                number(times_fastest(call, "skep")) + "×",
            ]
        )
        uncached.append(
            [call, number(rate["uncached"]), against(times_fastest(call, "uncached"), multiple)]
            + [against(rate["beside a writer"] / rate["skep"], KEPT_BESIDE_A_WRITER)]
        )
    for call, multiple in WRITE_TARGETS.items():
        figures = map(number, [*peers(call), rates[call]["skep"]])
        writes.append([call, *figures, against(times_fastest(call, "skep"), multiple)])
    print_table(
        ["Read, calls/s", *hives, "Floor", "Skep", "Of floor (target)", "To faster HMS"], cached
    )
    print_table(["Write, calls/s", *hives, "Skep", "To faster HMS (target)"], writes)
    print_table(
        [
            "Read",
            "Cache off, calls/s",
            "To faster HMS (target)",
            "Cached rate kept beside a writer (target)",
        ],
        uncached,
    )


def print_database_servers(rates, versions):
    rows = []
    for call, target in POSTGRESQL_TARGETS.items():
        rate = rates[call]
        fastest = max(rate[f"hive {version}"] for version in versions)
        rows.append(
            [call, number(rate["postgresql"]), against(rate["postgresql"] / fastest, target)]
            + [number(rate["mysql"]), number(rate["mysql"] / fastest) + "×"]
        )
    print_table(
        ["On a server, calls/s", "PostgreSQL", "To faster HMS (target)", "MySQL", "To faster HMS"],
        rows,
    )


def print_hive_4_forms(rates):
    rows = []
    for call, rate in rates.items():
        old, new = rate["skep"], rate["hive 4 form"]
        rows.append([call, number(new), f"{new / old:.0%}"])
    print_table(["In Hive 4's form", "Calls/s", "Of the old form"], rows)


def print_protection(rounds):
    with work_directory() as work:
        rates = protection.measure(work, rounds)
    rows = [
        [call, *(f"{number(rate)} ({rate / by_name['Plain']:.0%})" for rate in by_name.values())]
        for call, by_name in rates.items()
    ]
    print_table(["Through the C++ client, calls/s", *rates["get_table"]], rows)


def footprint(label, figures, target=None):
    """`figures` end with Skep's."""
    ratio = min(figures[:-1]) / figures[-1]
    return [label, *map(number, figures), against(ratio, target) if target else number(ratio) + "×"]


def print_headline(arguments):
    versions = arguments.hive or hive.VERSIONS
    hive.JARS.fetch()
    enter_private_network()

    with contextlib.ExitStack() as stack:
        work = stack.enter_context(work_directory())
        postgres = stack.enter_context(hive.postgres_server(work / "postgres"))
        servers = {
            "skep": stack.enter_context(skep_server(work / "skep")),
            "uncached": stack.enter_context(skep_server(work / "uncached", "skep.cache.size=0")),
        }
        mysql = stack.enter_context(mysql_server(work / "mysqld"))
        for name, store in [
            ("postgresql", postgresql_store(postgres)),
            ("mysql", mysql_store(mysql)),
        ]:
            servers[name] = stack.enter_context(skep_server(work / name, store=store))
        for version in versions:
            servers[f"hive {version}"] = stack.enter_context(
                hive.hive_server(version, postgres, work / version)
            )
        compared = [servers[f"hive {version}"] for version in versions] + [servers["skep"]]
        time.sleep(5)
        idle = [server.resident_megabytes() for server in compared]
        rates = measure(["headline", work / "data", arguments.rounds, "*"], servers)
        print_calls(rates, versions)
        print_database_servers(rates, versions)
        print_hive_4_forms(rates)
        print_table(
            [
                "Process",
                *(f"HMS {version}" for version in versions),
                "Skep",
                "To better HMS (target)",
            ],
            [
                footprint(
                    "Start to first answer, ms",
                    [server.start_seconds * 1000 for server in compared],
                    START_TARGET,
                ),
                footprint("Resident when idle, MB", idle, MEMORY_TARGET),
                footprint(
                    "Resident after the run, MB",
                    [server.resident_megabytes() for server in compared],
                ),
            ],
        )
    print_protection(arguments.rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add, add_mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add_mode("--protection", action="store_true", help="only TLS and logins")
    add_mode("--scale", action="store_true", help="millions of partitions and tables")
    add_mode("--calls", action="store_true", help="every family of calls, on two sizes of catalog")
    add_mode("--spark", action="store_true", help="Spark on a table of 100,000 partitions")
    add_mode("--interfaces", action="store_true", help="commands, SQL, HiveServer2 and the page")
    add_mode("--soak", type=float, nargs="?", const=30, metavar="MINUTES", help="on two replicas")
    add("--rounds", type=int, default=7, help="of which the median counts")
    add("--hive", action="append", choices=hive.VERSIONS, help="default: each, or else the last")
    add("--no-hive", action="store_true", help="Skep alone, in a mode that compares")
    add("--case", action="append", choices=scale.CASES, help="with --scale; default: each")
    add("--family", default="*", help="with --calls or --soak: a pattern, such as 'locks|stat*'")
    add("--size", type=float, default=1, metavar="FRACTION", help="of a mode's full size")
    add("--store", choices=STORES, help="default: sqlite; for --calls and --interfaces, both")
    arguments = parser.parse_args()
    if arguments.protection:
        print_protection(arguments.rounds)
    elif arguments.scale:
        scale.run(arguments)
    elif arguments.calls:
        calls.run(arguments)
    elif arguments.spark:
        spark_statements.run(arguments)
    elif arguments.interfaces:
        interfaces.run(arguments)
    elif arguments.soak:
        soak.run(arguments)
    else:
        print_headline(arguments)


if __name__ == "__main__":
    main()
