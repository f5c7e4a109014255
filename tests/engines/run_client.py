"""Runs the C++ client's example, and those of its tests that hold for any server."""

import os
import subprocess
import sys
from xml.etree import ElementTree

from checks import Checks
from peers.processes import ROOT

PROGRAMS = ROOT / "build/bin"
EXAMPLE_OUTPUT = [
    "column orders.id bigint",
    "column orders.item string",
    "partition 2024-01-02",
    "partition 2024-01-03",
    "version 2",
    "distinct id 42",
]


def check_example(checks, what, program, environment=None):
    result = subprocess.run([program, checks.uri], capture_output=True, text=True, env=environment)
    lines = [line for line in result.stdout.splitlines() if not line.startswith("event ")]
    checks.equal(what, (result.returncode, result.stderr, lines), (0, "", EXAMPLE_OUTPUT))


def check_library(checks):
    result = subprocess.run(
        [PROGRAMS / "client-tests", "[any-server]", "--reporter", "junit"],
        capture_output=True,
        text=True,
        env={**os.environ, "SKEP_TEST_URI": checks.uri},
    )
    checks.equal("the tests' exit status", result.returncode, 0)
    for case in ElementTree.fromstring(result.stdout).iter("testcase"):
        problems = [found.text for found in case if found.tag in ("failure", "error")]
        checks.equal(case.get("name"), problems, [])


def main():
    checks = Checks(__doc__)
    check_example(checks, "the example", PROGRAMS / "skep-example")
    check_library(checks)
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
