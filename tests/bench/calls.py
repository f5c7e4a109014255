"""Every family of calls beside the floor and the real metastore, with the widest gaps first."""

import re
import subprocess

from lab import STORES, choose_hive, open_lab
from report import measure, number, print_table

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
        self.is_missed = bool(self.hives) and self.score < 1

    def cell(self):
        """The time, and whichever of the two ratios is nearer to its bar or further past it."""
        by_floor = self.score == self.of_floor / OF_FLOOR
        ratio = f"{self.of_floor:.0%}" if by_floor else f"{number(self.times_hive)}×"
        text = f"{number(self.ours * 1e6)} ({ratio})"
        return f"**{text}**" if self.is_missed else text


def print_standings(figures, round_trips):
    columns = [(store, size) for store in round_trips for size in ["small", "large"]]
    standings = {
        call: {
            (store, size): Standing(seconds, store, size, round_trips[store])
            for store, size in columns
        }
        for call, seconds in figures.items()
    }
    ranked = sorted(
        standings, key=lambda call: min(each.score for each in standings[call].values())
    )
    print_table(
        ["Call, µs", *map(", ".join, columns)],
        [[call, *(each.cell() for each in standings[call].values())] for call in ranked],
    )
    for store in round_trips:
        missed = sum(
            any(row[store, size].is_missed for size in ["small", "large"])
            for row in standings.values()
        )
        print(f"On {store}, {missed} of {len(standings)} calls miss, in bold.")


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
    print_standings(
        figures, {store: round_trip if store == "postgresql" else 0 for store in stores}
    )
    print(f"The large catalog is {size} times the small one. Each time is a median.")
    if lab.hive_version:
        print(f"HMS is {lab.hive_version}. It records no events.")
    if round_trip:
        print(f"On PostgreSQL the floor includes a round trip of {round_trip * 1e6:.0f} µs.")
