"""Logs Hive's JDBC driver and PyHive in to HiveServer2, in every way that it has."""

import argparse
import contextlib
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pyhive import hive
from thrift.transport.TTransport import TTransportException

import tally
from checks import Checks
from peers import credentials, jdbc, kerberos
from peers.credentials import STORE_PASSWORD, JwtSigner
from peers.skep import PROGRAM, hiveserver2

HERE = Path(__file__).parent
DRIVER = jdbc.driver(jdbc.DRIVERS[-1])
PRINCIPAL = f"hive/localhost@{kerberos.REALM}"
PASSWORD = "alice's password"
BOTH_PORTS = ["hive.server2.transport.mode=all", "hive.server2.thrift.http.port=0"]


def fetch():
    DRIVER.fetch()


def settings_by_server(work, kdc, signer):
    credentials.make_keystore(work / "server.p12", work / "servers.p12")
    subprocess.run([PROGRAM, "passwd", work / "users", "alice"], input=PASSWORD.encode())
    (work / "jwks.json").write_text(signer.key_set())
    tls = [
        "hive.server2.use.SSL=true",
        f"hive.server2.keystore.path={work}/server.p12",
        f"hive.server2.keystore.password={STORE_PASSWORD}",
    ]
    passwords = [f"skep.hiveserver2.password.file={work}/users"]
    more = [
        f"hive.server2.authentication.jwt.jwks.url=file://{work}/jwks.json",
        "hadoop.proxyuser.alice.users=bob",
        "hadoop.proxyuser.alice.hosts=127.0.0.1",
    ]
    tickets = [
        "hive.server2.authentication=KERBEROS",
        f"hive.server2.authentication.kerberos.principal={PRINCIPAL}",
        f"hive.server2.authentication.kerberos.keytab={kdc.add(PRINCIPAL)}",
        f"hive.server2.authentication.spnego.keytab={kdc.add('HTTP/localhost')}",
    ]
    private = [*tickets, "hive.server2.thrift.sasl.qop=auth-conf"]
    return {
        "open": [],
        "clear": passwords,
        "passwords": passwords + more + tls,
        "kerberos": tickets,
        "private": private,
        "secure": private + tls,
    }


def http_port(server):
    while not (found := re.search(r":(\d+)/;transportMode=http", server.log.read_text())):
        time.sleep(0.01)
    return int(found[1])


def with_jdbc(work, servers, values):
    for name, server in servers.items():
        values.append(f"{name}=jdbc:hive2://localhost:{server.port}/default")
        http = f"{http_port(server)}/default;transportMode=http;httpPath=cliservice"
        values.append(f"{name}-http=jdbc:hive2://localhost:{http}")
    sources = [HERE / f"clients/{name}.java" for name in ("Checks", "JdbcLogins")]
    java = DRIVER.compile(work / "classes", *sources)
    command = [*java, "-Xmx256m", *(f"-D{value}" for value in values), "JdbcLogins"]
    passed, failed = tally.run("Hive's JDBC driver", command, cwd=work)
    if failed:
        print(*(server.log.read_text() for server in servers.values()), sep="\n")
    return passed, failed


def user_of(port, **options):
    try:
        with hive.connect("127.0.0.1", port, **options) as connection:
            cursor = connection.cursor()
            cursor.execute("SELECT current_user()")
            return cursor.fetchone()[0]
    except TTransportException as error:
        return "refused" if "wrong user name" in str(error) else error


def with_pyhive(servers):
    checks = Checks()
    anyone, clear = servers["open"], servers["clear"]
    checks.equal("NONE", user_of(anyone.port, username="carol"), "carol")
    checks.equal("NOSASL", user_of(anyone.port, username="carol", auth="NOSASL"), "carol")
    checks.equal("HTTP", user_of(http_port(anyone), username="carol", scheme="http"), "carol")
    for password, expected in ((PASSWORD, "alice"), ("wrong", "refused")):
        login = {"username": "alice", "password": password}
        checks.equal("a password", user_of(clear.port, auth="CUSTOM", **login), expected)
    login = {"username": "alice", "password": PASSWORD, "auth": "BASIC", "scheme": "http"}
    checks.equal("a password over HTTP", user_of(http_port(clear), **login), "alice")
    logs = "".join(server.log.read_text() for server in servers.values())
    checks.equal("a client that closes is logged", "TLS failed" in logs, False)
    # Every JWT starts with the last.
    checks.equal("secrets in logs", [s for s in (PASSWORD, STORE_PASSWORD, "eyJ") if s in logs], [])
    return checks.passed, checks.failed


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    fetch()
    with contextlib.ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="logins")))
        kdc = stack.enter_context(kerberos.kdc(work / "kdc"))
        kdc.add("alice")
        signer = JwtSigner(work / "provider.key")
        servers = {
            name: stack.enter_context(hiveserver2(work / name, *BOTH_PORTS, *settings))
            for name, settings in settings_by_server(work, kdc, signer).items()
        }
        values = [f"store={STORE_PASSWORD}", f"password={PASSWORD}", f"jwt={signer.sign('dora')}"]
        values.append(f"java.security.krb5.conf={kdc.directory}/krb5.conf")
        return tally.finish([with_jdbc(work, servers, values), with_pyhive(servers)])


if __name__ == "__main__":
    sys.exit(main())
