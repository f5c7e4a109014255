"""Runs programs on Hive's Java clients, from 1.2 to 4.1. Each part gets a fresh server."""

import argparse
import sys
from pathlib import Path

import tally
from peers import clients, hive, servers
from peers.clients import client, compiler
from peers.java import write_site_file

HERE = Path(__file__).parent
JSON_ENCODER = "org.apache.hadoop.hive.metastore.messaging.json.JSONMessageEncoder"
EVENT_FORMATS = {
    "gzip(json-2.0)": [],
    "json-0.2": [f"hive.metastore.event.message.factory={JSON_ENCODER}"],
}


def run(work, version, runtime, name, *arguments):
    """Runs clients/NAME.java. A site file in work/VERSION applies to it."""
    sources = [HERE / f"clients/{source}.java" for source in ("Checks", "Clients", name)]
    command = [*runtime.compile(work / version, *sources), name, *arguments]
    return tally.run(f"{name} on Hive's {version} client", command, cwd=work)


def rounds(work, start, runtimes):
    with start(work / "server") as server:
        for version, runtime in runtimes.items():
            yield run(work, version, runtime, "HiveClientRound", server.uri, version)
        for version, runtime in runtimes.items():
            write_site_file(work / version, [f"hive.metastore.uris={server.uri}"])
            yield run(work, version, runtime, "ReadMetadata", server.uri, *runtimes)


def transports(work, start, runtimes):
    with start(work / "server") as server:
        for version, runtime in runtimes.items():
            yield run(work, version, runtime, "Transports", server.uri)


def capabilities(work, start, runtimes):
    programs = {"4.1.0": "AccessTypes", "2.3.4": "InsertOnlyRefusal"}
    with start(work / "server") as server:
        for version, runtime in runtimes.items():
            yield run(work, version, runtime, programs[version], server.uri)


def events(work, start, runtimes):
    for version, runtime in runtimes.items():
        for number, (name, settings) in enumerate(EVENT_FORMATS.items()):
            directory = work / f"server-{number}"
            with start(directory, *settings) as server:
                yield run(work, version, runtime, "Events", server.uri, name, directory)


def expressions(work, start, runtimes):
    for version, runtime in runtimes.items():
        java = runtime.compile(work / version, HERE / "HiveExpressions.java")
        with start(work / f"server-{version}") as server:
            command = [*java, "HiveExpressions", server.uri]
            yield tally.run(f"Expressions of Hive {version}", command, cwd=work)


EACH_GENERATION = {v: client(v) for v in ("1.2.2", "2.3.4", "2.3.10", "3.1.3", "4.1.0")}
PARTS = {
    "rounds": (rounds, EACH_GENERATION),
    "transports": (transports, EACH_GENERATION),
    "capabilities": (capabilities, {v: client(v) for v in ("4.1.0", "2.3.4")}),
    "events": (events, {"4.0.1": client("4.0.1", hive.JARS, f"{hive.HIVE_4}/lib/*")}),
    "expressions": (
        expressions,
        {v: client(v, compiler(v)) for v in ("1.2.2", "2.3.4", "3.1.3", "4.0.1", "4.1.0")},
    ),
}


def runtimes_of(part, versions):
    return {version: runtime for version, runtime in PARTS[part][1].items() if version in versions}


def fetch(parts, versions=clients.VERSIONS):
    for part in parts:
        for runtime in runtimes_of(part, versions).values():
            runtime.fetch()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    servers.add_options(parser)
    parser.add_argument("parts", nargs="*", choices=list(PARTS), help="default: each")
    parser.add_argument("--client", action="append", choices=clients.VERSIONS, help="default: each")
    arguments = parser.parse_args()
    parts, versions = arguments.parts or list(PARTS), arguments.client or clients.VERSIONS
    fetch(parts, versions)
    tallies = []
    with servers.chosen_server(arguments) as (work, start):
        for part in parts:
            tallies += PARTS[part][0](work / part, start, runtimes_of(part, versions))
    return tally.finish(tallies)


if __name__ == "__main__":
    sys.exit(main())
