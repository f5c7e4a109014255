#!/usr/bin/env python3
"""Tables STORED BY MongoDB's handler, against a real server."""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import datetime, timedelta
from pathlib import Path

from bson import Binary, Decimal128, Int64, ObjectId, Timestamp
from pyhive import hive

from checks import Checks
from peers.mongodb import ESCAPED_PASSWORD, mongodb_server
from peers.processes import enter_private_network
from peers.relay import Relay
from peers.skep import PROGRAM, hiveserver2, skep_server
from run_spark import start_spark

HANDLER = "STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler'"
ID = "5f1d7f3e9b1e8a3c4d2e1f00"
MOST_MEGABYTES = 400
COPY = """
SET hive.exec.dynamic.partition=true;  SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.exec.max.dynamic.partitions=1000;  SET hive.exec.max.dynamic.partitions.pernode=100;
SET hive.exec.max.created.files=100000;  SET hive.auto.convert.join=false;  SET hivevar:db=events;

CREATE EXTERNAL TABLE ${db}.mg_train (user_id STRING, time_stamp STRING)
STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler'
WITH SERDEPROPERTIES ('mongo.columns.mapping' = '{"user_id":"user",
    "time_stamp":"timestamp"}')
TBLPROPERTIES ('mongo.uri' = 'URI');
CREATE TABLE ${db}.mgtrain STORED AS ORC AS SELECT * FROM ${db}.mg_train;
"""
# A column's type, what a document holds, and what is printed for it.
READINGS = [
    ("boolean", True, "true"),
    ("boolean", 1, "NULL"),
    ("tinyint", 300, "44"),
    ("int", Int64(2**32 + 5), "5"),
    ("int", -2.9, "-2"),
    ("int", 1e30, "2147483647"),
    ("int", "12", "NULL"),
    ("bigint", Decimal128("9007199254740993.7"), "9007199254740993"),
    ("float", 1.1, "1.1"),
    ("double", 3, "3.0"),
    ("double", Decimal128("1.5E+10"), "1.5E10"),
    ("decimal(5,2)", Decimal128("1.005"), "1.01"),
    ("decimal(5,2)", Decimal128("1E+3"), "NULL"),
    ("decimal(5,2)", 0.1, "0.10"),
    ("string", "é😀", "é😀"),
    ("string", ObjectId(ID), ID),
    ("string", 1e7, "1.0E7"),
    ("string", datetime(2024, 2, 29, 1, 2, 3), "Thu Feb 29 01:02:03 UTC 2024"),
    ("string", {"a": [1]}, '{ "a" : [ 1 ] }'),
    ("string", Binary.from_uuid(uuid.UUID(int=1)), str(uuid.UUID(int=1))),
    ("string", None, "NULL"),
    ("varchar(2)", "abc", "ab"),
    ("binary", b"bytes", "bytes"),
    ("date", datetime(1969, 12, 31, 23), "1969-12-31"),
    ("timestamp", datetime(1960, 1, 2, 3, 4, 5, 678000), "1960-01-02 03:04:05.678"),
    ("timestamp", Timestamp(86400, 1), "1970-01-02 00:00:00"),
    ("timestamp", "2020-01-02 03:04:05", "2020-01-02 03:04:05"),
    ("array<int>", [1, None, "x", 2.5], "[1,null,null,2]"),
    ("array<int>", 1, "NULL"),
    ("map<string,array<string>>", {"K": ["v"]}, '{"K":["v"]}'),
    ("map<int,int>", {"1": 2, "x": 3}, "{1:2}"),
    ("struct<a:int,b:string>", {"b": "x", "c": 1}, '{"a":null,"b":"x"}'),
    ("struct<oid:string,bsontype:int>", ObjectId(ID), f'{{"oid":"{ID}","bsontype":8}}'),
]
# A column's type, a value in SQL, and what the document holds for it.
WRITINGS = [
    ("boolean", "true", True),
    ("tinyint", "-128", -128),
    ("bigint", "1", Int64(1)),
    ("float", "1.5", 1.5),
    ("decimal(10,2)", "-1.5", Decimal128("-1.50")),
    ("decimal(38,10)", f"1{'0' * 27}", Decimal128(f"1{'0' * 27}.000000")),
    ("string", "'é'", "é"),
    ("string", "''", ""),
    ("string", "NULL", None),
    ("binary", "cast('b' as binary)", b"b"),
    ("date", "'1969-12-31'", datetime(1969, 12, 31)),
    ("timestamp", "'1960-01-02 03:04:05.678'", datetime(1960, 1, 2, 3, 4, 5, 678000)),
    ("array<int>", "array(1, NULL)", [1, None]),
    ("map<string,struct<n:int>>", "map('a.b', named_struct('n', 1))", {"a.b": {"n": 1}}),
    (
        "struct<oid:string,bsontype:int>",
        f"named_struct('oid', '{ID}', 'bsontype', 8)",
        ObjectId(ID),
    ),
]
CHANGE_OF_CLOCKS = datetime(2024, 11, 3, 8, 30)
MIXED = [
    *(0, 4, 5, 6, -5, 261, Int64(2**32 + 5), Int64(2**63 - 1), Int64(2**53 + 1)),
    *(5.0, 5.9, -0.5, -5.5, 4.999, 5.004, 1.1, 1e30, 1e300, float("nan"), float("-inf")),
    *map(Decimal128, ("5", "5.00", "4.995", "1.1", "NaN")),
    *("5", "5.0", "a", "B", "", "true", ID, "2024-11-03", "2024-11-03 01:30:00"),
    *(True, False, None, ObjectId(ID), [5], {"a": 5}, Timestamp(1730622600, 1)),
    *(CHANGE_OF_CLOCKS + timedelta(hours=hours) for hours in (-9, -1, 0, 1, 23, 24)),
]
CONSTANTS = {
    "tinyint": ["5", "0", "-5", "-1"],
    "int": ["5", "0", "-5", "2147483647"],
    "bigint": ["5", "0", "9223372036854775807", "9007199254740993"],
    "float": ["5", "cast(1.1 as float)", "cast('Infinity' as float)"],
    "double": ["5", "1.1", "9007199254740992", "cast('-Infinity' as double)"],
    "decimal(5,2)": ["5", "1.1", "-5.5"],
    "boolean": ["true", "false"],
    "string": [
        *("'5'", "'5.0'", "'a'", "'B'", "''", "'true'", "'NaN'", f"'{ID}'", "'[ 5 ]'"),
        "'Sun Nov 03 01:30:00 PDT 2024'",
    ],
    "date": ["date '2024-11-03'", "date '2024-11-02'"],
    "timestamp": ["timestamp '2024-11-03 01:30:00'", "timestamp '2024-11-03 00:00:00'"],
}


class Trial:
    def __init__(self, mongo, metastore, scratch):
        self.checks = Checks()
        self.equal = self.checks.equal
        self.mongo = mongo
        self.db = mongo.database
        self.metastore = metastore
        self.scratch = scratch

    def start(self, script, *options):
        path = self.scratch / "script.sql"
        path.write_text(script)
        command = [PROGRAM, "sql", "--uri", self.metastore, "-f", path, *options]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def run(self, script, *options):
        process = self.start(script, *options)
        out, err = process.communicate()
        if ESCAPED_PASSWORD in out + err:
            self.equal("the password is hidden", out + err, "")
        return process.returncode, out, err

    def rows(self, script):
        status, out, err = self.run(script, "-S")
        if status:
            raise RuntimeError(err)
        return out.splitlines()

    def refuses(self, script, cause):
        status, _, err = self.run(script)
        self.equal(script[-80:], (status != 0, cause if cause in err else err), (True, cause))

    def table(self, name, columns="", mapping="{}", kind="EXTERNAL", uri=None, more=""):
        return (
            f"CREATE {kind} TABLE {name} {columns and f'({columns})'} {HANDLER} "
            f"WITH PROPERTIES ('mongo.columns.mapping' = '{mapping}') "
            f"TBLPROPERTIES ('mongo.uri' = '{uri or self.mongo.uri(name)}' {more})"
        )

    def served(self, script):
        """The script's rows, and what the server's profiler saw of its searches."""
        self.db.system.profile.drop()
        self.db.command("profile", 2)
        rows = self.rows(script)
        self.db.command("profile", 0)
        return rows, list(self.db.system.profile.find({"op": {"$in": ["query", "getmore"]}}))


def columns_for(kinds):
    return ", ".join(f"c{i} {kind}" for i, kind in enumerate(kinds))


def check_copy(t, count):
    for first in range(0, count, 50_000):
        numbers = range(first, min(first + 50_000, count))
        t.db.train.insert_many(
            {"_id": n, "user": f"u{n}", "timestamp": f"2012-10-02 15:53:{n % 60:02}", "event": n}
            for n in numbers
        )
    t.rows("CREATE DATABASE events")
    for what, script in {
        "copying to ORC": COPY.replace("URI", t.mongo.uri("train")),
        "copying back": t.table("back", kind="") + " AS SELECT * FROM events.mgtrain",
    }.items():
        started = time.monotonic()
        process = t.start(script, "-S")
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        megabytes = usage.ru_maxrss // 1024
        print(f"{what}: {count} rows, {time.monotonic() - started:.1f} s, {megabytes} MB")
        t.equal(what, (status, errors), (0, ""))
        t.equal(f"{what}: memory", max(megabytes, MOST_MEGABYTES), MOST_MEGABYTES)
    t.equal("documents copied back", t.db.back.count_documents({}), count)
    t.equal("count(*)", t.rows("SELECT count(*) FROM events.mg_train"), [str(count)])


def check_spark(t, count):
    spark = start_spark(t.metastore, str(t.scratch))
    try:
        row = spark.sql(
            "SELECT count(*), sum(n), count_if(n % 60 = int(right(time_stamp, 2))) "
            "FROM (SELECT bigint(substr(user_id, 2)) n, time_stamp FROM events.mgtrain)"
        ).first()
    finally:
        spark.stop()
    t.equal("Spark reads the copy", tuple(row), (count, count * (count - 1) // 2, count))


def check_pushdown(t):
    t.rows(t.table("train", "id bigint, user string, event int", '{"ID":"_id"}'))
    t.db.train.create_index("user")
    t.rows("CREATE VIEW users AS SELECT user AS who, id FROM train")
    for query, expected in {
        "SELECT user FROM train WHERE id = 7": ["u7"],
        "SELECT user FROM train WHERE id BETWEEN 7 AND 8 ORDER BY 1": ["u7", "u8"],
        "SELECT id FROM users WHERE who IN ('u3', 'none')": ["3"],
        "SELECT a.user FROM train a JOIN users b ON a.id = b.id AND a.id < 2 AND b.id = 1": ["u1"],
    }.items():
        rows, searches = t.served(query)
        t.equal(query, rows, expected)
        t.equal(f"{query}: examined", 0 < sum(s["docsExamined"] for s in searches) < 10, True)
        t.equal(f"{query}: fields", [s for s in searches if "event" in str(s["command"])], [])


def check_mixed_types(t):
    """Whatever a field holds, a condition keeps the rows that it keeps of a copy."""
    t.db.create_collection("mixed", collation={"locale": "en", "strength": 1})
    t.db.mixed.insert_many({"_id": i, "v": value} for i, value in enumerate(MIXED))
    mapping = ",".join(['"id":"_id"', *(f'"c{i}":"v"' for i in range(len(CONSTANTS)))])
    zone = "SET hive.local.time.zone=America/Los_Angeles; "
    create = t.table("mixed", f"id int, {columns_for(CONSTANTS)}", f"{{{mapping}}}")
    t.rows(f"{zone}{create}; CREATE TABLE plain STORED AS PARQUET AS SELECT * FROM mixed")
    chance = random.Random(1)
    conditions = []
    for i, constants in enumerate(CONSTANTS.values()):
        for constant in constants:
            conditions += [f"c{i} {test} {constant}" for test in ("=", "<=", ">=")]
            conditions.append(f"{constant} {chance.choice('<>')} c{i}")
        conditions.append(f"c{i} IN ({', '.join(constants)})")
    conditions.append(f"c1 IN ({', '.join(map(str, range(-5, 300)))})")
    query = "SELECT sort_array(collect_list(id)) FROM {} WHERE {};"
    pushed, plain = (
        t.rows(zone + "".join(query.format(table, condition) for condition in conditions))
        for table in ("mixed", "plain")
    )
    for condition, ours, expected in zip(conditions, pushed, plain, strict=True):
        t.equal(condition[:80], ours, expected)


def check_types(t):
    t.db.readings.insert_one({f"c{i}": value for i, (_, value, _) in enumerate(READINGS)})
    create = t.table("readings", columns_for(kind for kind, _, _ in READINGS))
    cells = t.rows(f"{create}; SELECT * FROM readings")[0].split("\t")
    for (kind, value, expected), cell in zip(READINGS, cells, strict=True):
        t.equal(f"{value!r} as {kind}", cell, expected)

    columns = columns_for(kind for kind, _, _ in WRITINGS)
    insert = "SELECT " + ", ".join(sql for _, sql, _ in WRITINGS)
    t.rows(f"{t.table('writings', columns)}; INSERT INTO writings {insert}")
    document = t.db.writings.find_one()
    for i, (kind, sql, expected) in enumerate(WRITINGS):
        value = document[f"c{i}"]
        t.equal(f"{sql} from {kind}", (type(value), value), (type(expected), expected))
    t.rows(f"CREATE TABLE w ({columns}) STORED AS ORC; INSERT INTO w {insert}")
    t.equal("it reads back", t.rows("SELECT * FROM writings"), t.rows("SELECT * FROM w"))


def check_nested(t):
    home = {"ZipCode": 9, "city": "Oslo"}
    t.db.people.insert_many(
        [{"_id": 1, "Home": home, "pets": [{"Name": "Rex"}]}, {"_id": 2, "Home": [home]}]
    )
    mapping = """{"id":"_id", "Address.zip":"Home.ZipCode", "city":"Home.city",
                  "pets.name":"pets.Name", "pet":"pets.0.Name"}"""
    columns = "id int, address struct<zip:int>, city string, pets array<struct<name:string>>"
    t.equal(
        "nested fields",
        t.rows(t.table("people", f"{columns}, pet string", mapping) + "; SELECT * FROM people"),
        ['1\t{"zip":9}\tOslo\t[{"name":"Rex"}]\tRex', "2\tNULL\tNULL\tNULL\tNULL"],
    )
    query = "SELECT id FROM people WHERE city = 'Oslo' AND pet = 'Rex'"
    t.equal("conditions on nested fields", t.rows(query), ["1"])
    t.refuses("INSERT INTO people (id) VALUES (3)", "lies in that of another")
    mapping = '{"id":"_id", "x":"at.X", "y":"at.Y"}'
    t.rows(t.table("points", "id int, x int, y int", mapping))
    t.rows("INSERT INTO points VALUES (1, 2, 3)")
    t.equal("writing nested fields", t.db.points.find_one(), {"_id": 1, "at": {"X": 2, "Y": 3}})
    t.equal(
        "an outer join",
        t.rows("""CREATE TABLE ids AS SELECT explode(array(1, 2)) AS id;
               SELECT i.id, x FROM ids i LEFT JOIN points p ON i.id = p.id AND x = 2 ORDER BY 1"""),
        ["1\t2", "2\tNULL"],
    )
    more = """, 'mongo.input.query' = '{"_id": {"$gt": 1}}'"""
    create = t.table("some", "id int", '{"id":"_id"}', uri=t.mongo.uri("people"), more=more)
    t.equal("mongo.input.query", t.rows(f"{create}; SELECT * FROM some WHERE id < 9"), ["2"])


def check_inserts(t):
    t.rows(t.table("sink", "id int, s string", '{"id":"_id"}', kind=""))
    t.equal("a new table", t.rows("SELECT count(*) FROM sink"), ["0"])
    t.rows("INSERT INTO sink SELECT pos, 'a' FROM (SELECT posexplode(split(space(4999), ' '))) n")
    t.rows("INSERT OVERWRITE TABLE sink SELECT id + 5000, s FROM sink")
    t.equal("a table into itself", t.db.sink.count_documents({}), 10_000)
    t.refuses(
        "INSERT INTO sink SELECT id + 10000, if(id < 9999, s, space(17000000)) FROM sink", "16 MB"
    )
    t.equal("a failed query adds nothing", t.db.sink.count_documents({}), 10_000)
    t.refuses("INSERT INTO sink VALUES (-1, 'x'), (1, 'y')", "at least 1 row(s) were inserted")
    t.rows("INSERT INTO sink (s) VALUES ('new')")
    t.equal("an _id is made", type(t.db.sink.find_one({"s": "new"})["_id"]), ObjectId)
    both = """CREATE TABLE seen (n bigint);
           FROM sink INSERT INTO sink SELECT -2, 'new' WHERE s = 'new'
                     INSERT INTO seen SELECT count(*) WHERE s = 'new';
           SELECT n, count(*) FROM seen, sink WHERE s = 'new' GROUP BY n"""
    t.equal("a branch does not see another's rows", t.rows(both), ["1\t2"])
    t.refuses(
        "FROM ids INSERT INTO points SELECT id + 10, 0, 0 INSERT INTO sink SELECT id, 'taken'",
        "The rows for default.points were written",
    )
    t.refuses(
        t.table("twice", mapping='{"id":"_id"}', kind="") + " AS SELECT 1 id FROM ids", "E11000"
    )
    t.equal(
        "a refused CREATE TABLE AS leaves its collection",
        "twice" in t.db.list_collection_names(),
        False,
    )
    failing = " AS SELECT assert_true(id < 0) IS NULL AS b FROM sink"
    t.refuses(t.table("failed", kind="") + failing, "ASSERT_TRUE")
    left = (t.rows("SHOW TABLES 'failed'"), "failed" in t.db.list_collection_names())
    t.equal("a failed CREATE TABLE AS leaves nothing", left, ([], False))


def check_drops(t):
    for name in ("external_one", "older", "other"):
        t.db[name].insert_one({"a": 1})
    statements = [t.table("external_one", "a int"), "CREATE DATABASE gone"]
    statements += [t.table(name, "a int", kind="") for name in ("own", "older", "moved")]
    statements += [
        t.table("gone.inside", "a int", kind="", uri=t.mongo.uri("inside")),
        f"ALTER TABLE moved SET TBLPROPERTIES ('mongo.uri' = '{t.mongo.uri('other')}')",
    ]
    t.rows(";".join(statements))
    before = set(t.db.list_collection_names())
    drops = "".join(f"DROP TABLE {name};" for name in ("external_one", "own", "older", "moved"))
    t.rows(drops + "DROP DATABASE gone CASCADE")
    t.equal("dropped collections", before - set(t.db.list_collection_names()), {"own", "inside"})


def check_failures(t):
    server = f"MongoDB at 127.0.0.1:{t.mongo.port}"
    t.refuses(
        t.table("denied", "a int", uri=t.mongo.uri("train", "wrong")) + "; SELECT * FROM denied",
        f"{server}, collection db.train: Authentication failed",
    )
    t.refuses(t.table("absent", "a int") + "; SELECT * FROM absent", "has no collection db.absent")
    status, out, _ = t.run(t.table("echoed", "a int") + "; DESCRIBE FORMATTED echoed", "-v")
    t.equal("masked in the echo and the description", (status, out.count("name:***@")), (0, 2))
    for options in ([], ["--json"]):
        command = [PROGRAM, "show", "--uri", t.metastore, "default.echoed", *options]
        shown = subprocess.check_output(command, text=True)
        t.equal(f"masked by skep show {options}", "name:***@" in shown, True)

    os.kill(t.mongo.pid, signal.SIGSTOP)
    try:
        _, _, err = t.run("SELECT * FROM train", "--hiveconf", "skep.handler.timeout=1s")
        t.equal("a silent server is named", f"{server} cannot be reached" in err or err, True)
        waiting = t.start("SELECT 1; SELECT * FROM train", "--hiveconf", "skep.handler.timeout=1h")
        waiting.stdout.readline()
        time.sleep(1)
        waiting.send_signal(signal.SIGINT)
        _, err = waiting.communicate(timeout=30)
        t.equal("a wait is cancelled", "cancelled" in err or err, True)
    finally:
        os.kill(t.mongo.pid, signal.SIGCONT)


def outcome(connection, statement):
    """The message of its failure, or `done`."""
    try:
        connection.cursor().execute(statement)
    except hive.OperationalError as error:
        return error.args[0].status.errorMessage
    return "done"


def check_owners(t, ann, bob):
    outcome(ann, t.table("anns", "a int", kind=""))
    t.equal("the owner inserts", outcome(ann, "INSERT INTO anns VALUES (1)"), "done")
    outcome(bob, "CREATE TABLE alike LIKE anns")
    outcome(bob, "INSERT INTO alike VALUES (2)")
    # Once the counts are forgotten, the catalog is asked for a change that changes nothing.
    for verb in ("INTO", "INTO", "OVERWRITE TABLE"):
        said = outcome(bob, f"INSERT {verb} anns VALUES (2)")
        t.equal(f"another user's INSERT {verb}", "Permission denied" in said or said, True)
    t.equal("only the owner's rows", t.db.anns.distinct("a"), [1])

    path = t.scratch / "mongo.properties"
    path.write_text(f"mongo.uri={t.mongo.uri('anns')}")
    create = f"CREATE EXTERNAL TABLE filed (a int) {HANDLER} TBLPROPERTIES "
    create += f"('mongo.properties.path' = '{path}')"
    said = outcome(bob, create)
    t.equal("a file of properties", "not allowed over HiveServer2" in said or said, True)
    t.equal("skep sql reads the file", t.rows(f"{create}; SELECT * FROM filed"), ["1"])


def check_timeouts(t, ann):
    outcome(ann, t.table("late", "a int"))
    outcome(ann, "SET hive.query.timeout.seconds=2")
    os.kill(t.mongo.pid, signal.SIGSTOP)
    try:
        said = outcome(ann, "INSERT INTO late VALUES (1)")
    finally:
        os.kill(t.mongo.pid, signal.SIGCONT)
    t.equal("a timeout before anything is sent", said, "The statement timed out")

    with Relay(t.mongo.port) as relay:
        uri = t.mongo.uri("late").replace(f":{t.mongo.port}/", f":{relay.port}/")
        outcome(ann, t.table("relayed", "a int", uri=uri))
        relay.hold_after(1, b"documents")
        said = outcome(ann, "INSERT INTO relayed VALUES (2)")
        relay.mend()
    told = "timed out" in said and "up to 1 more may have been" in said
    t.equal("a timeout after that", told or said, True)
    t.equal("only the row that was told of arrives", t.db.late.distinct("a"), [2])


def check_hiveserver2(t):
    users = t.scratch / "users"
    for name in ("ann", "bob"):
        subprocess.run([PROGRAM, "passwd", users, name], input=b"a password", check=True)
    login = {"auth": "CUSTOM", "password": "a password"}
    with (
        hiveserver2(t.scratch / "hs2", f"skep.hiveserver2.password.file={users}") as server,
        hive.connect("127.0.0.1", server.port, username="ann", **login) as ann,
        hive.connect("127.0.0.1", server.port, username="bob", **login) as bob,
    ):
        check_owners(t, ann, bob)
        check_timeouts(t, ann)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="how many to copy")
    parser.add_argument("--no-spark", action="store_true", help="Spark does not read the copy")
    arguments = parser.parse_args()
    enter_private_network()
    with (
        tempfile.TemporaryDirectory(prefix="mongo") as scratch,
        mongodb_server(Path(scratch, "mongodb")) as mongo,
        skep_server(Path(scratch, "skep")) as skep,
    ):
        trial = Trial(mongo, skep.uri, Path(scratch))
        check_copy(trial, arguments.rows)
        for check in (
            *(check_pushdown, check_mixed_types, check_types, check_nested),
            *(check_inserts, check_drops, check_failures, check_hiveserver2),
        ):
            try:
                check(trial)
            except RuntimeError as error:
                trial.equal(check.__name__, str(error)[:1000], "no error")
        if not arguments.no_spark:
            check_spark(trial, arguments.rows)
    return trial.checks.finish()


if __name__ == "__main__":
    sys.exit(main())
