"""Runs programs that end with `N passed, M failed`, and adds up what they report."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time

TALLY = re.compile(r"^(\d+) passed, (\d+) failed$", re.MULTILINE)
LIMIT_SECONDS = 900


def run_within_limit(command, **options):
    """Ends the command and all that it started, so that a peer that hangs fails its step alone."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen(command, stdout=out, stderr=err, process_group=0, **options)
        overrun = ""
        try:
            process.wait(LIMIT_SECONDS)
        except subprocess.TimeoutExpired:
            overrun = f"\nStopped after {LIMIT_SECONDS} seconds."
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(
            command, process.wait(), out.read() + overrun, err.read()
        )


def run(title, command, **options):
    """Returns how many checks passed and failed."""
    print(f"== {title}", flush=True)
    started = time.monotonic()
    result = run_within_limit(command, stdin=subprocess.DEVNULL, **options)
    tallies = TALLY.findall(result.stdout)
    passed, failed = map(int, tallies[-1]) if tallies else (0, 0)
    if result.returncode != 0 or passed == 0:
        failed = max(failed, 1)
    if failed:
        print(TALLY.sub("", result.stdout).rstrip())
    if not tallies:
        print(result.stderr[-6000:])
    print(f"   {passed} as expected, {failed} not ({time.monotonic() - started:.0f} s)", flush=True)
    return passed, failed


def finish(tallies):
    """Returns the exit status."""
    passed, failed = sum(t[0] for t in tallies), sum(t[1] for t in tallies)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
