#!/usr/bin/env python3
"""Run Spark SQL scenarios against a metastore and compare with the .expected files."""

import argparse
import getpass
import os
import re
import sys
import tempfile
from urllib.parse import urlparse

import scenario
from peers.java import QUICK_START

THRIFT_ERROR = re.compile(
    r"\b(AlreadyExists|InvalidObject|InvalidOperation|InvalidInput|NoSuchObject|UnknownDB"
    r"|UnknownTable|Meta|TApplication|TTransport|TProtocol)Exception\b"
)


def scrub(line):
    line = re.sub(r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d UTC 2\d{3}", "<time>", line)
    line = re.sub(r"((?:DdlTime|last_modified_time)\W+)[1-9]\d{9}\b", r"\1<time>", line)
    line = re.sub(r"^(Owner \| )" + re.escape(getpass.getuser()) + r"(?= |$)", r"\1<user>", line)
    line = re.sub(r"^(Created By \| Spark) [\d.]+", r"\1 <version>", line)
    # Key order inside a Thrift map means nothing.
    found = re.fullmatch(r"((?:Partition Parameters|Storage Properties) \| \[)(.*)(\] \|)", line)
    if found:
        line = found[1] + ", ".join(sorted(found[2].split(", "))) + found[3]
    return line


def start_spark(uri, scratch, more_settings=None):
    os.environ.pop("SPARK_HOME", None)  # use the Spark inside this Python's pyspark
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        AWS_EC2_METADATA_DISABLED="true",
        TZ="UTC",
        LC_ALL="C.UTF-8",
        PYSPARK_PYTHON=sys.executable,
        PYSPARK_DRIVER_PYTHON=sys.executable,
    )
    import pyspark
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    os.environ["SPARK_HOME"] = os.path.dirname(pyspark.__file__)
    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = True
    spark = (
        SparkSession.builder.master("local[1]")
        .config(
            map={
                "spark.driver.memory": "1g",
                "spark.driver.host": "127.0.0.1",
                "spark.driver.extraJavaOptions": " ".join(QUICK_START),
                "spark.log.level": "OFF",
                "spark.ui.enabled": "false",
                "spark.ui.showConsoleProgress": "false",
                "spark.sql.shuffle.partitions": "1",
                "spark.sql.adaptive.enabled": "false",
                "spark.sql.codegen.wholeStage": "false",
                "spark.sql.warehouse.dir": scratch + "/spark-default",
                "spark.hadoop.hive.metastore.uris": uri,
                "spark.hadoop.hive.exec.scratchdir": scratch + "/scratch",
                "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
                **(more_settings or {}),
            }
        )
        .enableHiveSupport()
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    return spark


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uri", required=True, help="thrift://127.0.0.1:PORT")
    parser.add_argument("--record", action="store_true", help="rewrite the .expected files")
    parser.add_argument("--verbose", action="store_true", help="print error texts to stderr")
    parser.add_argument("files", nargs="+", metavar="FILE.sql")
    args = parser.parse_args()

    def execute(sql):
        try:
            return spark.sql(sql).collect(), None
        except Exception as error:
            text = str(error).split("\n\tat ")[0].split("JVM stacktrace")[0]
            if args.verbose:
                print(f"{sql}\n    {text[:400]}", file=sys.stderr)
            condition = error.getCondition() if hasattr(error, "getCondition") else None
            cause = THRIFT_ERROR.search(text)
            return [], (condition or type(error).__name__) + (" " + cause[0] if cause else "")

    with tempfile.TemporaryDirectory(prefix="runspark") as scratch:
        spark = start_spark(args.uri, scratch)
        try:
            warehouse = urlparse(spark.catalog.getDatabase("default").locationUri).path
            return scenario.run_files(args.files, args.record, execute, scrub, warehouse)
        finally:
            spark.stop()


if __name__ == "__main__":
    sys.exit(main())
