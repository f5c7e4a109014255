"""Hive's Java clients, each with a Hadoop and a Java of its day."""

from peers.hive import SPARK_JARS
from peers.java import Runtime
from peers.maven import Jars

HADOOP = {"1.2.2": "2.8.5", "2.3.4": "2.8.5", "3.1.3": "3.1.0", "4.0.1": "3.3.6", "4.1.0": "3.4.1"}
IN_SPARK = "2.3.10"
VERSIONS = sorted([*HADOOP, IN_SPARK])


def client(version, *more):
    if version == IN_SPARK:
        return Runtime([f"{SPARK_JARS}/*", *more])
    jars = Jars("client", {"hive": version, "hadoop": HADOOP[version]})
    return Runtime([jars, *more], java_8=version < "4")


def compiler(version):
    return Jars("exec", {"hive": version})
