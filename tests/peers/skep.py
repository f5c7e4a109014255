import os
from pathlib import Path

from peers.processes import ROOT, free_port, serving

PROGRAM = Path(os.environ.get("SKEP_PROGRAM", ROOT / "build/bin/skep")).resolve()


def has_started(directory):
    return " serving thrift://" in (directory / "server.log").read_text()


def skep_server(directory, *settings, store=None):
    """`settings` are KEY=VALUE; the others have their defaults."""
    port = free_port()
    command = [
        PROGRAM,
        "serve",
        "--port",
        str(port),
        "--store",
        store or f"sqlite:{directory}/catalog.db",
    ]
    command += ["--warehouse", directory / "warehouse"]
    command += [f"--hiveconf={setting}" for setting in settings]
    if "metastore.use.SSL=true" in settings:
        return serving(command, port, directory, lambda _: has_started(directory))
    return serving(command, port, directory)


def postgresql_store(postgres, name="skep"):
    return f"postgresql://hive@127.0.0.1:{postgres.port}/{name}?createDatabaseIfNotExist=true"


def mysql_store(mysql, name="skep"):
    """Without TLS, as on PostgreSQL."""
    return f"mysql://root@127.0.0.1:{mysql.port}/{name}?createDatabaseIfNotExist=true&useSSL=false"


def hiveserver2(directory, *settings, uri=None):
    """With a store of its own, unless it is given a metastore's address."""
    port = free_port()
    command = [PROGRAM, "hiveserver2", "--port", str(port), "--warehouse", directory / "warehouse"]
    command += ["--uri", uri] if uri else ["--store", f"sqlite:{directory}/catalog.db"]
    command += [f"--hiveconf={setting}" for setting in settings]
    log = directory / "server.log"
    return serving(command, port, directory, lambda _: " serving jdbc:hive2://" in log.read_text())
