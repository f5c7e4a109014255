"""Every family of calls beside the floor and the real metastore, with the widest gaps first."""

import re
import subprocess

from lab import STORES, choose_hive, open_lab
from report import judged, measure, number, print_table

# A call must reach either: this many times Hive's rate, or this share of the floor's.
TIMES_HIVE, OF_FLOOR = 5, 0.6
LARGE = 100


def round_trip_seconds(postgres):
    command = ["pgbench", "-n", "-M", "prepared", "-T", "2", "-f", "-", "-h", "127.0.0.1"]
    command += ["-p", str(postgres.port), "-U", "hive", "postgres"]
    output = subprocess.check_output(command, input="SELECT 1", text=True)
    return 1 / float(re.search(r"tps = ([\d.]+)", output)[1])


class Standing:
    """Of one call on one store and one size of catalog."""

    def __init__(self, seconds, store, stage, round_trip):
        self.ours = seconds[f"{store} {stage}"]
        self.hives = seconds.get(f"hive {stage}")
        self.of_floor = (seconds[f"floor {stage}"] + round_trip) / self.ours
        self.times_hive = self.hives / self.ours if self.hives else 0
        # One is the bar.
        self.score = max(self.times_hive / TIMES_HIVE, self.of_floor / OF_FLOOR)

    def cells(self):
        verdict = judged(f"{number(self.times_hive)}×", self.score >= 1) if self.hives else ""
        return [number(self.ours * 1e6), f"{self.of_floor:.0%}", verdict]


def print_store(figures, store, round_trip):
    ranked = []
    for call, seconds in figures.items():
        small, large = (Standing(seconds, store, size, round_trip) for size in ["small", "large"])
        row = [call, *small.cells(), *large.cells(), number(large.ours / small.ours) + "×"]
        ranked.append((min(small.score, large.score), row))
    shares = [f"Of floor ({OF_FLOOR:.0%})", f"or to HMS ({TIMES_HIVE}×)"]
    header = [f"On {store}", "Small, µs", *shares, "Large, µs", *shares, "Large to small"]
    print_table(header, [row for _, row in sorted(ranked)])


def run(arguments):
    stores = [arguments.store] if arguments.store else STORES
    size = max(round(LARGE * arguments.size), 1)
    with open_lab(choose_hive(arguments)) as lab:
        start = lab.stack.enter_context
        # The catalog's locks and transactions send no heartbeat.
        servers = {
            store: start(lab.skep(lab.new_store(store), "hive.txn.timeout=1d")) for store in stores
        }
        if lab.hive_version:
            servers["hive"] = start(lab.hive())
        figures = measure(["calls", lab.work / "data", size, arguments.family], servers)
        round_trip = round_trip_seconds(lab.postgres) if "postgresql" in stores else 0
    for store in stores:
        print_store(figures, store, round_trip if store == "postgresql" else 0)
    print(f"The large catalog is {size} times the small one. Each time is a median.")
    if lab.hive_version:
        print(f"HMS is {lab.hive_version}. It records no events.")
    if round_trip:
        print(f"On PostgreSQL the floor includes a round trip of {round_trip * 1e6:.0f} µs.")
