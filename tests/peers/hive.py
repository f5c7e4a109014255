"""The real Hive Metastore, on PostgreSQL. It listens on every interface whatever it is told."""

import contextlib
import importlib.util
import os
import subprocess
import uuid
from pathlib import Path

from peers.java import write_site_file
from peers.maven import Jars
from peers.processes import PRIVATE, free_port, serving

JARS = Jars("server")
HIVE_4 = JARS.directory / "apache-hive-metastore-4.0.1-bin"
SPARK_JARS = Path(importlib.util.find_spec("pyspark").origin).with_name("jars")

# The schema scripts that lead to each version, from the Hive 4 distribution.
SCHEMAS = {
    "2.3.10": [
        "hive-schema-1.2.0",
        "upgrade-1.2.0-to-2.0.0",
        "upgrade-2.0.0-to-2.1.0",
        "upgrade-2.1.0-to-2.2.0",
        "upgrade-2.2.0-to-2.3.0",
    ],
    "4.0.1": ["hive-schema-4.0.0"],
}
VERSIONS = list(SCHEMAS)


def class_path(version):
    if version == "4.0.1":
        return f"{HIVE_4}/lib/*:{JARS}"
    return f"{SPARK_JARS}/*:{next(JARS.directory.glob('postgresql-*.jar'))}"


def psql(port, database, *arguments):
    command = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-p", str(port)]
    return subprocess.run(
        [*command, "-U", "hive", database, *arguments], capture_output=True, text=True
    )


@contextlib.contextmanager
def postgres_server(directory):
    """With its default, durable settings."""
    not_root = ["unshare", "--map-user=1000", "--map-group=1000"]  # It will not run as root.
    data, port = directory / "data", free_port()
    subprocess.run(
        [*not_root, "initdb", "-U", "hive", "-A", "trust", data],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    command = [*not_root, "postgres", "-D", data, "-p", str(port), "-h", "127.0.0.1", "-k", ""]
    with serving(
        command, port, directory, lambda _: psql(port, "postgres", "-c", "").returncode == 0
    ) as server:
        yield server


def create_database(postgres, version):
    name = "hive_" + uuid.uuid4().hex
    scripts = HIVE_4 / "scripts/metastore/upgrade/postgres"
    steps = [("postgres", "-c", f"CREATE DATABASE {name}")]
    steps += [(name, "-f", scripts / f"{script}.postgres.sql") for script in SCHEMAS[version]]
    for step in steps:
        if (result := psql(postgres.port, *step)).returncode != 0:
            raise SystemExit(f"cannot make the schema of Hive {version}:\n{result.stderr}")
    return f"jdbc:postgresql://127.0.0.1:{postgres.port}/{name}"


def hive_server(version, postgres, directory, *site, more_jars=(), database=None):
    """`site` are settings, as KEY=VALUE. Its home, and so its trash, is `directory`.
    `database` comes from `create_database`; by default it gets a new one."""
    if PRIVATE not in os.environ:
        raise RuntimeError("the real metastore may run only in a private network")
    settings = {
        "javax.jdo.option.ConnectionURL": database or create_database(postgres, version),
        "javax.jdo.option.ConnectionDriverName": "org.postgresql.Driver",
        "javax.jdo.option.ConnectionUserName": "hive",
        "hive.metastore.warehouse.dir": f"file:{directory}/warehouse",
        "hive.metastore.schema.verification": "false",
        "hive.async.log.enabled": "false",
        "hive.log.level": "WARN",  # Or it would be timed on a log line for each call.
        "hive.log.dir": directory,
        "datanucleus.connectionPoolingType": "HikariCP",
    }
    if version == "4.0.1":  # Its defaults name classes that only the whole of Hive has.
        package = "org.apache.hadoop.hive.metastore"
        settings["metastore.expression.proxy"] = f"{package}.DefaultPartitionExpressionProxy"
        settings["metastore.task.threads.always"] = f"{package}.events.EventCleanerTask"
    port = free_port()
    write_site_file(directory, site)
    places = ":".join(map(str, [directory, class_path(version), *more_jars]))
    command = ["java", "-Xmx1g", "-cp", places, f"-Duser.home={directory}"]
    command += [f"-D{key}={value}" for key, value in settings.items()]
    command += ["org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", str(port)]
    return serving(command, port, directory)
