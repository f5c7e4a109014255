"""Small statements run in Skep and large ones on a real Spark cluster, with the same rows."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from pyhive import hive

import spark_agreement
from checks import Checks, eventually
from peers import spark
from peers.processes import enter_private_network, free_port
from peers.skep import PROGRAM, hiveserver2, skep_server

TABLES = r"""
CREATE TABLE small (k INT, name STRING);
INSERT INTO small VALUES (0, 'none'), (1, 'one'), (2, 'two');
CREATE TABLE large (k INT, s STRING, price DECIMAL(12,2), day DATE) PARTITIONED BY (part STRING)
STORED AS PARQUET;
INSERT INTO large PARTITION (part)
SELECT pos, concat('row ', pos % 97), pos * 1.25, date_add('2024-01-01', pos % 366), pos % 3
FROM (SELECT posexplode(split(space(29999), ' '))) numbers;
CREATE VIEW priced AS SELECT k, price * (1 - 0.05) AS net FROM large WHERE part <> '1';
CREATE TABLE every_type STORED AS ORC AS
SELECT 1 AS id, true AS bo, -128 + 0Y AS wide, 127Y AS ti, 32767S AS si, 9223372036854775807L AS bi,
  CAST(1.1 AS FLOAT) AS fl, 1e7 AS db, CAST(-12.5 AS DECIMAL(20,4)) AS de, 'a\tb\nñ😀${x};' AS st,
  CAST('ab' AS CHAR(4)) AS ch, CAST('abc' AS VARCHAR(5)) AS va, unhex('4869') AS bn,
  date '1900-02-28' AS da, timestamp '2024-03-15 01:02:03.123456' AS ts, array(1, NULL) AS ar,
  map('k', array(1.5D)) AS ma, named_struct('a', 'NULL', 'b', date '2024-01-01') AS sr;
INSERT INTO every_type (id) VALUES (2);
INSERT INTO every_type (id, st, db) VALUES (3, '', CAST('NaN' AS DOUBLE)), (4, 'NULL', -0.0D);
CREATE TABLE odd STORED AS ORC AS SELECT n, s, CAST(0.1 AS FLOAT) AS f,
  timestamp '2024-03-15 01:02:03.123456789' AS ts FROM (SELECT stack(6, 9223372036854775807L,
  '\t7\n', -9223372036854775807L - 1, '.', 0L, '7\n', 5L, '-7.9', 15L, '.5', 1L, '-7') AS (n, s)) v;
CREATE TABLE old (k INT, s STRING) STORED AS RCFILE;
CREATE EXTERNAL TABLE logs (k INT, word STRING)
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'
WITH SERDEPROPERTIES ('input.regex' = '(.)\\x01(.).*') LOCATION '${hiveconf:small}';
"""
SMALL = "SELECT * FROM small ORDER BY k"
LARGE = """SELECT name, count(*), sum(price), avg(price), max(day) FROM large l
JOIN small s ON l.k % 3 = s.k GROUP BY name ORDER BY name"""
EVERY_TYPE = "SELECT *, NULL, id FROM every_type ORDER BY id"
QUERIES = [
    "SELECT k, s, day FROM large WHERE day >= '2024-12-01' ORDER BY s DESC, k",
    "SELECT * FROM large WHERE k < 0",
    r"""SELECT k / 7, k DIV 7, -k % 7, k / 0, k * 2147483647, price / 3, price / 0.7, price * price,
    round(price / 7, 1), floor(-price), abs(-k), CAST(price AS DOUBLE), CAST(k * 1e9 AS INT),
    CAST(s AS INT), CAST(price AS DECIMAL(5,1)), CAST(k * 1e6 AS STRING), substr(s, 0, 3),
    substr(s, 9), upper(s), concat_ws('-', s, part), s LIKE '%1_', s RLIKE '\\d\\d', split(s, 'w'),
    instr(s, '1'), year(day), weekofyear(day), dayofweek(day), date_add(day, k),
    datediff(day, date '2024-02-01'), day + INTERVAL '1' MONTH, day - INTERVAL '1' DAY,
    CASE WHEN k > 999 THEN 1.5 ELSE k END, CASE part WHEN '0' THEN 'x' END, nvl(NULL, k),
    k IN (0, NULL), k BETWEEN 1 AND 2000, array(k, 1)[2], current_database(), 'it\'s; ñ'
    FROM large WHERE k % 997 = 0 ORDER BY k""",
    """WITH top AS (SELECT * FROM priced WHERE k < 30)
    SELECT k, net, sum(net) OVER (ORDER BY k ROWS 2 PRECEDING), lag(k, 1, -1) OVER w,
    rank() OVER w FROM top WINDOW w AS (PARTITION BY k % 2 ORDER BY net DESC)
    ORDER BY 1 LIMIT 2, 9""",
    """SELECT part, count(DISTINCT s) AS n, round(variance(k), 3) FROM large
    WHERE k IN (SELECT k + 5 FROM large WHERE k < 99) GROUP BY part HAVING n > 1
    UNION ALL SELECT name, k, NULL FROM small ORDER BY part""",
    r"""SELECT id, e, size(ar), sr.b, ma['k'][0], hour(ts), ts > '2024-03-15', ch = 'ab', ti + 1Y,
    st = 'a\tb\nñ😀${x};' FROM every_type LATERAL VIEW OUTER explode(ar) x AS e ORDER BY id, e""",
    "SELECT avg(n), avg(DISTINCT n), count(CAST(s AS INT)) FROM odd HAVING avg(n) < 3.4",
    """SELECT CAST(s AS INT) AS k, avg(n) FROM odd GROUP BY CAST(s AS INT) ORDER BY k""",
    "SELECT n, avg(n) OVER (ORDER BY n DESC) FROM odd ORDER BY n",
    """SELECT id, k, a FROM every_type LATERAL VIEW OUTER explode(map_keys(ma)) x AS k
    LATERAL VIEW inline(array(sr)) y AS a, b ORDER BY id""",
]
WRITE = """INSERT OVERWRITE TABLE copy PARTITION (part)
SELECT k + 1, s, price, day, part FROM large WHERE k % 2 = 0"""
ENDLESS = "SELECT max(a.k * b.k + c.k) FROM large a, large b, large c"
SETTINGS = [
    "hive.exec.dynamic.partition.mode=nonstrict",
    "hive.exec.mode.local.auto.inputbytes.max=100000",
    "hive.cli.print.header=true",
]
ALWAYS = "SET hive.execution.engine=spark;"

checks = Checks()


class Runner:
    def __init__(self, catalog, *settings):
        self.command = [PROGRAM, "sql", *catalog]
        self.command += [f"--hiveconf={setting}" for setting in (*SETTINGS, *settings)]

    def run(self, script):
        return subprocess.run(self.command, input=script, capture_output=True, text=True)

    def rows(self, script):
        result = self.run(script)
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        return result.stdout


def places(result):
    lines = result.stderr.splitlines()
    return [line.split(":")[0] for line in lines if line.startswith("Running")]


def check_same(what, runner, local, script, expected=("Running on Spark",)):
    result = runner.run(script)
    checks.equal(f"{what}: status, with {result.stderr}", result.returncode, 0)
    checks.equal(f"{what}: where, with {result.stderr}", places(result), list(expected))
    checks.equal(f"{what}: rows", result.stdout, local.rows(script))


def check_failure(what, runner, script, message):
    result = runner.run(script)
    checks.equal(
        f"{what}: {result.stderr}", (result.returncode, message in result.stderr), (1, True)
    )


def active_tasks(ui_port):
    def get(path):
        address = f"http://127.0.0.1:{ui_port}/api/v1/applications{path}"
        with urllib.request.urlopen(address) as reply:
            return json.load(reply)

    try:
        return sum(one["activeTasks"] for one in get(f"/{get('')[0]['id']}/executors"))
    except (OSError, IndexError, ValueError):
        return 0


def check_cancel(what, runner, ui_port):
    with subprocess.Popen([*runner.command, "-e", ENDLESS], stderr=subprocess.DEVNULL) as process:
        checks.equal(f"{what}: the job starts", eventually(lambda: active_tasks(ui_port) > 0), True)
        process.send_signal(signal.SIGINT)
        checks.equal(f"{what}: the status after Ctrl-C", process.wait(), 130)
    checks.equal(f"{what}: the job stops", eventually(lambda: active_tasks(ui_port) == 0), True)


def check_route(what, runner, local, ui_port):
    """W7, and all that the two routes do not share."""
    local.rows("DROP TABLE IF EXISTS copy; CREATE TABLE copy LIKE large")
    script = f"""{SMALL}; {LARGE}; {WRITE}; {ALWAYS} {EVERY_TYPE};
    SET mapred.job.tracker=local; SELECT * FROM copy ORDER BY k"""
    check_same(what, runner, local, script, ["Running locally"] + ["Running on Spark"] * 3)
    failing = "SELECT raise_error(concat('bad ', s)) IS NULL FROM large WHERE k = 5"
    check_failure(f"{what}: an error", runner, failing, "bad row 5")
    check_cancel(what, runner, ui_port)


def check_meaning(runner, local):
    for number, query in enumerate(QUERIES):
        check_same(f"query {number}", runner, local, ALWAYS + query)
    for script in (
        "SELECT count(*) FROM odd WHERE f = 0.1D",
        "CREATE TABLE kept AS SELECT ts FROM odd; SELECT max(ts) FROM kept; DROP TABLE kept",
    ):
        expected = ["Running locally"] * script.count("SELECT")
        check_same(script, runner, local, ALWAYS + script, expected)
    fallback = ["Running on Spark", "Running locally after all"]
    unsorted = "SELECT max(r) FROM (SELECT row_number() OVER () AS r FROM large) n"
    check_same("what Spark refuses", runner, local, unsorted, fallback)
    zone = "SET hive.local.time.zone=Asia/Kolkata;"
    check_same("another time zone", runner, local, zone + ALWAYS + EVERY_TYPE, fallback)


def check_spark_alone(runner, port):
    with hive.connect("127.0.0.1", port) as connection:
        cursor = connection.cursor()
        cursor.execute("CREATE TABLE source (k INT, s STRING) USING csv")
        upper = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper"
        cursor.execute(f"CREATE FUNCTION shout AS '{upper}'")
    for script, expected in [
        ("SELECT * FROM logs WHERE k = 2", "logs.k\tlogs.word\n2\tt\n"),
        (
            "INSERT INTO source VALUES (1, 'a,b'); SELECT k + 1, shout(s) AS loud FROM source",
            "_c0\tloud\n2\tA,B\n",
        ),
        (
            "INSERT INTO old VALUES (7, 'a'); INSERT INTO old SELECT * FROM small WHERE k = 1;"
            "SELECT * FROM old ORDER BY k",
            "old.k\told.s\n1\tone\n7\ta\n",
        ),
        (
            "SELECT k, reflect('java.lang.Math', 'abs', -k), array(k) FROM small WHERE k = 2",
            "k\t_c1\t_c2\n2\t2\t[2]\n",
        ),
        (
            "CREATE TABLE loud AS SELECT TRANSFORM(name) USING 'tr a-z A-Z' AS (word) FROM small;"
            "SELECT word FROM loud ORDER BY word",
            "word\nNONE\nONE\nTWO\n",
        ),
    ]:
        result = runner.run(script)
        checks.equal(f"{script}: {result.stderr}", result.stdout, expected)


def check_hiveserver2(work, uri, address, ui_port):
    with (
        hiveserver2(work / "hiveserver2", address, *SETTINGS, uri=uri) as server,
        hive.connect("127.0.0.1", server.port) as connection,
    ):
        cursor = connection.cursor()
        answers = []
        for engine in ("local", "spark"):
            cursor.execute(f"SET hive.execution.engine={engine}")
            cursor.execute(EVERY_TYPE)
            answers.append(repr((cursor.description, cursor.fetchall())))
        checks.equal("HiveServer2: columns and rows", answers[1], answers[0])
        checks.equal("HiveServer2: where", "Running on Spark" in str(cursor.fetch_logs()), True)
        cursor.execute(ENDLESS, async_=True)
        checks.equal("HiveServer2: a start", eventually(lambda: active_tasks(ui_port) > 0), True)
        cursor.cancel()
        checks.equal("HiveServer2: a cancel", eventually(lambda: active_tasks(ui_port) == 0), True)


def check_catalogs(work, address, local):
    def in_process(name):
        store = ["--store", f"sqlite:{work}/{name}/catalog.db"]
        return Runner([*store, "--warehouse", work / name / "warehouse"], address)

    check_same("the served store, in process", in_process("skep"), local, LARGE)
    (work / "other").mkdir()
    script = f"CREATE TABLE small AS SELECT 1 AS k; {ALWAYS} {SMALL}"
    check_failure("another catalog", in_process("other"), script, "does not see this catalog")
    checks.equal("no view is left", "skep_spark" in local.rows("SHOW TABLES"), False)


def main():
    enter_private_network()
    os.environ.update(LOGNAME="root", USER="root")
    with tempfile.TemporaryDirectory(prefix="cluster") as scratch:
        work = Path(scratch)
        with skep_server(work / "skep") as skep, spark.cluster(work, cores=1) as master:
            catalog = ["--uri", skep.uri]
            local = Runner(catalog)
            local.rows(f"SET small={work}/skep/warehouse/small; {TABLES}")
            ui_port = free_port()
            more = {"spark.ui.enabled": "true", "spark.ui.port": ui_port}
            # So that a sorted result comes in several files.
            more["spark.sql.adaptive.coalescePartitions.enabled"] = "false"

            with spark.thrift_server(work / "server", skep.uri, master, True, more) as server:
                address = f"skep.spark.server=jdbc:hive2://127.0.0.1:{server.port}"
                runner = Runner(catalog, address)
                check_meaning(runner, local)
                spark_agreement.check(checks, runner, local)
                spark_agreement.check_text(checks, runner, local, work / "text")
                check_spark_alone(runner, server.port)
                check_hiveserver2(work, skep.uri, address, ui_port)
                check_catalogs(work, address, local)
                check_route("Thrift server", runner, local, ui_port)

            with socket.socket() as deaf:
                deaf.bind(("127.0.0.1", 0))
                address = f"skep.spark.server=jdbc:hive2://127.0.0.1:{deaf.getsockname()[1]}"
                check_failure("no server", Runner(catalog, address), LARGE, "cannot reach Spark")

            settings = {**spark.driver_settings(work / "program", master), **more}
            keys = [f"skep.spark.conf.{key}={value}" for key, value in settings.items()]
            runner = Runner(catalog, f"skep.spark.sql={spark.SPARK_SQL}", *keys)
            check_route("spark-sql", runner, local, ui_port)
            left = list(work.glob("skep/warehouse/**/.skep-staging-*"))
            checks.equal("no staging directory is left", left, [])
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
