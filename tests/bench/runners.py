"""The engines that queries.py compares. Each runs statements, and gives an Answer for each."""

import functools
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

from peers.processes import ROOT
from peers.skep import PROGRAM

END = "end of the answer"
DYNAMIC_PARTITIONS = [
    "hive.exec.dynamic.partition.mode=nonstrict",
    "hive.exec.max.dynamic.partitions.pernode=1000",
]


@dataclass
class Answer:
    seconds: float
    rows: list


def finished(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{result.stderr[-3000:]}")
    return result


class Skep:
    """With the store in process. The times are those that it prints, which include planning."""

    def __init__(self, directory):
        self.command = [PROGRAM, "sql", "--store", f"sqlite:{directory}/catalog.db"]
        self.command += ["--warehouse", directory / "warehouse"]
        for setting in DYNAMIC_PARTITIONS:
            self.command += ["--hiveconf", setting]

    def run(self, statements):
        script = "".join(f"{statement};\nSELECT '{END}';\n" for statement in statements)
        result = finished([*self.command, "-e", script])
        times = re.findall(r"^Time taken: ([\d.]+)", result.stderr, re.MULTILINE)[::2]
        return [
            Answer(float(seconds), [line.split("\t") for line in text.splitlines()])
            for seconds, text in zip(times, result.stdout.split(f"{END}\n")[:-1], strict=True)
        ]


class DuckDB:
    def run(self, statements):
        script = ".timer on\n" + "".join(f"{statement};\n" for statement in statements)
        command = [ROOT / ".env/duckdb/bin/duckdb", "-bail", "-list", "-init", os.devnull]
        times = re.findall(r"Run Time \(s\): real ([\d.]+)", finished(command, input=script).stdout)
        return [Answer(float(seconds), []) for seconds in times]


class Spark:
    """On every core, with a Skep server as its metastore. It starts when it is first used."""

    def __init__(self, uri, work):
        home = Path(pyspark.__file__).parent
        os.environ.update(
            SPARK_HOME=str(home), SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable
        )
        self.settings = {
            "spark.master": "local[*]",
            "spark.driver.memory": "3g",
            "spark.driver.host": "127.0.0.1",
            "spark.local.dir": str(work / "spark"),
            "spark.log.level": "OFF",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            # With its default of 200, and with no sizes for text tables, it would be much slower.
            "spark.sql.shuffle.partitions": str(2 * os.process_cpu_count()),
            "spark.sql.statistics.fallBackToHdfs": "true",
            "spark.sql.warehouse.dir": str(work / "spark-warehouse"),
            "spark.hadoop.hive.metastore.uris": uri,
            "spark.hadoop.hive.exec.scratchdir": str(work / "scratch"),
            **dict(f"spark.hadoop.{setting}".split("=") for setting in DYNAMIC_PARTITIONS),
        }
        self.command = [home / "bin/spark-sql"]
        for key, value in self.settings.items():
            self.command += ["--conf", f"{key}={value}"]

    @functools.cached_property
    def session(self):
        return SparkSession.builder.config(map=self.settings).enableHiveSupport().getOrCreate()

    def run(self, statements):
        session, answers = self.session, []
        for statement in statements:
            started = time.perf_counter()
            rows = session.sql(statement).collect()
            seconds = time.perf_counter() - started
            answers.append(Answer(seconds, [list(row) for row in rows]))
        return answers

    def close(self):
        if "session" in vars(self):
            self.session.stop()
