"""A real MySQL, for Skep to keep its store in."""

import contextlib
import os
import subprocess
from xml.etree import ElementTree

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


def query_mysql(server, database, sql):
    """Rows of text, with None for NULL. Names may be in double quotes."""
    command = [PROGRAM.with_name("mysql"), "--no-defaults", "--xml", "-h127.0.0.1", "-uroot"]
    command += [f"-P{server.port}", "--default-character-set=utf8mb4", database]
    command += ["--init-command=SET sql_mode = 'ANSI'", "-e", sql]
    rows = ElementTree.fromstring(
        subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    )
    is_null = "{http://www.w3.org/2001/XMLSchema-instance}nil"
    return [tuple(None if cell.get(is_null) else cell.text or "" for cell in row) for row in rows]
