"""Runs the load client, and prints tables in Markdown."""

import collections
import contextlib
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from peers.processes import ROOT


@contextlib.contextmanager
def work_directory():
    """Not in /tmp, which may be memory: every commit must reach a disk."""
    with tempfile.TemporaryDirectory(prefix="bench", dir=ROOT / "build") as name:
        yield Path(name)


def measure(arguments, servers):
    """The median of each figure that the load client prints, by figure and server."""
    command = [ROOT / "build/bin/skep-load", *map(str, arguments)]
    command += [f"{name}={server.port}" for name, server in servers.items()]
    figures = collections.defaultdict(lambda: collections.defaultdict(list))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
        for line in load.stdout:
            figure, server, value = line.split("\t")
            if figure not in figures:
                print(f"timing {figure}", file=sys.stderr)
            figures[figure][server].append(float(value))
    if load.returncode != 0:
        logs = [f"== {name}\n{server.log.read_text()[-3000:]}" for name, server in servers.items()]
        raise SystemExit("\n".join([*logs, "the load client failed"]))
    return {
        figure: {server: statistics.median(values) for server, values in by_server.items()}
        for figure, by_server in figures.items()
    }


def number(value):
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"


def against(ratio, target):
    """Shares are below one, multiples above."""
    text = f"{ratio:.0%} ({target:.0%})" if target < 1 else f"{number(ratio)}× ({target}×)"
    return judged(text, ratio >= target)


def at_most(value, limit, unit="×"):
    return judged(f"{number(value)}{unit} (at most {limit:,}{unit})", value <= limit)


def judged(text, is_met):
    return text if is_met else f"**{text}, missed**"


def print_table(header, rows):
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
