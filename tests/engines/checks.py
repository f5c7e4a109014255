"""A tally for scripts that check a few things each."""

import argparse
import time


class Checks:
    def __init__(self, description=None):
        """Given the script's description, it reads a server's address from the command line."""
        if description:
            parser = argparse.ArgumentParser(description=description)
            parser.add_argument("--uri", required=True, help="thrift://127.0.0.1:PORT")
            self.uri = parser.parse_args().uri
        self.passed = self.failed = 0

    def equal(self, what, actual, expected):
        if actual == expected:
            self.passed += 1
        else:
            self.failed += 1
            print(f"FAIL {what}\n  expected: {expected!r}\n  actual: {actual!r}")

    def finish(self):
        """Returns the exit status."""
        print(f"{self.passed} passed, {self.failed} failed")
        return 1 if self.failed else 0


def eventually(condition):
    """Whether it comes to hold within three minutes."""
    deadline = time.monotonic() + 180
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return holds
