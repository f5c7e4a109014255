"""Runs Hive's own client tests. Each class gets a fresh server, with the settings it asks for."""

import argparse
import collections
import contextlib
import fnmatch
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from peers import hive, servers
from peers.java import Runtime
from peers.maven import Jars
from peers.processes import enter_private_network

SOURCES = Path(__file__).with_name("hive_tests")
JARS = Jars("tests")
PACKAGE = "org.apache.hadoop.hive.metastore.client"
ERRORS_ONLY = "org.apache.logging.log4j.simple.SimpleLoggerContextFactory"
# Skep refuses to start with this, so neither server is given it.
WITHHELD = {"metastore.authorization.storage.checks=true"}


def fetch():
    hive.JARS.fetch()
    JARS.fetch()


def test_classes():
    with zipfile.ZipFile(next(JARS.directory.glob("*-tests.jar"))) as jar:
        return sorted(re.findall(PACKAGE + r"/(Test\w+)\.class", " ".join(jar.namelist())))


def is_excepted(test):
    lines = (SOURCES / "exceptions.txt").read_text().splitlines()
    return any(fnmatch.fnmatchcase(test, line) for line in lines if not line.startswith("#"))


def outcomes(classes, work, start):
    """Yields (outcome, test, reason). Runner.java describes the conversation."""
    runtime = Runtime([hive.class_path("4.0.1"), JARS])
    command = runtime.compile(work / "classes", *SOURCES.glob("*.java"))
    command += [f"-D{key}={work}" for key in ("java.io.tmpdir", "test.tmp.dir")]
    command += [
        "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory"
    ]
    command += ["-enableassertions", f"{PACKAGE}.Runner", *classes]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        (work / "tests.log").open("w") as log,
        subprocess.Popen(command, cwd=work, stderr=log, **pipes) as runner,
        contextlib.ExitStack() as running,
    ):
        running.callback(runner.kill)
        current = running.enter_context(contextlib.ExitStack())
        started = 0
        for line in runner.stdout:
            kind, *fields = line.rstrip("\n").split("\t")
            if kind != "start":
                yield kind, *fields
                continue
            current.close()
            started += 1
            directory = work / f"server-{started}"
            server = current.enter_context(start(directory, *sorted(set(fields) - WITHHELD)))
            print(*client_settings(server, directory), sep="\t", file=runner.stdin, flush=True)
        if runner.wait() != 0:
            yield "failed", "Runner", (work / "tests.log").read_text()[-2000:]


def client_settings(server, directory):
    return [
        f"metastore.thrift.uris={server.uri}",
        f"metastore.warehouse.dir=file:{directory}/warehouse",
        # Or a server that has died or hangs would cost every later test its full wait.
        "metastore.connect.retries=1",
        "metastore.client.connect.retry.delay=0s",
        "metastore.client.socket.timeout=60s",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    servers.add_options(parser)
    parser.add_argument("classes", nargs="*", metavar="CLASS", help="any part of its name")
    parser.add_argument("--verbose", action="store_true", help="print the expected failures too")
    arguments = parser.parse_args()
    fetch()
    servers.fetch(arguments.server)
    enter_private_network()  # There the user is root, whom no directory's permissions stop.
    classes = [c for c in test_classes() if any(part in c for part in arguments.classes or [""])]
    if not classes:
        parser.error("no such class among " + ", ".join(test_classes()))
    tally = collections.Counter()
    with servers.chosen_server(arguments) as (work, start):
        for outcome, test, reason in outcomes(classes, work, start):
            if outcome == "failed" and is_excepted(test):
                outcome = "excepted"
            elif outcome == "passed" and is_excepted(test) and arguments.server == "skep":
                outcome, reason = "failed", "it passes, so take it out of exceptions.txt"
            tally[outcome] += 1
            if outcome == "failed" or (arguments.verbose and outcome != "passed"):
                print(f"{'FAIL' if outcome == 'failed' else outcome} {test}: {reason}", flush=True)
    print(f"{tally['excepted']} expected failures, {tally['skipped']} skipped by Hive itself")
    print(f"{tally['passed']} passed, {tally['failed']} failed")
    return 0 if tally["passed"] and not tally["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
