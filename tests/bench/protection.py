"""What TLS, a login and authorization cost a client."""

import collections
import contextlib
import statistics
import subprocess

from peers.credentials import openssl
from peers.processes import ROOT
from peers.skep import PROGRAM, skep_server


def variants(work):
    """By name, the settings of the server and of the client."""
    certificate, key, passwords = work / "tls.crt", work / "tls.key", work / "passwords"
    request = "req -x509 -newkey rsa:2048 -noenc -subj /CN=skep -addext subjectAltName=IP:127.0.0.1"
    openssl(*request.split(), "-keyout", key, "-out", certificate)
    subprocess.run([PROGRAM, "passwd", passwords, "etl"], input=b"password\n", check=True)
    tls = ["metastore.use.SSL=true", f"skep.tls.certificate={certificate}", f"skep.tls.key={key}"]
    trusting = ["metastore.use.SSL=true", f"metastore.truststore.path={certificate}"]
    logins = [*tls, f"skep.password.file={passwords}"]
    login = [*trusting, "metastore.client.auth.mode=PLAIN", "metastore.client.plain.username=etl"]
    login.append("skep.client.password=password")
    return {
        "Plain": ([], []),
        "TLS": (tls, trusting),
        "TLS, password and authorization": (logins, login),
        "The same over HTTP": (logins, [*login, "metastore.client.thrift.transport.mode=http"]),
    }


def measure(work, rounds):
    """The median calls a second, by call and variant."""
    rates = collections.defaultdict(lambda: collections.defaultdict(list))
    with contextlib.ExitStack() as stack:
        commands = {}
        for number, (name, (settings, client)) in enumerate(variants(work).items()):
            server = stack.enter_context(skep_server(work / f"protected{number}", *settings))
            commands[name] = [ROOT / "build/bin/skep-client-calls", server.uri, "db", *client]
        for _ in range(rounds):
            for name, command in commands.items():
                for line in subprocess.check_output(command, text=True).splitlines():
                    call, rate = line.split("\t")
                    rates[call][name].append(float(rate))
    return {
        call: {name: statistics.median(values) for name, values in by_name.items()}
        for call, by_name in rates.items()
    }
