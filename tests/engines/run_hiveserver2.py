#!/usr/bin/env python3
"""Hive's JDBC drivers, beeline and PyHive against `skep hiveserver2`."""

import argparse
import datetime
import decimal
import subprocess
import sys
import tempfile
from pathlib import Path

from pyhive import hive

from checks import Checks
from peers import jdbc
from peers.clients import IN_SPARK
from peers.processes import enter_private_network
from peers.skep import hiveserver2
from tally import finish, run

CLIENTS = Path(__file__).with_name("clients")
AS_SITES_HAVE_IT = [
    "hive.server2.authentication=NONE",
    "hive.server2.enable.doAs=false",
    "hive.metastore.sasl.enabled=false",
]
EXPORT = r"""INSERT OVERWRITE LOCAL DIRECTORY '{}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
STORED AS TEXTFILE SELECT id, name FROM test_work.user_info;!q
"""
# Each type, with an expression and what PyHive makes of it.
TYPES = {
    "boolean": ("true", True),
    "tinyint": ("-128", -128),
    "smallint": ("32767", 32767),
    "int": ("-1", -1),
    "bigint": ("9223372036854775807", 2**63 - 1),
    "float": ("1.5", 1.5),
    "double": ("0.1", 0.1),
    "decimal(38,10)": (f"'{'9' * 28}.5'", decimal.Decimal("9" * 28 + ".5")),
    "string": ("'héllo\\t😀'", "héllo\t😀"),
    "varchar(3)": ("'abcdef'", "abc"),
    "char(3)": ("'a'", "a  "),
    "binary": ("unhex('00FF')", b"\x00\xff"),
    "date": ("'2024-02-29'", "2024-02-29"),
    "timestamp": ("'2024-02-29 01:02:03.25'", datetime.datetime(2024, 2, 29, 1, 2, 3, 250000)),
    "array<int>": ("array(1, NULL)", "[1,null]"),
    "map<string,int>": ("map('k', 1)", '{"k":1}'),
    "struct<a:string>": ("named_struct('a', 'x')", '{"a":"x"}'),
}


def fetch():
    for runtime in [*map(jdbc.driver, jdbc.DRIVERS), *map(jdbc.beeline, jdbc.BEELINES)]:
        runtime.fetch()


def url(server):
    return f"jdbc:hive2://localhost:{server.port}"


def jdbc_round(version, work):
    sources = [CLIENTS / "Checks.java", CLIENTS / "JdbcRound.java"]
    java = jdbc.driver(version).compile(work / "classes", *sources)
    with hiveserver2(work / "skep", *AS_SITES_HAVE_IT) as server:
        return run(f"hive-jdbc {version}", [*java, "JdbcRound", url(server), work, version])


def check_pyhive(checks, port, auth):
    cursor = hive.connect("localhost", port, auth=auth).cursor()
    columns = ", ".join(f"c{i} {kind}" for i, kind in enumerate(TYPES))
    values = [v if "<" in kind else f"cast({v} AS {kind})" for kind, (v, _) in TYPES.items()]
    # Nine rows, so that the NULLs fill more than one byte of their bitmap.
    picked = ", ".join(f"if(pos % 8 = 0, NULL, {value})" for value in values)
    cursor.execute(f"CREATE TEMPORARY TABLE every (n int, {columns}) STORED AS ORC")
    cursor.execute(
        f"INSERT INTO every SELECT pos, {picked} FROM (SELECT posexplode(split(space(8), ' '))) n"
    )
    cursor.execute("SELECT * FROM every ORDER BY n", async_=auth == "NOSASL")
    while cursor.poll().operationState != hive.ttypes.TOperationState.FINISHED_STATE:
        pass
    rows = cursor.fetchall()
    for i, (kind, (_, value)) in enumerate(TYPES.items(), 1):
        checks.equal(f"{auth}: {kind}", [row[i] for row in rows], [None, *[value] * 7, None])
        name = kind.replace("<", "(").split("(")[0].upper()
        checks.equal(f"{auth}: the type {kind}", cursor.description[i][1], f"{name}_TYPE")
    cursor.execute("SELECT NULL, %s", ["it's"])
    checks.equal(f"{auth}: a NULL of no type, and a parameter", cursor.fetchall(), [(None, "it's")])


def check_beeline(checks, version, server, work):
    java = jdbc.beeline(version).compile(work / "classes", CLIENTS / "Checks.java")

    def beeline(script, *options):
        (work / "job.hql").write_text(script)
        command = [*java, f"-Duser.home={work}", "org.apache.hive.beeline.BeeLine"]
        command += ["-u", url(server), "-n", "hadoop", *options, "-f", work / "job.hql"]
        return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)

    out = work / "users/1700"
    out.mkdir(parents=True)
    (out / "stale").write_text("0\tof an earlier run\n")
    done = beeline(EXPORT.format(out))
    checks.equal(f"beeline {version}: {done.stderr}", done.returncode, 0)
    lines = sorted(line for file in out.iterdir() for line in file.read_text().splitlines())
    checks.equal(f"beeline {version}: the files hold the rows", lines, ["1\tAda", "2\t\\N"])

    blocked = work / "job.hql/1700"
    done = beeline(EXPORT.format(blocked))
    named = [text in done.stderr for text in (str(blocked.parent), "ot a directory")]
    checks.equal(f"beeline {version}: {done.stderr}", (done.returncode, named), (2, [True, True]))

    script = "SELECT current_user() u, ${hivevar:n} n;\n!tables\n"
    done = beeline(script, "--silent=true", "--outputformat=csv2", "--hivevar", "n=7")
    found = [text in done.stdout for text in ("hadoop,7", "test_work,user_info,TABLE")]
    checks.equal(f"beeline {version}: {done.stdout}", (done.returncode, found), (0, [True, True]))


def other_clients(beelines, work):
    print("== PyHive and beeline", flush=True)
    checks = Checks()
    with hiveserver2(work / "skep", *AS_SITES_HAVE_IT) as server:
        for auth in ("NONE", "NOSASL"):
            check_pyhive(checks, server.port, auth)
        cursor = hive.connect("localhost", server.port).cursor()
        cursor.execute("CREATE DATABASE test_work")
        cursor.execute("CREATE TABLE test_work.user_info (id int, name string)")
        cursor.execute("INSERT INTO test_work.user_info VALUES (1, 'Ada'), (2, NULL)")
        for version in beelines:
            check_beeline(checks, version, server, work / version)
    return checks.passed, checks.failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="not only the versions that Spark has")
    arguments = parser.parse_args()
    drivers, beelines = (jdbc.DRIVERS, jdbc.BEELINES) if arguments.all else ([IN_SPARK],) * 2
    if arguments.all:
        fetch()
    enter_private_network()
    with tempfile.TemporaryDirectory(prefix="hiveserver2") as scratch:
        tallies = [jdbc_round(version, Path(scratch, f"jdbc-{version}")) for version in drivers]
        return finish([*tallies, other_clients(beelines, Path(scratch))])


if __name__ == "__main__":
    sys.exit(main())
