"""Packs what HiveExpressions.java prints into expressions.txt, whose header has the steps."""

import re
import sys
from pathlib import Path

HEADER = """\
# Expressions as Hive serialises them. To record them again, run tests/engines/HiveExpressions.java
# with --print under each version of Hive, and pipe all of that to tests/unit/record_expressions.py.
# "=text" defines the next <n>, from 0. Then each line has "version state: case -> rows", a tab, and
# the bytes in hex. Repeated bytes are left out, as are cases that are not "new" and add no class.
"""
# Names of classes and functions, up to the last byte, in which Kryo may set the top bit.
NAME = re.compile(rb"(?:java\.|org\.apache\.)[\w.$]+|EQUAL OR \w+ THA|\w+ THA")


def main():
    names, lines, seen = {}, {}, set()
    for line in sys.stdin:
        case, digits = line.rstrip("\n").split("\t")
        data, packed, done = bytes.fromhex(digits), "", 0
        origin = case.split(":")[0]
        uses = {(origin, name) for name in NAME.findall(data)}
        if not origin.endswith(" new") and uses <= seen:
            continue
        seen |= uses
        for name in NAME.finditer(data):
            packed += f"{data[done : name.start()].hex()}<{names.setdefault(name[0], len(names))}>"
            done = name.end()
        lines.setdefault(packed + data[done:].hex(), case)
    text = HEADER + "".join(f"={name.decode()}\n" for name in names)
    text += "".join(f"{case}\t{packed}\n" for packed, case in lines.items())
    Path(__file__).with_name("expressions.txt").write_text(text)


if __name__ == "__main__":
    main()
