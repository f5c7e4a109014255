"""Takes an Iceberg table through its life with PyIceberg, with three processes racing to append."""

import logging
import multiprocessing
import sys
import tempfile

import pyarrow
from pyiceberg.catalog.hive import HiveCatalog
from pyiceberg.exceptions import CommitFailedException

from checks import Checks

WRITERS, COMMITS = 3, 15
SCHEMA = pyarrow.schema([("writer", "int64"), ("note", "string"), ("commit", "int64")])


def connect(uri):
    # By default a writer that finds the lock taken sleeps for 2 s, then 4 s, then 8 s.
    polling = {"lock-check-min-wait-time": "0.01", "lock-check-max-wait-time": "0.02"}
    return HiveCatalog("skep", uri=uri, **polling, **{"lock-check-retries": "3000"})


def append_all(uri, writer, start):
    """Returns how often another writer came first."""
    logging.disable(logging.WARNING)
    catalog, conflicts = connect(uri), 0
    start.wait()
    for commit in range(COMMITS):
        rows = pyarrow.Table.from_pylist([{"writer": writer, "commit": commit}], SCHEMA)
        while True:
            try:
                catalog.load_table("ice.events").append(rows)
                break
            except CommitFailedException:
                conflicts += 1
                if conflicts > 100 * COMMITS:
                    raise
    return conflicts


def main():
    checks = Checks(__doc__)
    catalog = connect(checks.uri)
    with tempfile.TemporaryDirectory(prefix="iceberg") as directory:
        catalog.create_namespace("ice", {"location": f"file:{directory}", "team": "数量"})
        catalog.update_namespace_properties("ice", updates={"tier": "1"})
        properties = catalog.load_namespace_properties("ice")
        checks.equal("properties", (properties["team"], properties["tier"]), ("数量", "1"))
        catalog.create_table("ice.events", SCHEMA)

        processes = multiprocessing.get_context("spawn")
        with processes.Manager() as manager, processes.Pool(WRITERS) as pool:
            start = manager.Barrier(WRITERS)
            conflicts = pool.starmap(append_all, [(checks.uri, i, start) for i in range(WRITERS)])
        checks.equal("the writers did race", sum(conflicts) > 0, True)

        with catalog.load_table("ice.events").update_schema() as update:
            update.delete_column("note")
        table = catalog.rename_table("ice.events", "ice.renamed")
        rows = sorted((row["writer"], row["commit"]) for row in table.scan().to_arrow().to_pylist())
        checks.equal("rows", rows, [(w, c) for w in range(WRITERS) for c in range(COMMITS)])
        checks.equal("snapshots", len(table.snapshots()), WRITERS * COMMITS)
        checks.equal("tables", catalog.list_tables("ice"), [("ice", "renamed")])
        catalog.drop_table("ice.renamed")
        catalog.drop_namespace("ice")
        checks.equal("the namespace is gone", ("ice",) in catalog.list_namespaces(), False)
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
