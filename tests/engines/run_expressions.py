"""Compares the types and values of random expressions with those from Hive's own evaluator."""

import argparse
import base64
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from checks import Checks
from peers.clients import client, compiler
from peers.skep import PROGRAM
from random_expressions import ROWS, Generator

HIVE = client("3.1.3", compiler("3.1.3"))
MARK = "<next>"

# Expressions that are left out: a pattern, and why.
LEFT_OUT = {
    r"<=>.*(numeral|moment|')|(numeral|moment|').*<=>": "Hive's optimizer changes these.",
    r"(cast|map|array|struct|printf|mask\w*)\(.*(concat|upper|lower|mask\w*)\(.*char": (
        "Hive pads a char that a function made only once it is stored."
    ),
    r"elt\(.*(decode|encode|pad|format_number)\(": "Skep fails if any of the choices does.",
}
# Errors that are meant. Hive may not reach a division that follows a NULL argument.
REFUSED = re.compile(
    "cannot compare (date with boolean|boolean with date)|cannot cast date to decimal"
    "|murmur_hash of type|CDATA under|DIV by zero"
)
# Unless it vectorizes them, Hive's older functions lose a decimal this large.
HUGE = re.compile(r"-?\d{19}")


def fetch():
    HIVE.fetch()


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def ask_hive(work, table, texts):
    """For each expression that Hive takes: its type, and its value in each row that has one."""
    columns = write_lines(work / "columns", ("\t".join([n, t, *cells]) for n, t, cells in table))
    java = HIVE.compile(work / "classes", Path(__file__).with_name("HiveEvaluator.java"))
    files = [columns, write_lines(work / "expressions", texts), work / "answers"]
    command = [*java, "-Xmx512m", "-Dfile.encoding=UTF-8", "HiveEvaluator", *files]
    result = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise SystemExit(result.stderr[-4000:])
    answers = {}
    for text, line in zip(texts, files[-1].read_text().splitlines(), strict=True):
        type_name, *cells = line.split("\t")
        values = {
            row: base64.b64decode(cell).decode(errors="replace")
            for row, cell in enumerate(cells)
            if not cell.startswith("!")
        }
        if len(values) == ROWS or set(values.values()) - {"NULL"}:
            answers[text] = type_name, values
    return answers


def statements(table, answers):
    columns = ", ".join(f"{name} {type_name}" for name, type_name, _ in table)
    yield f"CREATE TABLE t (id int, {columns}) STORED AS PARQUET;"
    for row in range(ROWS):
        yield f"INSERT INTO t SELECT {row}, {', '.join(cells[row] for _, _, cells in table)};"
    yield "INSERT OVERWRITE TABLE t SELECT * FROM t ORDER BY id;"
    yield "SET hive.cli.errors.ignore=true;"
    yield "SET hive.cbo.enable=false;"  # The evaluator has no optimizer.
    for number, (text, (_, values)) in enumerate(answers.items()):
        yield f"SELECT '{MARK}';"
        yield f"CREATE VIEW v{number} AS SELECT named_struct('x', {text}) AS c FROM t;"
        yield f"DESCRIBE v{number};"
        yield f"SELECT '{MARK}', id, {text} FROM t WHERE id IN ({str(list(values))[1:-1]});"


def ask_skep(work, table, answers):
    """The same, with any error's message in place of the type."""
    command = [PROGRAM, "sql", "-S", "--store", f"sqlite:{work}/catalog.db"]
    command += ["--warehouse", work / "warehouse"]
    command += ["-f", write_lines(work / "script.sql", statements(table, answers))]
    output = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env={**os.environ, "TZ": "UTC"}
    ).stdout.decode(errors="replace")
    sections = output.split(f"{MARK}\n")[1:]
    if len(sections) != len(answers):
        raise SystemExit(f"Skep stopped after {len(sections)} expressions:\n{output[-2000:]}")
    for section in sections:
        description, *rows = section.split(f"{MARK}\t")
        described = re.fullmatch(r"c\s+struct<x:(\S+)>\s*", description)
        cells = (row.removesuffix("\n").split("\t", 1) for row in rows)
        type_name = described[1] if described else re.search("FAILED.*|$", description)[0]
        yield type_name, {int(i): value for i, value in cells}


def compare(checks, expression, table, hive, skep):
    """Shows the first row that differs, with the columns that the expression reads."""
    row = next((row for row in hive[1] if hive[1][row] != skep[1].get(row)), min(hive[1]))
    used = [f"{name} = {cells[row]}" for name, _, cells in table if name in expression.text]
    what = f"{expression.text} where {', '.join(used)}" if used else expression.text
    checks.equal(what, (skep[0], skep[1].get(row)), (hive[0], hive[1][row]))


def is_left_out(expression):
    return any(re.search(pattern, expression.text) for pattern in LEFT_OUT)


def is_huge(answer):
    type_name, values = answer
    return type_name.startswith("decimal") and any(map(HUGE.match, values.values()))


def without_lenient_times(text, hive, skep):
    """This Hive reads a time with trailing text or a field out of range. Later ones give NULL."""
    if not re.match("(to_)?unix_timestamp", text):
        return hive
    return hive[0], {row: "NULL" if skep[1].get(row) == "NULL" else v for row, v in hive[1].items()}


def is_comparable(expression, hive, skep):
    """A difference is reported once, in the smallest expression that has it."""
    *parts, _ = expression.with_parts()
    if REFUSED.search(skep[expression.text][0]):
        return False
    if any(part.text not in hive or hive[part.text] != skep[part.text] for part in parts):
        return False
    is_operator = expression.text.startswith("(")
    return is_operator or not any(is_huge(hive[part.text]) for part in expression.parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000, help="not counting their parts")
    arguments = parser.parse_args()
    generator = Generator(arguments.seed)
    table = list(generator.table())
    wholes = [generator.expression() for _ in range(arguments.count)]
    cases = {e.text: e for whole in wholes for e in whole.with_parts() if not is_left_out(e)}
    fetch()
    with tempfile.TemporaryDirectory(prefix="expressions") as work:
        hive = ask_hive(Path(work), table, list(cases))
        skep = dict(zip(hive, ask_skep(Path(work), table, hive), strict=True))
    print(f"Hive has no answer for {len(cases) - len(hive)} of {len(cases)} expressions.")
    checks = Checks()
    for text, answer in hive.items():
        if is_comparable(cases[text], hive, skep):
            expected = without_lenient_times(text, answer, skep[text])
            compare(checks, cases[text], table, expected, skep[text])
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
