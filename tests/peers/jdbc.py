"""Hive's JDBC drivers and beelines, each a `Runtime`. Hadoop comes with one of Hive's clients."""

from peers.clients import IN_SPARK, client
from peers.maven import Jars

DRIVERS = ["2.0.0", IN_SPARK, "4.1.0"]
BEELINES = [IN_SPARK, "3.1.3"]
NEAREST_CLIENT = {"2.0.0": "2.3.4"}


def before_client(name, version):
    runtime = client(NEAREST_CLIENT.get(version, version))
    if version != IN_SPARK:
        runtime.class_path.insert(0, Jars(name, {"hive": version}))
    return runtime


def driver(version):
    return before_client("jdbc", version)


def beeline(version):
    return before_client("beeline", version)
