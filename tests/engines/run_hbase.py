#!/usr/bin/env python3
"""`skep sql` reads what HBase's own client wrote to a real HBase, and writes what it reads."""

import argparse
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from checks import Checks
from peers.hbase import JARS, hbase_cluster
from peers.processes import PRIVATE, enter_private_network, free_port
from peers.relay import Relay
from peers.skep import PROGRAM, skep_server
from run_spark import start_spark

HANDLER = "STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'"
MOST_MEGABYTES = 250
COPY = """
SET hive.exec.dynamic.partition=true;  SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.exec.max.dynamic.partitions=1000;  SET hive.exec.max.dynamic.partitions.pernode=100;
SET hive.exec.max.created.files=100000;  SET hive.auto.convert.join=false;  SET hivevar:db=events;

CREATE EXTERNAL TABLE ${db}.hb_user (user_id STRING, birth_year INT, location STRING)
STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
WITH SERDEPROPERTIES ('hbase.columns.mapping' = ':key, profile:birthyear, region:location')
TBLPROPERTIES ('hbase.table.name' = 'events_users');
CREATE TABLE ${db}.user STORED AS ORC AS SELECT * FROM ${db}.hb_user;
DROP TABLE IF EXISTS ${db}.hb_user;       -- the HBase table stays
"""


def create(name, columns, mapping, *properties, over=None):
    """An external table if it is `over` one in HBase. `properties` are KEY=VALUE."""
    pairs = [f"hbase.columns.mapping={mapping}", *properties]
    serde = ", ".join("'{}' = '{}'".format(*pair.split("=", 1)) for pair in pairs)
    table = f"TABLE {name} ({columns}) {HANDLER} WITH SERDEPROPERTIES ({serde})"
    if over is None:
        return f"CREATE {table};"
    return f"CREATE EXTERNAL {table} TBLPROPERTIES ('hbase.table.name' = '{over}');"


def user_key(user):
    return f"u{100_000_000 + user}"


@dataclass
class Outcome:
    status: int
    rows: list
    messages: str
    megabytes: float


class Scenario:
    def __init__(self, hbase, uri):
        self.hbase, self.uri, self.checks = hbase, uri, Checks()
        self.equal = self.checks.equal

    def command(self, script, gateway=None):
        address = f"127.0.0.1:{self.hbase.gateway}" if gateway is None else gateway
        setting = f"skep.hbase.gateway={address}"
        return [PROGRAM, "sql", "--uri", self.uri, "--hiveconf", setting, "-e", script]

    def attempt(self, script, gateway=None):
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            process = subprocess.Popen(self.command(script, gateway), stdout=out, stderr=err)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            out.seek(0)
            err.seek(0)
            rows = out.read().replace("\t", " ").splitlines()
            return Outcome(process.returncode, rows, err.read(), usage.ru_maxrss / 1024)

    def run(self, script, gateway=None):
        outcome = self.attempt(script, gateway)
        if outcome.status != 0:
            self.equal(script, outcome.messages, "no error")
        return outcome

    def gives(self, script, *rows, gateway=None):
        self.equal(script, sorted(self.run(script, gateway).rows), sorted(rows))

    def refuses(self, script, cause, gateway=None):
        outcome = self.attempt(script, gateway)
        is_refused = outcome.status != 0 and cause in outcome.messages
        self.equal(script, cause if is_refused else outcome.messages, cause)

    def is_bounded(self, what, script):
        megabytes = self.run(script).megabytes
        print(f"{what}: {megabytes:.0f} MB at most")
        self.equal(f"{what} takes under {MOST_MEGABYTES} MB", megabytes < MOST_MEGABYTES, True)

    def reads(self, table, script, *rows, most):
        """The query gives `rows`, and HBase reads at most so many for it."""
        before = self.hbase.rows_read(table)
        self.gives(script, *rows)
        self.equal(f"rows read for {script}", max(self.hbase.rows_read(table) - before, most), most)


def copy_users(s, count):
    cuts = [user_key(count * part // 4).encode() for part in (1, 2, 3)]
    s.hbase.create("events_users", ["profile", "region"], cuts)
    s.hbase.fill_with_users("events_users", count)
    s.is_bounded(f"Copying {count} rows", "CREATE DATABASE events;" + COPY)
    s.equal("the HBase table stays", s.hbase.exists("events_users"), True)
    columns = "id STRING, born INT, location STRING"
    mapping = "\n  :key,\n  profile:birthyear,\n  region:location\n"
    s.run(create("users", columns, mapping, over="events_users"))
    s.gives("SELECT count(*) FROM users", str(count))
    s.run(create("again", columns, mapping))
    s.is_bounded(f"Inserting {count} rows", "INSERT INTO again SELECT * FROM events.user")
    s.gives(
        "SELECT count(*) FROM again a JOIN events.user u ON a.id = u.user_id "
        "WHERE a.born = u.birth_year AND a.location <=> u.location; DROP TABLE again",
        str(count),
    )


def spark_reads_users(s, count, scratch):
    spark = start_spark(s.uri, str(scratch))
    try:
        found = spark.sql(
            "SELECT count(*), count(DISTINCT n), count_if(birth_year = 1940 + n % 70 AND location "
            "<=> if(n % 10 = 0, NULL, concat('Street ', n, ', Town ', n % 97))) "
            "FROM (SELECT *, int(substr(user_id, 2)) - 100000000 AS n FROM events.user)"
        ).first()
    finally:
        spark.stop()
    s.equal("Spark reads the copy", tuple(found), (count, count, count))


def pushdown(s, count):
    def reads(condition, *users):
        rows = [f"{user_key(user)} {1940 + user % 70}" for user in users]
        query = f"SELECT id, born FROM users WHERE {condition}"
        s.reads("events_users", query, *rows, most=len(users) + 1)

    half = count // 2
    key = lambda user: f"'{user_key(user)}'"  # noqa: E731
    reads(f"id = {key(7)}", 7)
    reads(f"id IN ({key(1)}, {key(count - 1)}, 'none', '')", 1, count - 1)
    reads(f"id BETWEEN {key(half - 20)} AND {key(half + 20)}", *range(half - 20, half + 21))
    reads(f"id > {key(3)} AND id <= {key(19)}", *range(4, 20))
    reads(f"id < {key(2)}", 0, 1)
    reads("id > 'z' AND id < 'a'")
    s.reads("events_users", f"SELECT id FROM users WHERE id = {key(7)}", user_key(7), most=2)
    s.reads("events_users", "SELECT born > 0 FROM users LIMIT 1", "true", most=count // 2)
    plan = "\n".join(s.run("EXPLAIN SELECT id FROM users WHERE id = 'k' AND born > 5").rows)
    s.equal(plan, "pushed down: id = 'k'\n" in plan, True)
    s.equal("scanners left open", s.hbase.open_scanners(), 0)

    s.hbase.create("signed", ["f"], [b"\x80"])
    numbers = range(-300, 300)
    s.hbase.put("signed", {struct.pack(">i", n): {b"f:n": b"%d" % n} for n in numbers})
    s.run(create("signed", "k INT, n INT", ":key#b,f:n", over="signed"))
    s.reads("signed", "SELECT n FROM signed WHERE k >= -2 AND k < 1", "-2", "-1", "0", most=4)
    s.gives("SELECT count(n), max(n) FROM signed WHERE k < 5", "305 4")
    s.gives("SELECT n FROM signed WHERE k > -1.5 AND k < '1' AND k < 5000000000", "-1", "0")

    s.hbase.create("spelled", ["f"])
    keys = [b"07", b"7.0", *(b"%d" % n for n in numbers)]
    s.hbase.put("spelled", {key: {b"f:n": key} for key in keys})
    s.run(create("spelled", "k INT, n STRING", "f:n", over="spelled"))
    s.reads("spelled", "SELECT n FROM spelled WHERE k = 7", "7", "07", "7.0", most=6)
    s.gives("SELECT n FROM spelled WHERE k > 98 AND k < 101", "99", "100")


def reading(s):
    s.hbase.create_namespace("shop")
    s.hbase.create("shop:Items", ["f", "m", "other"])
    binary = {b"f:i": struct.pack(">i", -5), b"f:d": struct.pack(">d", 2.5), b"f:b": b"\xff"}
    tags = {b"m:tag_x": b"1", b"m:tag_y": b"\\N", b"m:tag_z": b"", b"m:u": b"2"}
    s.hbase.put("shop:Items", {b"a~1": {b"f:s": "é".encode(), **binary, **tags}}, time=1000)
    s.hbase.put("shop:Items", {b"a~1": {b"f:list": b"1~2"}, b"b~2": {b"f:i": b"\0"}}, time=2000)
    s.hbase.put("shop:Items", {b"c": {b"other:" + struct.pack(">h", -1): struct.pack(">q", 9)}})

    def table(name, columns, mapping, *properties):
        s.run(create(name, columns, mapping, *properties, over="shop:Items"))

    table(
        "items",
        "s STRING, k STRUCT<name:STRING,n:INT>, i INT, d DOUBLE, b BOOLEAN, l ARRAY<INT>",
        "f:s, :key, f:i, f:d, f:b, f:list",
        "hbase.table.default.storage.type=binary",
        "collection.delim=~",
    )
    s.gives(
        "SELECT * FROM items",
        'é {"name":"a","n":1} -5 2.5 true [1,2]',
        'NULL {"name":"b","n":2} NULL NULL NULL NULL',
    )
    # Only the wanted cells are asked for, and HBase gives no row that has none of them.
    s.gives("SELECT k.name, s FROM items", "a é")
    s.gives("SELECT k.name FROM items", "a", "b", "c")

    maps = "k STRING, m MAP<STRING,INT>, u INT"
    table("family", maps, "m:,m:u")
    s.gives("SELECT * FROM family", 'a~1 {"tag_x":1,"tag_y":null,"u":2} 2')
    table("prefixed", maps, "m:tag_.*,f:i#b")
    s.gives("SELECT * FROM prefixed", 'a~1 {"tag_x":1,"tag_y":null} -5', "b~2 {} NULL")
    table("hidden", maps, "m:tag_.*,m:u", "hbase.columns.mapping.prefix.hide=true")
    s.gives("SELECT m, m['x'] FROM hidden", '{"x":1,"y":null} 1')
    table("packed", "k STRING, m MAP<SMALLINT,BIGINT>", "other:#b:b")
    s.gives("SELECT * FROM packed", "c {-1:9}")
    table("timed", "k STRING, t TIMESTAMP, s STRING, l STRING", ":timestamp,f:s,f:list")
    s.gives("SELECT * FROM timed", "a~1 1970-01-01 00:00:02 é 1~2")
    s.gives("SELECT t, s FROM timed", "1970-01-01 00:00:01 é")
    s.gives(
        "SELECT p.k, p.u, f.u FROM prefixed p LEFT JOIN family f ON p.k = f.k WHERE size(p.m) >= 0",
        "a~1 -5 2",
        "b~2 NULL NULL",
    )


def writing(s):
    columns = "k INT, s STRING, n BIGINT, d DECIMAL(5,2), p STRUCT<a:INT,b:DATE>, m MAP<STRING,INT>"
    s.run(create("made", columns, ":key#b, f:s, f:n#b, f:d, f:p, m:#s:b"))
    pair = "named_struct('a', 1, 'b', DATE '2024-02-29')"
    s.run(f"INSERT INTO made SELECT -1, 'x\\ny', 5, 1.5, {pair}, map('a', 2, 'b', NULL)")
    key = struct.pack(">i", -1)
    row = {b"f:s": b"x\ny", b"f:n": struct.pack(">q", 5), b"f:d": b"1.50"}
    row |= {b"f:p": b"1\x022024-02-29", b"m:a": struct.pack(">i", 2)}
    s.equal("the cells of an insert", s.hbase.rows("made"), {key: row})
    s.run("INSERT INTO made (k, s) VALUES (-1, 'new')")
    s.equal("NULL leaves a cell", s.hbase.rows("made"), {key: {**row, b"f:s": b"new"}})

    s.run(create("kv", "k STRING, v STRING", "f:v") + "INSERT INTO kv VALUES ('a', '1')")
    s.gives("INSERT OVERWRITE TABLE kv VALUES ('b', ''); SELECT * FROM kv", "a 1", "b ")
    s.refuses("INSERT INTO kv VALUES ('c', '1'), (NULL, '1')", "cannot be NULL")
    s.refuses("INSERT INTO kv VALUES ('c', '1'), ('', '1')", "from 1 to")
    s.refuses("INSERT INTO kv VALUES ('c', '1'), ('d', NULL)", "no cell")
    s.equal("refused inserts", list(s.hbase.rows("kv")), [b"a", b"b"])
    many = "LATERAL VIEW posexplode(split(space(4999), ' ')) x AS n, blank"
    s.gives(
        f"INSERT INTO kv SELECT concat(k, n), v FROM kv {many};"
        "INSERT INTO kv SELECT concat('z', k), v FROM kv; SELECT count(v) FROM kv",
        "20004",
    )

    copy = create("copied", "", "f:v").replace("()", "").removesuffix(";")
    s.run(f"{copy} AS SELECT k, v FROM kv WHERE k = 'a'")
    s.equal("CREATE TABLE AS", s.hbase.rows("copied"), {b"a": {b"f:v": b"1"}})

    s.run(create("stamped", "k STRING, v INT, t BIGINT", "f:v,:timestamp"))
    s.run("INSERT INTO stamped VALUES ('a', 1, 20), ('b', 2, 10), ('a', 3, 5)")
    times = {b"a": {b"f:v": 20}, b"b": {b"f:v": 10}}
    s.equal("the times of cells", s.hbase.rows("stamped", times=True), times)
    s.gives("SELECT * FROM stamped", "a 1 20", "b 2 10")


def large_rows(s):
    """They come after many small ones, so their size is a surprise."""
    numbers = "(SELECT posexplode(split(space(5999), ' ')) AS (n, blank)) x"
    s.run(create("large", "k INT, v STRING", ":key#b,f:v"))
    s.run(f"INSERT INTO large SELECT n, repeat('x', if(n < 1000, 1, 50000)) FROM {numbers}")
    s.is_bounded("Reading 250 MB", "SELECT sum(length(v)) FROM large")
    s.gives("SELECT count(v), sum(k) FROM large; DROP TABLE large", f"6000 {sum(range(6000))}")


def defining(s):
    s.hbase.create("theirs", ["f"])
    kv = "k STRING, v STRING"
    s.refuses(create("t", kv, "f:v", over="absent"), "Cannot find the HBase table absent")
    s.refuses(create("t", kv, "g:v", over="theirs"), "no family 'g'")
    s.refuses(create("t", kv, "f:v,f:w", over="theirs"), "hbase.columns.mapping")
    s.refuses(create("t", kv, "f:v", "hbase.table.name=nowhere:t"), "nowhere")
    s.refuses(create("theirs", kv, "f:v"), "Use CREATE EXTERNAL TABLE")
    s.gives("SHOW TABLES LIKE 't|theirs'")

    s.run("CREATE DATABASE d;" + create("d.t", kv, "f:v") + create("d.u", kv, "f:v"))
    s.equal("a managed table is made", s.hbase.exists("d.t"), True)
    s.run("DROP TABLE d.t; DROP DATABASE d CASCADE")
    s.equal("managed tables are deleted", s.hbase.exists("d.t") or s.hbase.exists("d.u"), False)

    s.run(create("shown", kv, "\n:key,\nf:v", over="theirs").replace("SERDEPROP", "PROP"))
    shown = s.run("SHOW CREATE TABLE shown").rows
    s.gives("DROP TABLE shown;" + "\n".join(shown) + ";SHOW CREATE TABLE shown", *shown)

    s.run(create("adopted", kv, "f:v", over="theirs"))
    s.run("ALTER TABLE adopted SET TBLPROPERTIES ('EXTERNAL' = 'FALSE'); DROP TABLE adopted")
    s.equal("what Skep did not create stays", s.hbase.exists("theirs"), True)


def gateways(s):
    query, row = f"SELECT born FROM users WHERE id = '{user_key(1)}'", "1941"
    framed = f"thrift://127.0.0.1:{s.hbase.framed_compact_gateway}"
    options = "?transport=framed&protocol=compact"
    s.gives(query, row, gateway=framed + options)
    s.gives(
        "INSERT INTO kv SELECT k, repeat('x', 300) FROM kv; SELECT sum(length(v)) FROM kv",
        str(20004 * 300),
        gateway=framed + options,
    )
    own = create("own", "k STRING, v INT", "f:v", f"skep.hbase.gateway={framed}{options}")
    s.gives(own + "SELECT count(*) FROM own", "0", gateway="")
    s.refuses(query, options, framed)
    s.refuses(query, "hbase thrift2", f"127.0.0.1:{s.hbase.thrift2_gateway}")
    s.refuses(query, "Set skep.hbase.gateway", "")
    s.refuses(query, "must be of the form", "127.0.0.1:port")
    closed = f"127.0.0.1:{free_port()}"
    s.refuses(query, f"Cannot reach HBase's gateway at thrift://{closed}", closed)
    with Relay(s.hbase.gateway) as relay:
        address = f"127.0.0.1:{relay.port}"
        relay.cut_after(3, b"scannerClose")
        s.refuses("SELECT max(born) FROM users", address, address)
        relay.mend()
        relay.cut_after(1, b"mutateRowsTs")
        s.refuses("INSERT INTO kv VALUES ('a', '2')", "may have been made", address)
        relay.mend()
        relay.hold_after(1, b"mutateRowsTs")
        command = s.command("INSERT INTO kv VALUES ('a', '3')", address)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as waiting:
            relay.is_cut.wait(60)
            waiting.send_signal(signal.SIGINT)
            messages = waiting.communicate(timeout=60)[1]
        relay.mend()
        s.equal(f"a cancelled put is in doubt: {messages}", "may have been made" in messages, True)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        command = s.command("SET skep.handler.timeout=1h;" + query, address)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as waiting:
            silent.settimeout(60)
            with silent.accept()[0]:
                waiting.send_signal(signal.SIGINT)
                messages = waiting.communicate(timeout=60)[1]
        s.equal(f"a wait is cancelled: {messages}", "cancelled" in messages, True)
        s.refuses("SET skep.handler.timeout=1s;" + query, f"{address}: timed out", address)


def run_all(hbase, scratch, count):
    with skep_server(scratch / "skep") as skep:
        scenario = Scenario(hbase, skep.uri)
        copy_users(scenario, count)
        pushdown(scenario, count)
        for part in (reading, writing, large_rows, defining, gateways):
            part(scenario)
        spark_reads_users(scenario, count, scratch)
    return scenario.checks.finish()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="to copy; at least 100000")
    arguments = parser.parse_args()
    if PRIVATE not in os.environ:
        JARS.fetch()
    enter_private_network()
    with (
        tempfile.TemporaryDirectory(prefix="hbase") as scratch,
        hbase_cluster(Path(scratch, "hbase")) as hbase,
    ):
        return run_all(hbase, Path(scratch), arguments.rows)


if __name__ == "__main__":
    sys.exit(main())
