"""Runs real engines and clients against a fresh Skep. One that is missing fails the run."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import run_expressions
import run_hbase
import run_hive_clients
import run_hive_tests
import run_hiveserver2
import run_hiveserver2_logins
import run_security
from peers import hive
from peers.processes import PRIVATE, enter_private_network
from peers.skep import postgresql_store, skep_server
from tally import finish, run

HERE = Path(__file__).parent
SPARKS_ROUND = ["rounds", "--client", "2.3.10"]
# These start their own Skep and peers.
ON_THEIR_OWN = [
    ("Import and export", "run_migration.py"),
    ("HiveServer2", "run_hiveserver2.py", "--all"),
    ("HiveServer2's logins", "run_hiveserver2_logins.py"),
    ("A Spark cluster", "run_cluster.py"),
    ("File formats", "run_formats.py"),
    ("HBase tables", "run_hbase.py"),
    ("MongoDB tables", "run_mongo.py"),
    ("TLS and logins", "run_security.py"),
    ("The archive", "run_archive.py"),
    ("The web page", "run_page.py"),
]


def alone(name, *arguments):
    return [sys.executable, HERE / name, *arguments]


def script(name, uri, *arguments):
    return alone(name, "--uri", uri, *arguments)


def hive_clients(*arguments):
    return alone("run_hive_clients.py", *arguments)


def spark(server):
    return script("run_spark.py", server.uri, *sorted(HERE.glob("spark/*.sql")))


def engines(work):
    trino_home = Path(sys.prefix, "opt/trino-server")
    with skep_server(work / "skep", "hive.users.in.admin.role=alice") as skep:
        yield run("Spark", spark(skep))
        scenarios = sorted(HERE.glob("trino/*.sql"))
        yield run("Trino", script("run_trino.py", skep.uri, "--trino-home", trino_home, *scenarios))
        yield run("PyIceberg", script("run_pyiceberg.py", skep.uri))


def from_maven():
    yield run("Hive's own client tests", alone("run_hive_tests.py"))
    yield run("Random expressions", alone("run_expressions.py"))
    for part in run_hive_clients.PARTS:
        yield run(f"Hive's clients: {part}", hive_clients(part))
    # This shows that the round expects what Hive does.
    yield run("Hive's client on Hive", hive_clients(*SPARKS_ROUND, "--server", "2.3.10"))


def real_metastores(work):
    with hive.postgres_server(work / "postgres") as postgres:
        with skep_server(work / "on-postgres", store=postgresql_store(postgres)) as skep:
            yield run("Spark, with the store in PostgreSQL", spark(skep))
        for version in hive.VERSIONS:
            with hive.hive_server(version, postgres, work / version) as server:
                yield run(
                    f"skep's commands on Hive {version}", script("run_commands.py", server.uri)
                )
                yield run(
                    f"skep sql on Hive {version}",
                    script("run_sql.py", server.uri, "--hive", version),
                )
                yield run(f"The C++ client on Hive {version}", script("run_client.py", server.uri))


def client_library(work):
    with skep_server(work / "for-client") as skep:
        yield run("The C++ client", script("run_client.py", skep.uri))
        yield run("The client's packaging", script("run_packaging.py", skep.uri))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="add Hive's servers, clients and tests")
    parser.add_argument("--so-far", type=int, nargs=2, default=(0, 0), help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.all and PRIVATE not in os.environ:
        # It needs a namespace with several users, which cannot be made inside ours.
        storage = run("S3 and HDFS", alone("run_storage.py"))
        sys.argv += ["--so-far", *map(str, storage)]
    if arguments.all:
        run_expressions.fetch()
        run_hive_tests.fetch()
        run_hive_clients.fetch(run_hive_clients.PARTS)
        run_hiveserver2.fetch()
        run_security.fetch()
        run_hbase.JARS.fetch()
        run_hiveserver2_logins.fetch()
        enter_private_network()
        os.environ.update(LOGNAME="root", USER="root")  # As Java finds it there.
    with tempfile.TemporaryDirectory(prefix="engines") as work:
        tallies = [arguments.so_far, *engines(Path(work))]
        if arguments.all:
            tallies += [*from_maven(), *real_metastores(Path(work)), *client_library(Path(work))]
            tallies += [run(title, alone(*words)) for title, *words in ON_THEIR_OWN]
        else:
            tallies.append(run("Hive's 2.3.10 client", hive_clients(*SPARKS_ROUND)))
            tallies.append(run("HiveServer2", alone("run_hiveserver2.py")))
    return finish(tallies)


if __name__ == "__main__":
    sys.exit(main())
