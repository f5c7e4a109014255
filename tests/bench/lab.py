"""The servers of a run, and what the system says about them."""

import contextlib
import functools
import itertools
import os
import re
from pathlib import Path

from report import work_directory

from peers import hive
from peers.processes import enter_private_network
from peers.skep import postgresql_store, skep_server

STORES = ["sqlite", "postgresql"]


class Lab:
    """Starts servers in a directory that is removed afterwards."""

    def __init__(self, stack, hive_version):
        self.stack = stack
        self.hive_version = hive_version
        self.work = stack.enter_context(work_directory())
        self.numbers = itertools.count()

    def new_name(self):
        return f"server{next(self.numbers)}"

    @functools.cached_property
    def postgres(self):
        return self.stack.enter_context(hive.postgres_server(self.work / "postgres"))

    def new_store(self, kind):
        if kind == "postgresql":
            return postgresql_store(self.postgres, self.new_name())
        return f"sqlite:{self.work / self.new_name()}/catalog.db"

    def skep(self, store, *settings):
        return skep_server(self.work / self.new_name(), *settings, store=store)

    def hive(self, *site):
        directory = self.work / self.new_name()
        site = ["hive.metastore.event.db.notification.api.auth=false", *site]
        return hive.hive_server(self.hive_version, self.postgres, directory, *site)

    def store_megabytes(self, store):
        """Without the write-ahead log, which has a limit of its own."""
        if store.startswith("sqlite:"):
            return Path(store.removeprefix("sqlite:")).stat().st_size / 2**20
        name = re.search(r"/(\w+)\?", store)[1]
        query = "SELECT pg_database_size(current_database())"
        return int(hive.psql(self.postgres.port, name, "-Atc", query).stdout) / 2**20


def choose_hive(arguments):
    """The version to compare with, or None. With one, the script starts again, so call it first."""
    if arguments.no_hive:
        return None
    hive.JARS.fetch()
    enter_private_network()
    return (arguments.hive or hive.VERSIONS)[-1]


@contextlib.contextmanager
def open_lab(hive_version=None):
    with contextlib.ExitStack() as stack:
        yield Lab(stack, hive_version)


def peak_megabytes(server):
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def descriptors(server):
    return len(os.listdir(f"/proc/{server.pid}/fd"))


def processor_seconds(server):
    """Its own, and those of the processes that it has started and seen end."""
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    user, system, *children = (int(field) / os.sysconf("SC_CLK_TCK") for field in fields[11:15])
    return user + system, sum(children)
