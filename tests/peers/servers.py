"""Lets a script start either Skep or a real Hive Metastore, in the same way."""

import contextlib
import functools
import tempfile
from pathlib import Path

from peers import clients, hive
from peers.processes import enter_private_network
from peers.skep import skep_server

# Without ORC's classes the real server refuses to make a full ACID table.
MORE_JARS = {"4.0.1": [clients.compiler("4.0.1")], "2.3.10": []}


def fetch(server):
    """Call before leaving the real network."""
    for jars in [] if server == "skep" else [hive.JARS, *MORE_JARS[server]]:
        jars.fetch()


def add_options(parser):
    parser.add_argument(
        "--server",
        choices=["skep", *hive.VERSIONS],
        default="skep",
        help="$SKEP_PROGRAM or else build/bin/skep (the default), or that version of Hive",
    )
    parser.add_argument("--keep", action="store_true", help="leave the logs and stores behind")


@contextlib.contextmanager
def chosen_server(arguments):
    """Yields a scratch directory and start(directory, *settings). Fetch other jars first."""
    if arguments.server != "skep":
        fetch(arguments.server)
        enter_private_network()
    with tempfile.TemporaryDirectory(prefix="engines", delete=not arguments.keep) as name:
        work = Path(name).resolve()
        if arguments.keep:
            print(f"the logs are under {work}", flush=True)
        if arguments.server == "skep":
            yield work, skep_server
            return
        with hive.postgres_server(work / "postgres") as postgres:
            start = functools.partial(hive.hive_server, arguments.server, postgres)
            yield work, functools.partial(start, more_jars=MORE_JARS[arguments.server])
