"""TPC-H's tables and queries, from Trino's port of its generator."""

import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

from peers.java import Runtime
from peers.maven import Jars
from peers.processes import ROOT

JARS = Jars("tpch")
STORAGE = {
    "text": "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' STORED AS TEXTFILE",
    "parquet": "STORED AS PARQUET",
    "orc": "STORED AS ORC",
}
# Each table's prefix and columns.
TABLES = {
    "region": "r regionkey name comment",
    "nation": "n nationkey name regionkey comment",
    "supplier": "s suppkey name address nationkey phone acctbal comment",
    "customer": "c custkey name address nationkey phone acctbal mktsegment comment",
    "part": "p partkey name mfgr brand type size container retailprice comment",
    "partsupp": "ps partkey suppkey availqty supplycost comment",
    "orders": "o orderkey custkey orderstatus totalprice orderdate orderpriority clerk"
    " shippriority comment",
    "lineitem": "l orderkey partkey suppkey linenumber quantity extendedprice discount tax"
    " returnflag linestatus shipdate commitdate receiptdate shipinstruct shipmode comment",
}
# By the end of a column's name. The others are strings.
TYPES = {
    "bigint": ("key",),
    "int": ("size", "availqty", "shippriority", "linenumber"),
    "decimal(12,2)": ("acctbal", "price", "cost", "quantity", "discount", "tax"),
    "date": ("date",),
}
# From Trino's dialect to one that Hive, Spark and DuckDB share.
RESPELLINGS = {
    r"--.*": "",
    r"decimal '([\d.]+)'": r"\1",
    r"date\(('[\d-]+')\)": r"DATE \1",
    r"count\(o_orderkey\)": r"\g<0> AS c_count",
    r" \(c_custkey, c_count\)": "",
}


def read_queries():
    """The statements that make views, and the 22 queries."""
    views, queries = [], []
    with zipfile.ZipFile(next(JARS.directory.glob("tpch-*.jar"))) as jar:
        for number in range(1, 23):
            text = jar.read(f"io/trino/tpch/queries/q{number}.sql").decode()
            for pattern, replacement in RESPELLINGS.items():
                text = re.sub(pattern, replacement, text)
            *before, query = " ".join(text.split()).strip("; ").split(";")
            views += before
            queries.append(query)
    return views, queries


def columns_of(table):
    def type_of(name):
        return next((type_ for type_, ends in TYPES.items() if name.endswith(ends)), "string")

    prefix, *names = TABLES[table].split()
    return ", ".join(f"{prefix}_{name} {type_of(name)}" for name in names)


@dataclass
class Data:
    """The tables at one scale and in one format. Their files are kept from run to run."""

    scale: float
    storage: str

    @property
    def database(self):
        return f"{self.storage}_{self.scale:g}".replace(".", "_")

    @property
    def directory(self):
        return ROOT / ".env/tpch" / self.database

    def prepare(self, skep, work):
        """Skep makes the database, and converts the text to the other formats."""
        whole = self.directory / "whole"
        if not whole.exists():
            shutil.rmtree(self.directory, ignore_errors=True)
        statements = [f"CREATE DATABASE IF NOT EXISTS {self.database}", f"USE {self.database}"]
        statements += [
            f"CREATE EXTERNAL TABLE IF NOT EXISTS {table} ({columns_of(table)})"
            f" {STORAGE[self.storage]} LOCATION '{self.directory / table}'"
            for table in TABLES
        ]
        if not whole.exists() and self.storage == "text":
            java = Runtime([JARS]).compile(work / "java", Path(__file__).with_name("TpchData.java"))
            subprocess.run([*java, "TpchData", str(self.scale), self.directory], check=True)
        elif not whole.exists():
            text = Data(self.scale, "text")
            text.prepare(skep, work)
            statements += [
                f"INSERT INTO {table} SELECT * FROM {text.database}.{table}" for table in TABLES
            ]
        skep.run(statements)
        whole.touch()
