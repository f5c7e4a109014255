"""Runs Hive's own query tests through `skep sql`, and compares the rows of each SELECT with Hive's.

It needs a checkout of Hive 3.1, which is not part of Skep; see docs/development.md.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NAMES = ROOT / "tests/engines/hive_queries/names.txt"
MASK = "#### A masked pattern was here ####"
TOKEN = re.compile(r"""--[^\n]*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|\\;|.""", re.DOTALL)
BLOCK = re.compile(
    r"^POSTHOOK: query: (.*?)^POSTHOOK: type: [^\n]*\n(.*?)(?=^PREHOOK: query: |\Z)",
    re.MULTILINE | re.DOTALL,
)
# Hive's test driver hides the lines that hold one of these.
MASKED = re.compile(r"file:|/tmp/|/warehouse/|[Ll]ocation|[Oo]wner|CreateTime|Permission denied")
NOISE = re.compile(
    r"(PRE|POST)HOOK: |RUN: Stage-|Warning: (Shuffle|Map) Join|WARNING: |unix_timestamp.void"
)
WRITTEN_TABLE = re.compile(r"(?is)(?:create|load|insert).*?\b(?:table|into)\s+(?:table )?`?(\w+)")
STEP = "step.of.test"


def statements(script):
    found, current = [], ""
    for token in TOKEN.findall(script + "\n;"):
        if token == ";":
            found.append(current.strip())
            current = ""
        elif not token.startswith("--"):
            current += token
    return [statement for statement in found if statement]


def squeezed(statement):
    """Some recordings are older than the numbers after their tables' names."""
    return re.sub(r"[\s\\;]|_n\d+", "", "".join(statements(statement)))


def is_select(statement):
    words = re.sub(r"'[^']*'|\"[^\"]*\"", "", statement.lower())
    return bool(re.match(r"[(\s]*(select|from|with)\b", words)) and not re.search(
        r"\binsert\s+(into|overwrite)\b", words
    )


def recorded_rows(recording, script):
    """For each statement of the script, the lines that Hive printed, if they can be found."""
    blocks = [(squeezed(text), text, output) for text, output in BLOCK.findall(recording)]
    rows, start = [], 0
    for statement in script:
        wanted, lines = squeezed(statement), None
        for position in range(start, len(blocks)):
            if blocks[position][0] == wanted:
                start = position + 1
                lines = blocks[position][2].split("\n")[:-1]
                lines = [line for line in lines if line != MASK and not NOISE.match(line)]
                break
        # What SET prints has no heading, so it follows the rows of the statement before.
        if (asked := re.fullmatch(r"(?i)set\s+([\w.]+)", statement)) and any(rows):
            latest = next(found for found in reversed(rows) if found)
            starts = [n for n, line in enumerate(latest) if line.startswith(asked[1] + "=")]
            del latest[min(starts, default=len(latest)) :]
        rows.append(lines)
    return rows


def preparation(hive, test):
    """The statements that make those of Hive's standard tables which the test names."""
    words = set(re.findall(r"\w+", test.lower()))
    words -= set(re.findall(r"create table (dest\d)\b", test.lower()))
    if "alltypesparquet" in words:
        words.add("alltypesorc")
    if "src_cbo" in words:
        words.add("src")
    text = (hive / "data/scripts/q_test_init.sql").read_text()
    text += "".join(path.read_text() for path in hive.glob("data/files/datasets/*/load.hive.sql"))
    text = text.replace("${hiveconf:test.data.dir}", str(hive / "data/files"))
    if words & {"srcbucket", "srcbucket2"}:
        words |= {"srcbucket", "srcbucket2", "srcbucket_tmp"}
    chosen = []
    for statement in statements(text):
        table = WRITTEN_TABLE.match(statement)
        if (table and table[1].lower() in words) or statement == "DROP TABLE srcbucket_tmp":
            # Skep does not write buckets, and no chosen test depends on them.
            chosen.append(re.sub(r"(?i)CLUSTERED BY .*? BUCKETS", "", statement))
    return chosen


def run_script(program, hive, script):
    """What each statement printed."""
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        (work / "data").symlink_to(hive / "data")
        (work / "itests/qtest").mkdir(parents=True)
        (work / "tmp").mkdir()
        text = "".join(f"{line}\n;\nSET {STEP}=done; SET {STEP};\n" for line in script)
        (work / "test.sql").write_text(text.replace("${system:test.tmp.dir}", str(work / "tmp")))
        command = [program, "-S", "--store", f"sqlite:{work}/catalog.db", "--warehouse", work / "w"]
        # Hive's own tests run with this in their site file.
        command += ["--hiveconf", "hive.fetch.task.conversion=minimal"]
        command += ["--hiveconf", "hive.cli.errors.ignore=true", "-f", work / "test.sql"]
        try:
            output = subprocess.run(
                command,
                cwd=work / "itests/qtest",
                env={**os.environ, "TZ": "America/Los_Angeles", "HOME": directory},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=120,
                check=False,
            ).stdout
        except subprocess.TimeoutExpired as expiry:
            output = expiry.stdout or b""
    parts = output.decode(errors="replace").split(f"{STEP}=done\n")
    parts[-1] = "FAILED: the program ended: " + parts[-1] + "\n"
    return [
        re.split(r"\r\n?|\n", part.removesuffix("\n")) if part else []
        for part in parts[: len(script)]
    ]


def difference(expected, actual):
    missing = list((Counter(expected) - Counter(actual)).elements())
    extra = list((Counter(actual) - Counter(expected)).elements())
    counts = f"{len(expected)} rows in Hive, {len(actual)} here"
    return f"{counts}\n  Hive: {missing[:3]}\n  Skep: {extra[:3]}"


def recording_of(results, name):
    """Some tests are recorded for one engine only."""
    path = results / ("spark" if name.endswith("_spark") else "") / f"{name}.q.out"
    if not path.exists():
        path = results / "llap" / path.name
    return path.read_text(errors="replace")


def run_test(program, hive, name):
    """Returns the outcome and what to say of it."""
    folder = hive / "ql/src/test"
    test = (folder / f"queries/clientpositive/{name}.q").read_text(errors="replace")
    recording = recording_of(folder / "results/clientpositive", name)
    first = preparation(hive, test)
    if name == "init_file":  # Hive's driver runs this one with -i.
        first += statements((hive / "data/scripts/test_init_file.sql").read_text())
    script = statements(test)
    outputs = run_script(program, hive, first + script)
    expectations = [None] * len(first) + recorded_rows(recording, script)
    outcome, note = "passed", ""
    for statement, expected, actual in zip(first + script, expectations, outputs, strict=False):
        shown = " ".join(statement.split())[:300]
        error = next((line for line in actual if line.startswith("FAILED")), None)
        is_aside = re.match(r"(?i)explain|desc(ribe)?\s+function", statement)
        if error and (not is_aside or "program ended" in error):
            return "refused", f"{shown}\n  {error[:300]}"
        if not is_select(statement):
            continue
        if expected is None:
            return "unmatched", shown
        if "SORT_AND_HASH_QUERY_RESULTS" in test:
            expected = expected[:-1]
        actual = [line for line in actual if not MASKED.search(line)]
        if sorted(expected) != sorted(actual):
            return "different", f"{shown}\n  {difference(expected, actual)}"
        is_ordered = "-- SORT_" not in test and re.search(r"(?i)order\s+by[^()]*$", statement)
        if is_ordered and expected != actual:
            outcome, note = "reordered", shown
    return outcome, note


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hive", type=Path, help="the checkout")
    parser.add_argument("names", nargs="*", help="by default, those of hive_queries/names.txt")
    arguments = parser.parse_args()
    names = (
        arguments.names or (Path(__file__).parent / "hive_queries/names.txt").read_text().split()
    )
    program, hive = ROOT / "build/bin/skep-sql", arguments.hive.resolve()
    counts = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda name: run_test(program, hive, name), names)
        for name, (outcome, note) in zip(names, results, strict=True):
            counts[outcome] += 1
            if note:
                print(f"{outcome.upper()} {name}: {note}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    return 1 if counts["different"] or counts["passed"] < 0.85 * len(names) else 0


if __name__ == "__main__":
    sys.exit(main())
