"""Child processes that are always stopped again, and a private network to run them in."""

import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PRIVATE = "SKEP_PRIVATE_NETWORK"

# A shell has its background jobs ignore it, and so would the programs that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.update(AWS_EC2_METADATA_DISABLED="true", LC_ALL="C.UTF-8", TZ="UTC")
for variable in ("HADOOP_CONF_DIR", "HADOOP_HOME", "HIVE_CONF_DIR", "HIVE_HOME", "METASTORE_PORT"):
    os.environ.pop(variable, None)


def enter_private_network():
    """Runs this script again in a network namespace that has only a loopback interface."""
    if PRIVATE in os.environ:
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        socket.sethostname("localhost")
        return
    command = ["unshare", "--map-root-user", "--net", "--uts", sys.executable, *sys.argv]
    path = os.environ["PATH"] + ":/usr/sbin:/sbin"
    os.execvpe(command[0], command, {**os.environ, PRIVATE: "1", "PATH": path})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def answers_thrift(port):
    name = b"get_all_databases"
    try:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(struct.pack(">II", 0x80010001, len(name)) + name + bytes(5))
            reply = connection.recv(4096)
            return b"default" in reply or len(reply) == 4096  # Many names may come before it.
    except OSError:
        return False


@dataclass
class Server:
    port: int
    pid: int
    start_seconds: float
    log: Path

    @property
    def uri(self):
        return f"thrift://127.0.0.1:{self.port}"

    def resident_megabytes(self):
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextlib.contextmanager
def serving(command, port, directory, is_ready=answers_thrift):
    """Runs a server in `directory` and yields once it answers."""
    directory.mkdir(parents=True, exist_ok=True)
    log = directory / "server.log"
    with log.open("a") as output:
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=directory, stdout=output, stderr=output)
    try:
        while not is_ready(port):
            waited = time.monotonic() - started
            if process.poll() is not None or waited > 180:
                raise SystemExit(f"{command[0]} did not start:\n{log.read_text()[-4000:]}")
            time.sleep(max(0.001, waited / 100))
        yield Server(port, process.pid, time.monotonic() - started, log)
    finally:
        process.terminate()
        process.wait()
