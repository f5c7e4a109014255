"""Millions of partitions and tables, and thousands of connections."""

import contextlib
import statistics

from lab import choose_hive, open_lab, peak_megabytes
from report import against, at_most, judged, measure, number, print_table

BASE_PARTITIONS = 10_000
MOST_MEGABYTES = 1024
# Hive would take an hour to make a million. It is no faster with more.
HIVE_TABLES = 10_000
READS = ["one partition", "any day", "any week", "the latest day"]
STREAMS = {
    "get_partition_names": "All names",
    "get_partition_names_req": "All names, sorted by the last key",
    "get_partition_values": "All values",
    "get_partitions": "All partitions",
}


class Case:
    """Each method that yields rows is one case."""

    def __init__(self, lab, arguments):
        self.lab = lab
        self.kind = arguments.store or "sqlite"
        self.size = arguments.size

    def scaled(self, count):
        return max(round(count * self.size / 1000), 1) * 1000

    def step(self, server, step, count=0, name="skep"):
        directory = server.log.with_name("data")
        figures = measure(["scale", directory, count, step], {name: server})
        return {figure: by_server[name] for figure, by_server in figures.items()}

    @contextlib.contextmanager
    def skep(self, *settings, store=None):
        with self.lab.skep(store or self.lab.new_store(self.kind), *settings) as server:
            self.step(server, "prepare")
            yield server

    def beside_hive(self, ours, figure, target, *steps):
        """Hive's rate after the same steps, and the verdict."""
        if not self.lab.hive_version:
            return ["", ""]
        with self.lab.hive() as server:
            self.step(server, "prepare")
            theirs = [self.step(server, *step, name="hive") for step in steps][-1][figure]
        return [f"HMS {self.lab.hive_version}: {number(theirs)}", against(ours / theirs, target)]

    def base_reads(self, *settings):
        with self.skep(*settings) as server:
            self.step(server, "load-partitions", BASE_PARTITIONS)
            return self.step(server, "read-partitions", BASE_PARTITIONS)

    def partitions(self):
        count = self.scaled(10_000_000)
        bases = {"": self.base_reads(), ", cache off": self.base_reads("skep.cache.size=0")}
        with self.skep() as server:
            load = self.step(server, "load-partitions", count)
            reads = self.step(server, "read-partitions", count)
            stream = self.step(server, "stream-all", count)
            peak = peak_megabytes(server)
        early, late = load["early load"], load["late load"]
        yield [
            f"Load {count:,} partitions: the last 5%, a second",
            number(late),
            f"the first 5%: {number(early)}",
            against(late / early, 0.5),
        ]
        for read in READS:
            for label, base in bases.items():
                yield [
                    f"Read {read} of them, calls/s",
                    number(reads[read]),
                    f"{BASE_PARTITIONS:,}{label}: {number(base[read])}",
                    at_most(base[read] / reads[read], 2, "× its time"),
                ]
        for call, what in STREAMS.items():
            size = f"{number(stream[f'{call} bytes'] / 2**20)} MB"
            yield [f"{what}: {size}, seconds", number(stream[call]), "", ""]
        rest, beside = stream["p99 at rest"] * 1000, stream["p99 beside"] * 1000
        yield [
            "Another client's p99 meanwhile, ms",
            number(beside),
            f"at rest: {number(rest)}",
            at_most(beside / rest, 5),
        ]
        yield memory_row("through all of that", peak)

    def last_key(self):
        step = ("filter-by-last-key", self.scaled(200_000))
        with self.skep() as server:
            rate = self.step(server, *step)["last key"]
        label = f"Filter {step[1]:,} partitions by the last key, calls/s"
        yield [label, number(rate), *self.beside_hive(rate, "last key", 20, step)]

    def start_millis(self, store):
        times = []
        for _ in range(9):
            with self.lab.skep(store) as server:
                times.append(server.start_seconds * 1000)
        return statistics.median(times)

    def tables(self):
        count = self.scaled(1_000_000)
        store = self.lab.new_store(self.kind)
        empty = self.start_millis(store)
        with self.skep(store=store) as server:
            self.step(server, "load-tables", count)
        full = self.start_millis(store)
        with self.lab.skep(store) as server:
            rate = self.step(server, "read-cold-tables", count)["cold table"]
        yield [
            f"Start with {count:,} tables, ms",
            number(full),
            f"empty: {number(empty)}",
            at_most(full / empty, 2),
        ]
        few = self.scaled(HIVE_TABLES)
        steps = [("load-tables", few), ("read-cold-tables", few)]
        yield [
            f"get_table of a cold one (HMS has {few:,}), calls/s",
            number(rate),
            *self.beside_hive(rate, "cold table", 5, *steps),
        ]

    def rename_and_drop(self, count):
        with self.skep() as server:
            self.step(server, "load-partitions", count)
            figures = self.step(server, "rename-and-drop", count)
            return {name: value * 1000 for name, value in figures.items()}, peak_megabytes(server)

    def rename(self):
        count = self.scaled(1_000_000)
        few, _ = self.rename_and_drop(1000)
        many, peak = self.rename_and_drop(count)
        yield [
            f"Rename a table of {count:,} partitions, ms",
            number(many["rename"]),
            f"of 1,000: {number(few['rename'])}",
            at_most(many["rename"] / few["rename"], 2),
        ]
        yield ["Drop it, ms", number(many["drop"]), f"of 1,000: {number(few['drop'])}", ""]
        slowest = many["slowest read"]
        verdict = judged("reads go on", slowest < max(many["drop"] / 2, 20))
        yield ["Another client's slowest read meanwhile, ms", number(slowest), "", verdict]
        yield memory_row("through the load and the drop", peak)

    def connections(self):
        count = self.scaled(10_000)
        with self.skep(f"skep.connections.max={count + 100}") as server:
            rates = self.step(server, "hold-connections", count)
            peak = peak_megabytes(server)
        yield [
            f"8 clients among {count:,} open connections, calls/s",
            number(rates["among many"]),
            f"alone: {number(rates['alone'])}",
            against(rates["among many"] / rates["alone"], 0.8),
        ]
        yield memory_row("with those", peak)


def memory_row(when, peak):
    return [f"Most memory {when}, MB", number(peak), "", at_most(peak, MOST_MEGABYTES, " MB")]


CASES = {
    "partitions": Case.partitions,
    "last-key": Case.last_key,
    "tables": Case.tables,
    "rename": Case.rename,
    "connections": Case.connections,
}


def run(arguments):
    hive_version = choose_hive(arguments)
    rows = []
    try:
        for name in arguments.case or CASES:
            with open_lab(hive_version) as lab:  # Each case gives its disk space back.
                rows += CASES[name](Case(lab, arguments))
    finally:
        title = f"On {arguments.store or 'sqlite'}"
        print_table([title, "Skep", "Compared with", "Ratio (target)"], rows)
