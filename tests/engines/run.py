"""Runs real engines and clients against a fresh Skep. One that is missing fails the run."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import hive
from peers.processes import enter_private_network
from peers.skep import skep_server

HERE = Path(__file__).parent
TALLY = re.compile(r"^(\d+) passed, (\d+) failed$", re.MULTILINE)


def run(title, command):
    """Returns how many checks passed and failed, by the command's last line."""
    print(f"== {title}", flush=True)
    result = subprocess.run(command, capture_output=True, text=True)
    tally = TALLY.search(result.stdout)
    passed, failed = map(int, tally.groups()) if tally else (0, 0)
    if result.returncode != 0 or passed == 0:
        print(result.stdout, result.stderr[-6000:], sep="\n")
        failed = max(failed, 1)
    print(f"   {passed} as expected, {failed} not", flush=True)
    return passed, failed


def script(name, uri, *arguments):
    return [sys.executable, HERE / name, "--uri", uri, *arguments]


def hive_client_round(uri):
    return ["java", "-cp", f"{hive.SPARK_JARS}/*", HERE / "HiveClientRound.java", uri]


def engines(work):
    trino_home = Path(sys.prefix, "opt/trino-server")
    with skep_server(work / "skep", "hive.users.in.admin.role=alice") as skep:
        yield run("Spark", script("run_spark.py", skep.uri, *sorted(HERE.glob("spark/*.sql"))))
        scenarios = sorted(HERE.glob("trino/*.sql"))
        yield run("Trino", script("run_trino.py", skep.uri, "--trino-home", trino_home, *scenarios))
        yield run("PyIceberg", script("run_pyiceberg.py", skep.uri))
        yield run("Hive's 2.3.10 client", hive_client_round(skep.uri))


def real_metastores(work):
    with hive.postgres_server(work / "postgres") as postgres:
        for version in hive.VERSIONS:
            with hive.hive_server(version, postgres, work / version) as server:
                if version == "2.3.10":  # This shows that the round expects what Hive does.
                    yield run(f"Hive's client on Hive {version}", hive_client_round(server.uri))
                yield run(
                    f"skep ls and show on Hive {version}", script("run_commands.py", server.uri)
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="add the real Hive Metastore")
    arguments = parser.parse_args()
    if arguments.all:
        hive.fetch()
        enter_private_network()
        os.environ.update(LOGNAME="root", USER="root")  # As Java finds it there.
    with tempfile.TemporaryDirectory(prefix="engines") as work:
        tallies = list(engines(Path(work)))
        if arguments.all:
            tallies += real_metastores(Path(work))
    passed, failed = map(sum, zip(*tallies, strict=True))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
