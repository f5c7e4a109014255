"""A real MySQL, for Skep to keep its store in."""

import contextlib
import os
import subprocess

from peers.processes import ROOT, free_port, serving

PROGRAM = ROOT / ".env/databases/bin/mysqld"


@contextlib.contextmanager
def mysql_server(directory):
    """With its default, durable settings, and a user `root` who has no password."""
    directory.mkdir(parents=True)
    command = [PROGRAM, "--no-defaults", f"--datadir={directory}/data"]
    command += ["--user=root"] if os.geteuid() == 0 else []
    subprocess.run([*command, "--initialize-insecure"], check=True, capture_output=True)
    port = free_port()
    command += [f"--port={port}", "--bind-address=127.0.0.1", "--mysqlx=OFF", "--socket=mysql.sock"]
    log = directory / "server.log"
    with serving(
        command, port, directory, lambda _: "ready for connections" in log.read_text()
    ) as server:
        yield server
