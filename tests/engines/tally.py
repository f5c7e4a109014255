"""Runs programs that end with `N passed, M failed`, and adds up what they report."""

import re
import subprocess

TALLY = re.compile(r"^(\d+) passed, (\d+) failed$", re.MULTILINE)


def run(title, command, **options):
    """Returns how many checks passed and failed."""
    print(f"== {title}", flush=True)
    result = subprocess.run(command, capture_output=True, text=True, **options)
    tallies = TALLY.findall(result.stdout)
    passed, failed = map(int, tallies[-1]) if tallies else (0, 0)
    if result.returncode != 0 or passed == 0:
        failed = max(failed, 1)
    if failed:
        print(TALLY.sub("", result.stdout).rstrip())
    if not tallies:
        print(result.stderr[-6000:])
    print(f"   {passed} as expected, {failed} not", flush=True)
    return passed, failed


def finish(tallies):
    """Returns the exit status."""
    passed, failed = sum(t[0] for t in tallies), sum(t[1] for t in tallies)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
