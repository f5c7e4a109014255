"""Spark's servers, from pyspark's jars: a master with one worker, and the Thrift server.

All of them listen on loopback only.
"""

import contextlib
import os
import socket
from pathlib import Path

import pyspark

from peers.java import QUICK_START
from peers.processes import free_port, serving

HOME = Path(pyspark.__file__).parent
SPARK_SQL = HOME / "bin/spark-sql"
HOST = "127.0.0.1"

os.environ.update(SPARK_HOME=str(HOME), SPARK_LOCAL_IP=HOST, SPARK_SCALA_VERSION="2.13")


def listens(port):
    with contextlib.suppress(OSError), socket.create_connection((HOST, port)):
        return True
    return False


def driver_settings(directory, master, is_quick=True):
    """`is_quick` trades the speed of long jobs for that of the start."""
    options = " ".join(QUICK_START if is_quick else [])
    return {
        "spark.master": master,
        "spark.driver.memory": "1g" if is_quick else "3g",
        "spark.driver.host": HOST,
        "spark.driver.extraJavaOptions": options,
        "spark.executor.extraJavaOptions": options,
        "spark.local.dir": directory / "local",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": 2 * os.process_cpu_count(),
        "spark.sql.statistics.fallBackToHdfs": "true",
        "spark.sql.warehouse.dir": directory / "warehouse",
        "spark.hadoop.hive.exec.scratchdir": directory / "scratch",
    }


def thrift_server(directory, metastore_uri, master="local[*]", is_quick=False, settings=None):
    """Its address is jdbc:hive2://127.0.0.1:PORT, and it takes any user and password."""
    port = free_port()
    command = [HOME / "bin/spark-submit"]
    command += ["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"]
    for key, value in {
        **driver_settings(directory, master, is_quick),
        "spark.hadoop.hive.metastore.uris": metastore_uri,
        **(settings or {}),
    }.items():
        command += ["--conf", f"{key}={value}"]
    command.append("spark-internal")
    for setting in (
        f"thrift.port={port}",
        f"thrift.bind.host={HOST}",
        "enable.doAs=false",
        f"logging.operation.log.location={directory}/operations",
    ):
        command += ["--hiveconf", f"hive.server2.{setting}"]
    return serving(command, port, directory, listens)


@contextlib.contextmanager
def cluster(directory, cores=2):
    """Yields the master's address. A worker runs an executor for each of `cores` applications."""

    def daemon(name, port, *arguments):
        command = ["env", "SPARK_DAEMON_MEMORY=256m"]
        command.append("SPARK_DAEMON_JAVA_OPTS=" + " ".join(QUICK_START))
        command += [HOME / "bin/spark-class", f"org.apache.spark.deploy.{name.lower()}.{name}"]
        command += ["--host", HOST, "--port", str(port), "--webui-port", "0", *arguments]
        return serving(command, port, directory / name.lower(), listens)

    with daemon("Master", free_port()) as master:
        address = f"spark://{HOST}:{master.port}"
        resources = ["--cores", str(cores), "--memory", f"{cores}g"]
        with daemon("Worker", free_port(), *resources, "--work-dir", directory / "work", address):
            yield address
