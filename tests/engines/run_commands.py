"""Looks at a metastore with `skep ls`, `show` and `locks`, after putting a table in it."""

import json
import subprocess
import sys

from hive_metastore import ttypes
from pyiceberg.catalog.hive import _HiveClient

from checks import Checks
from peers.skep import PROGRAM


def fill(uri):
    storage = ttypes.StorageDescriptor(
        cols=[ttypes.FieldSchema("id", "int", "数量")], serdeInfo=ttypes.SerDeInfo(parameters={})
    )
    keys = [ttypes.FieldSchema("p", "string")]
    with _HiveClient(uri) as client:
        client.create_database(ttypes.Database("shop"))
        client.create_table(
            ttypes.Table(
                "orders",
                "shop",
                sd=storage,
                partitionKeys=keys,
                parameters={},
                tableType="MANAGED_TABLE",
            )
        )
        client.append_partition("shop", "orders", ["a/b"])


def leave_locks(uri):
    """Returns the ids of a plain lock and of a transaction's."""

    def lock(table, transaction):
        part = ttypes.LockComponent(
            ttypes.LockType.EXCLUSIVE, ttypes.LockLevel.TABLE, "shop", table
        )
        part.operationType = ttypes.DataOperationType.NO_TXN
        return client.lock(ttypes.LockRequest([part], transaction, "etl", "worker")).lockid

    with _HiveClient(uri) as client:
        (transaction,) = client.open_txns(ttypes.OpenTxnRequest(1, "etl", "worker")).txn_ids
        return lock("orders", None), lock("other", transaction)


def main():
    checks = Checks(__doc__)
    fill(checks.uri)

    def skep(*arguments):
        result = subprocess.run(
            [PROGRAM, *arguments, "--uri", checks.uri], capture_output=True, text=True
        )
        return result.stdout + result.stderr

    checks.equal("databases", skep("ls"), "default\nshop\n")
    checks.equal("tables", skep("ls", "shop"), "orders\n")
    checks.equal("partitions", skep("ls", "shop.orders"), "p=a%2Fb\n")
    table = json.loads(skep("show", "shop.orders", "--json"))
    checks.equal("columns", table["sd"]["cols"], [{"name": "id", "type": "int", "comment": "数量"}])
    partition = json.loads(skep("show", "shop.orders", "--partition", "p=a%2Fb", "--json"))
    checks.equal("values", partition["values"], ["a/b"])
    checks.equal("a missing database", skep("show", "none"), "skep: none database not found\n")

    def locked(*name):
        return sorted(lock["id"] for lock in json.loads(skep("locks", "--json", *name)))

    plain, owned = leave_locks(checks.uri)
    checks.equal("locks", locked(), [plain, owned])
    checks.equal("a table's locks", locked("shop.orders"), [plain])
    skep("locks", "--release", str(plain))
    checks.equal("after a release", locked(), [owned])
    skep("locks", "--release", str(owned), "--abort-transaction")
    checks.equal("after an abort", locked(), [])
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
