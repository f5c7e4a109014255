"""A MongoDB server on loopback that asks for a password."""

import contextlib
import socket
from dataclasses import dataclass
from urllib.parse import quote

import pymongo

from peers.processes import ROOT, free_port, serving

PROGRAM = ROOT / ".env/mongodb/bin/mongod"
DATABASE, USER, PASSWORD = "db", "name", "royal@jelly/9"
ESCAPED_PASSWORD = quote(PASSWORD, safe="")


@dataclass
class Mongo:
    port: int
    pid: int
    database: pymongo.database.Database

    def uri(self, collection, password=ESCAPED_PASSWORD):
        return f"mongodb://{USER}:{password}@127.0.0.1:{self.port}/{DATABASE}.{collection}"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def mongodb_server(directory):
    if not PROGRAM.exists():
        raise SystemExit(f"{PROGRAM} is missing; ./dev engines --all installs it")
    port = free_port()
    command = [PROGRAM, "--dbpath=.", "--bind_ip=127.0.0.1", f"--port={port}", "--nounixsocket"]
    command += ["--auth", "--wiredTigerCacheSizeGB=0.25"]
    with serving(command, port, directory, is_listening) as server:
        # Until there is a user, a local client may make one.
        with pymongo.MongoClient("127.0.0.1", port) as first:
            first.admin.command("createUser", "root", pwd=PASSWORD, roles=["root"])
        with pymongo.MongoClient("127.0.0.1", port, username="root", password=PASSWORD) as client:
            client[DATABASE].command("createUser", USER, pwd=PASSWORD, roles=["readWrite"])
            yield Mongo(port, server.pid, client[DATABASE])
