"""Trino and Skep, as different users, on the local disk, a real S3 server and a real HDFS.

It needs a second user id: run it as root, or as a user who has a range in /etc/subuid.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hive_metastore import ThriftHiveMetastore, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TException
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import TBufferedTransport

from checks import Checks, eventually
from peers import hdfs, seaweed
from peers.java import write_site_file
from peers.processes import PRIVATE, enter_private_network, free_port, serving
from peers.relay import Relay
from peers.skep import PROGRAM
from run_sql import check_life
from run_trino import trino

SERVER_ID, SHARED_GROUP = 1, 2
# It may read the checkout wherever that is, but writes only where its user may.
AS_SERVER = ["setpriv", f"--reuid={SERVER_ID}", f"--regid={SERVER_ID}", f"--groups={SHARED_GROUP}"]
AS_SERVER += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
AS_SERVER += ["env", "HADOOP_USER_NAME=hive"]
COUNTED = "SELECT count(*), sum(id) FROM "
AVRO_SCHEMA = '{"type":"record","name":"r","fields":[{"name":"n","type":"long"}]}'

checks = Checks()


def fetch():
    hdfs.JARS.fetch()


def enter_namespaces():
    """A private network with several users, in which root has to obey file permissions."""
    if PRIVATE in os.environ:
        enter_private_network()
        return
    fetch()
    users = [] if os.geteuid() == 0 else ["--map-root-user", "--map-auto"]
    command = ["unshare", *users, "--net", "--uts", "setpriv", f"--regid={SHARED_GROUP}"]
    command += ["--clear-groups", "--bounding-set=-dac_override,-fowner", sys.executable, *sys.argv]
    path = os.environ["PATH"] + ":/usr/sbin:/sbin"
    os.execvpe(command[0], command, {**os.environ, PRIVATE: "1", "PATH": path})


class Skep:
    """A server that can be killed and started again, and the commands on its store."""

    def __init__(self, directory, warehouse, settings):
        directory.mkdir()
        os.chown(directory, SERVER_ID, SERVER_ID)
        self.directory, self.port, self.running = directory, free_port(), contextlib.ExitStack()
        self.options = [f"--store=sqlite:{directory}/catalog.db", f"--warehouse={warehouse}"]
        self.options += [f"--hiveconf={key}={value}" for key, value in settings.items()]

    def __enter__(self):
        command = [*AS_SERVER, PROGRAM, "serve", f"--port={self.port}", *self.options]
        self.log = self.directory.with_name(self.directory.name + "-log")
        self.server = self.running.enter_context(serving(command, self.port, self.log))
        return self

    def __exit__(self, *_error):
        self.running.close()

    def kill_and_start(self, meanwhile):
        os.kill(self.server.pid, signal.SIGKILL)
        self.running.close()
        meanwhile()
        self.__enter__()

    def undrop(self, *arguments):
        command = [*AS_SERVER, PROGRAM, "undrop", *arguments, *self.options]
        result = subprocess.run(command, capture_output=True, text=True)
        checks.equal(f"undrop {arguments}: {result.stderr}", result.returncode, 0)

    def client(self, user=None):
        transport = TBufferedTransport(TSocket("127.0.0.1", self.port))
        transport.open()
        client = ThriftHiveMetastore.Client(TBinaryProtocol(transport))
        if user:
            client.set_ugi(user, [])
        return client


def failure(call):
    try:
        call()
    except TException as error:
        return str(error.message)
    return "none"


def check_fails(what, call, cause):
    text = failure(call)
    checks.equal(f"{what}: {text}", cause in text, True)


def create_table(client, database, name, location=None, serde="", parameters=None):
    storage = ttypes.StorageDescriptor(
        cols=[ttypes.FieldSchema("id", "int")],
        location=location,
        serdeInfo=ttypes.SerDeInfo(serializationLib=serde),
    )
    client.create_table(
        ttypes.Table(name, database, sd=storage, partitionKeys=[], parameters=parameters or {})
    )
    return client.get_table_req(ttypes.GetTableRequest(database, name)).table


def rename(client, database, name, new_name):
    table = client.get_table_req(ttypes.GetTableRequest(database, name)).table
    table.tableName = new_name
    client.alter_table(database, name, table)


def table_life(engine, skep, schema, location, files):
    """`files` lists what is under a path relative to the schema's directory."""

    def sql(statement, expected=None):
        rows, error = engine.execute(statement.replace("$", schema))
        actual = error or (None if expected is None else rows)
        checks.equal(f"{schema}: {statement}", actual, expected)

    sql(f"CREATE SCHEMA $ WITH (location = '{location}')")
    sql("CREATE TABLE $.t (id int, p varchar) WITH (partitioned_by = ARRAY['p'])")
    sql("INSERT INTO $.t VALUES (1, 'plain'), (2, 'a b+c%2F;d=e'), (4, 'gone')")
    sql("ALTER TABLE $.t RENAME TO $.u")
    checks.equal(f"{schema}: the files moved", (files("t"), len(files("u"))), ([], 3))
    sql(COUNTED + "$.u", [[3, 7]])

    skep.client("alice").drop_partition(schema, "u", ["gone"], True)
    checks.equal(f"{schema}: a partition's files went", len(files("u")), 2)
    skep.undrop(f"{schema}.u", "--partition", "p=gone")
    sql("DROP TABLE $.u")
    checks.equal(f"{schema}: the table's files went", files("u"), [])
    sql("CREATE TABLE $.u AS SELECT 8 AS id")
    sql("ALTER TABLE $.u RENAME TO $.second")
    skep.undrop(f"{schema}.u")
    sql(COUNTED + "$.u", [[3, 7]])

    skep.client("alice").truncate_table(schema, "second", None)
    sql("INSERT INTO $.second VALUES 16")
    sql(COUNTED + "$.second", [[1, 16]])
    sql("DROP SCHEMA $ CASCADE")
    skep.undrop(schema)
    sql(COUNTED + "$.u", [[3, 7]])


def cut_rename(skep, relay, cut, database, storage, top):
    """Cuts the connection in a rename, and kills the server before it can settle that."""
    client = skep.client("alice")
    create_table(client, database, "many")
    names = sorted(f"part-{i}" for i in range(cut[0] * 2))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: storage.write(f"{top}/many/{name}"), names))
    relay.cut_after(*cut)
    check_fails("a rename that is cut", lambda: rename(client, database, "many", "moved"), "move")
    checks.equal("it was cut midway", bool(storage.files(f"{top}/moved")), True)
    skep.kill_and_start(relay.mend)

    client = skep.client("alice")
    for name, other in (("many", "moved"), ("moved", "many")):
        checks.equal(f"one name in {database}", client.get_tables(database, "many|moved"), [name])
        eventually(lambda other=other: not storage.files(f"{top}/{other}"))
        found = storage.files(f"{top}/{name}"), storage.files(f"{top}/{other}")
        checks.equal(f"{database}.{name} holds every file", found, (names, []))
        rename(client, database, name, other)


def hdfs_rights(skep, cluster):
    """Skep acts as its caller, though its own user has no right in /home."""
    cluster.make_directory("/home", "alice", "700")
    alice, bob = skep.client("alice"), skep.client("bob")
    alice.create_database(ttypes.Database("own", locationUri="/home/own"))
    checks.equal("a bare path", alice.get_database("own").locationUri, "hdfs://main/home/own")
    checks.equal("the owner of a directory", cluster.owner("/home/own"), "alice")
    odd = "/home/t?op=DELETE&user.name=hdfs#%2e%2e;a+é"
    table = create_table(alice, "own", "odd", odd)
    checks.equal(
        "odd text", (table.sd.location, cluster.owner(odd)), ("hdfs://main" + odd, "alice")
    )

    names = [f"f{i}" for i in range(7)]
    for name in names:
        cluster.write(f"/home/full/{name}", AVRO_SCHEMA)
    cluster.make_directory("/home/full", "alice", "755")
    table = create_table(alice, "own", "t", "/home/full")
    checks.equal("files are counted", table.parameters.get("numFiles"), "7")
    serde = "org.apache.hadoop.hive.serde2.avro.AvroSerDe"
    create_table(alice, "own", "avro", None, serde, {"avro.schema.url": "/home/full/f0"})
    checks.equal("a schema is read", alice.get_fields("own", "avro")[0].type, "bigint")
    check_fails("bob reads it", lambda: bob.get_fields("own", "avro"), "Permission denied")
    check_fails("bob drops", lambda: bob.drop_table("own", "t", True), "Permission denied")

    create_table(alice, "own", "alias", f"hdfs://{cluster.address('rpc', 'a')}/home/full")
    alice.drop_table("own", "t", True)
    checks.equal("a name node's address is shared", cluster.files("/home/full"), names)
    alice.drop_table("own", "alias", True)
    checks.equal("the last user takes the files", cluster.owner("/home/full"), None)

    cluster.fail_over()
    skep.undrop("own.t")
    checks.equal("an undrop after a failover", cluster.files("/home/full"), names)
    alice.truncate_table("own", "t", None)
    checks.equal("a truncate after it", cluster.files("/home/full"), [])


def with_trino(work, store, cluster):
    disk = work / "disk"
    disk.mkdir()
    disk.chmod(0o770)
    cluster.make_directory("/warehouse", "hive", "1777")
    s3_keys = {"fs.s3a.access.key": seaweed.ACCESS_KEY, "fs.s3a.secret.key": seaweed.SECRET_KEY}
    # On the local disk, the server moves what the engine makes by the rights of their group.
    write_site_file(work / "engine", ["fs.permissions.umask-mode=002"])
    os.environ["HADOOP_USER_NAME"] = "alice"
    engine_settings = [
        f"hive.config.resources={cluster.site_file},{work}/engine/hive-site.xml",
        "hive.metastore.username=alice",
        "hive.metastore-timeout=60s",
        "hive.temporary-staging-directory-enabled=false",
        f"hive.s3.endpoint=http://127.0.0.1:{store.port}",
        f"hive.s3.aws-access-key={seaweed.ACCESS_KEY}",
        f"hive.s3.aws-secret-key={seaweed.SECRET_KEY}",
        "hive.s3.path-style-access=true",
    ]
    with (
        Relay(store.port) as to_s3,
        Relay(int(cluster.address("http", "b").split(":")[1])) as to_hdfs,
    ):
        settings = {
            **cluster.settings,
            **s3_keys,
            "fs.s3a.endpoint": f"http://127.0.0.1:{to_s3.port}",
            "dfs.namenode.http-address.main.b": f"127.0.0.1:{to_hdfs.port}",
            "skep.storage.move.wait": "1m",
        }
        with Skep(work / "skep", "/warehouse", settings) as skep:
            home = Path(sys.prefix, "opt/trino-server")
            with trino(home, skep.server.uri, engine_settings) as engine:
                engine.verbose = True
                for schema, root, files in (
                    ("on_disk", f"file:{disk}", lambda path: files_in(disk / path[1:])),
                    ("on_s3", f"s3a://{seaweed.BUCKET}", store.files),
                    ("on_hdfs", "hdfs://main/warehouse", lambda p: cluster.files("/warehouse" + p)),
                ):
                    in_schema = lambda path, f=files, s=schema: f(f"/{s}/{path}")  # noqa: E731
                    table_life(engine, skep, schema, f"{root}/{schema}", in_schema)
            runner = [*AS_SERVER, PROGRAM, "sql", *skep.options]
            check_life(checks, runner, "sql_on_s3", f"s3a://{seaweed.BUCKET}/sql")
            check_life(checks, runner, "sql_on_hdfs")
            owners = [(disk / "on_disk").stat().st_uid, next(disk.glob("*/u/*/2*")).stat().st_uid]
            checks.equal("the server and the engine differ", owners, [SERVER_ID, 0])
            cut_rename(skep, to_s3, (100, b"x-amz-copy-source"), "on_s3", store, "/on_s3")
            cut_rename(skep, to_hdfs, (1, b"op=RENAME"), "on_hdfs", cluster, "/warehouse/on_hdfs")
            hdfs_rights(skep, cluster)
            log = skep.server.log.read_text()
            checks.equal("keys in the log", [key for key in s3_keys.values() if key in log], [])


def files_in(directory):
    return [path for path in directory.rglob("[!.]*") if path.is_file()]


def with_kerberos(work):
    with hdfs.kdc(work / "kdc") as keytab, hdfs.hdfs_cluster(work / "secure", keytab) as cluster:
        cluster.make_directory("/warehouse", "hive", "755")
        with Skep(work / "no-login", "/warehouse", cluster.settings) as skep:
            client = skep.client("alice")
            check_fails("no keytab", lambda: create_table(client, "default", "t"), "Kerberos")
        settings = {
            **cluster.settings,
            "hive.metastore.kerberos.keytab.file": keytab,
            "hive.metastore.kerberos.principal": f"hive/_HOST@{hdfs.REALM}",
            "skep.trash.retention": "1h",
        }
        with Skep(work / "kerberos", "/warehouse", settings) as skep:
            create_table(skep.client(), "default", "t")
            checks.equal("a call that names no user", cluster.owner("/warehouse/t"), "hive")
            client = skep.client("hdfs")
            check_fails(
                "a user that hive may not act as",
                lambda: create_table(client, "default", "u"),
                "impersonate",
            )
            hdfs_rights(skep, cluster)
            checks.equal("the trash", cluster.owner("/warehouse/.skep-trash/alice"), "alice")
        skep.options.append("--hiveconf=skep.trash.retention=1ms")
        with skep:
            cluster.write("/home/full/expiring")
            skep.client("alice").drop_table("own", "t", True)

            def is_gone():
                return not any(name.endswith("expiring") for name in cluster.files("/warehouse"))

            checks.equal(
                "housekeeping empties it",
                (cluster.owner("/home/full"), eventually(is_gone)),
                (None, True),
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", action="store_true", help="leave the logs and stores behind")
    arguments = parser.parse_args()
    enter_namespaces()
    with tempfile.TemporaryDirectory(prefix="storage", delete=not arguments.keep) as name:
        work = Path(name).resolve()
        work.chmod(0o755)
        if arguments.keep:
            print(f"the logs are under {work}", flush=True)
        try:
            with (
                seaweed.s3_server(work / "s3") as store,
                hdfs.hdfs_cluster(work / "hdfs") as cluster,
            ):
                with_trino(work, store, cluster)
            with_kerberos(work)
        finally:
            subprocess.run(["chown", "-Rh", "0", work], check=True)  # Or it could not be removed.
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
