"""Measures Skep beside the floor and the real Hive Metastore, for docs/performance.md."""

import argparse
import collections
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import protection

from peers import hive
from peers.mysql import mysql_server
from peers.processes import ROOT, enter_private_network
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


def number(value):
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"


def against(ratio, target):
    """Shares are below one, multiples above."""
    text = f"{ratio:.0%} ({target:.0%})" if target < 1 else f"{number(ratio)}× ({target}×)"
    return text if ratio >= target else f"**{text}, missed**"


def print_table(header, rows):
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def measure_calls(servers, directory, rounds):
    """The median calls a second, by call and server."""
    command = [ROOT / "build/bin/skep-load", directory, str(rounds), "*"]
    command += [f"{name}={server.port}" for name, server in servers.items()]
    rates = collections.defaultdict(lambda: collections.defaultdict(list))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
        for line in load.stdout:
            call, server, rate = line.split("\t")
            if call not in rates:
                print(f"timing {call}", file=sys.stderr)
            rates[call][server].append(float(rate))
    if load.returncode != 0:
        logs = [f"== {name}\n{server.log.read_text()[-3000:]}" for name, server in servers.items()]
        raise SystemExit("\n".join([*logs, "the load client failed"]))
    return {
        call: {server: statistics.median(values) for server, values in by_server.items()}
        for call, by_server in rates.items()
    }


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
    with tempfile.TemporaryDirectory(prefix="bench", dir=ROOT / "build") as work:
        rates = protection.measure(Path(work), rounds)
    rows = [
        [call, *(f"{number(rate)} ({rate / by_name['Plain']:.0%})" for rate in by_name.values())]
        for call, by_name in rates.items()
    ]
    print_table(["Through the C++ client, calls/s", *rates["get_table"]], rows)


def footprint(label, figures, target=None):
    """`figures` end with Skep's."""
    ratio = min(figures[:-1]) / figures[-1]
    return [label, *map(number, figures), against(ratio, target) if target else number(ratio) + "×"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="of which the median counts")
    parser.add_argument("--hive", action="append", choices=hive.VERSIONS, help="default: each")
    parser.add_argument("--protection", action="store_true", help="only TLS and logins")
    arguments = parser.parse_args()
    if arguments.protection:
        print_protection(arguments.rounds)
        return
    versions = arguments.hive or hive.VERSIONS
    hive.JARS.fetch()
    enter_private_network()

    with contextlib.ExitStack() as stack:
        # Not in /tmp, which may be memory: every commit must reach a disk.
        work = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="bench", dir=ROOT / "build"))
        )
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
        rates = measure_calls(servers, work / "data", arguments.rounds)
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


if __name__ == "__main__":
    main()
