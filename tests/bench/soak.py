"""Mixed load on two replicas: no call may fail, and nothing may keep growing."""

import concurrent.futures
import statistics

from lab import descriptors, open_lab
from report import at_most, measure, number, print_table

# All that is kept for a time is soon let go, so that a steady state comes early.
SETTINGS = [
    "hive.metastore.event.db.listener.timetolive=10s",
    "skep.trash.retention=10s",
    "hive.txn.timeout=20s",
]
# The first third is for reaching it. The last may be this much above the second.
MOST_GROWTH = 1.15
SAMPLES = 90


def sample(lab, store, servers):
    figures = {"Store, MB": lab.store_megabytes(store)}
    for name, server in servers.items():
        figures[f"Memory of {name}, MB"] = server.resident_megabytes()
        figures[f"Descriptors of {name}"] = descriptors(server)
    return figures


def complaints(server):
    lines = server.log.read_text().splitlines()
    return [line for line in lines if " ERROR " in line.upper()]


def run(arguments):
    seconds = arguments.soak * 60
    samples = []
    with open_lab() as lab, concurrent.futures.ThreadPoolExecutor() as pool:
        store = lab.new_store(arguments.store or "sqlite")
        servers = {
            name: lab.stack.enter_context(lab.skep(store, *SETTINGS))
            for name in ["replica 1", "replica 2"]
        }
        load = pool.submit(measure, ["soak", lab.work / "data", seconds, arguments.family], servers)
        while not concurrent.futures.wait([load], seconds / SAMPLES).done:
            samples.append(sample(lab, store, servers))
        calls = load.result()["calls"]["all"]
        errors = [line for server in servers.values() for line in complaints(server)]

    third = len(samples) // 3
    parts = [samples[:third], samples[third:-third], samples[-third:]]
    rows, is_flat = [], True
    for figure in samples[0]:
        medians = [statistics.median(taken[figure] for taken in part) for part in parts]
        growth = medians[2] / medians[1]
        is_flat = is_flat and growth <= MOST_GROWTH
        rows.append([figure, *map(number, medians), at_most(growth, MOST_GROWTH)])
    print_table(["Median", "First third", "Second", "Last", "Last to second (target)"], rows)
    print(f"{calls:,.0f} calls in {arguments.soak:g} minutes on two replicas, and none failed.")
    if errors or not is_flat:
        raise SystemExit("\n".join(errors[:20]) or "something keeps growing")
