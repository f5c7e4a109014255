"""HBase's mini cluster with its Thrift gateways, and HBase's own client."""

import contextlib
import os
import socket
from dataclasses import astuple, dataclass, field
from pathlib import Path

from peers.hdfs import accepts
from peers.java import Runtime
from peers.maven import Jars
from peers.processes import PRIVATE, free_port, serving

JARS = Jars("hbase")
OPENED = ("java.lang", "java.lang.reflect", "java.nio", "jdk.internal.misc", "sun.nio.ch")


@dataclass
class Cluster:
    """Its fields are ports. Keys and values are bytes, and a column is b"family:qualifier"."""

    control: int = field(default_factory=free_port)
    gateway: int = field(default_factory=free_port)
    framed_compact_gateway: int = field(default_factory=free_port)
    thrift2_gateway: int = field(default_factory=free_port)

    def ask(self, *words):
        with socket.create_connection(("127.0.0.1", self.control)) as connection:
            connection.sendall(" ".join(map(str, words)).encode() + b"\n")
            lines = connection.makefile().read().splitlines()
        if lines[-1:] != ["done"]:
            raise SystemExit(f"HBase refuses {words[:2]}:\n" + "\n".join(lines[:20]))
        return lines[:-1]

    def create_namespace(self, name):
        self.ask("namespace", name)

    def create(self, table, families, cuts=()):
        """A region starts at each of `cuts`."""
        self.ask("create", table, ",".join(families), *(cut.hex() for cut in cuts))

    def exists(self, table):
        return self.ask("exists", table) == ["true"]

    def put(self, table, rows, time=1):
        """`rows` are {key: {column: value}}."""
        cells = [
            ",".join([*(part.hex() for part in (key, *column.split(b":", 1), value)), str(time)])
            for key, row in rows.items()
            for column, value in row.items()
        ]
        self.ask("put", table, *cells)

    def fill_with_users(self, table, count):
        self.ask("fill", table, count)

    def rows(self, table, times=False):
        """As `put` takes them, or with each cell's time in place of its value."""
        found = {}
        for line in self.ask("cells", table):
            *parts, time = line.split(",")
            key, family, qualifier, value = map(bytes.fromhex, parts)
            found.setdefault(key, {})[family + b":" + qualifier] = int(time) if times else value
        return found

    def rows_read(self, table):
        """By anyone, since the table was made."""
        return int(self.ask("reads", table)[0])

    def open_scanners(self):
        return int(self.ask("scanners", "all")[0])


@contextlib.contextmanager
def hbase_cluster(directory):
    if PRIVATE not in os.environ:
        raise RuntimeError("HBase may run only in a private network")
    cluster = Cluster()
    source = Path(__file__).with_name("MiniHBase.java")
    command = Runtime([JARS]).compile(directory / "classes", source)
    command += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
    command += ["-Xmx1500m", "MiniHBase", *map(str, astuple(cluster))]
    with serving(
        command, cluster.control, directory, lambda _: all(map(accepts, astuple(cluster)))
    ):
        yield cluster
