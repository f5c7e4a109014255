"""Logs Hive's Java clients in: with Kerberos, tokens, passwords, certificates and JWTs."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import tally
from checks import Checks
from peers import credentials, kerberos
from peers.clients import client
from peers.credentials import STORE_PASSWORD, JwtSigner
from peers.processes import free_port, serving
from peers.skep import PROGRAM, has_started

HERE = Path(__file__).parent
NEWEST = "4.1.0"
RUNTIMES = {version: client(version) for version in ("2.3.10", "3.1.3", NEWEST)}
PRINCIPAL = f"hive/localhost@{kerberos.REALM}"
PASSWORD = "alice's pässword"


def fetch():
    for runtime in RUNTIMES.values():
        runtime.fetch()


def serve_command(work, port, settings):
    command = [PROGRAM, "serve", f"--port={port}", f"--store=sqlite:{work}/catalog.db"]
    return [*command, f"--warehouse={work}/warehouse", *(f"--hiveconf={s}" for s in settings)]


@contextlib.contextmanager
def replicas(work, **settings_by_name):
    """Servers on one store. Yields NAME=URI for each."""
    with contextlib.ExitStack() as stack:
        addresses = []
        for name, settings in settings_by_name.items():
            port, directory = free_port(), work / name
            command = serve_command(work, port, settings)
            server = stack.enter_context(
                serving(command, port, directory, lambda _, place=directory: has_started(place))
            )
            addresses.append(f"{name}={server.uri}")
        yield addresses


def run(work, version, name, values, **variables):
    """Runs clients/NAME.java, which gets `values`, each KEY=VALUE, as system properties."""
    sources = [HERE / f"clients/{s}.java" for s in ("Checks", "Clients", "Logins", name)]
    java = RUNTIMES[version].compile(work / version, *sources)
    command = [*java, *(f"-D{value}" for value in values), f"-Dhive={version}", name]
    title = f"{name} on Hive's {version} client"
    return tally.run(title, command, cwd=work, env={**os.environ, **variables})


def make_keystores(work):
    """Returns the settings for a server with TLS."""
    credentials.make_keystore(work / "server.p12", work / "servers.p12")
    credentials.make_keystore(work / "alice.p12", work / "clients.p12")
    long_ago = ["-startdate", "-10d", "-validity", "1"]
    credentials.make_keystore(work / "expired.p12", work / "clients.p12", *long_ago)
    credentials.make_keystore(work / "stranger.p12", None, "-dname", "CN=alice")
    credentials.make_keystore(work / "old.jks", None, "-storetype", "JKS")
    return [
        "hive.metastore.use.SSL=true",
        f"hive.metastore.keystore.path={work}/server.p12",
        f"hive.metastore.keystore.password={STORE_PASSWORD}",
    ]


def with_kerberos(work, tls):
    with kerberos.kdc(work / "kdc") as kdc:
        for principal in ("alice", "engine/localhost", "other/localhost"):
            kdc.add(principal)
        kdc.add_with_expired_ticket("late")
        settings = [
            "hive.metastore.sasl.enabled=true",
            f"hive.metastore.kerberos.principal={PRINCIPAL}",
            f"hive.metastore.kerberos.keytab.file={kdc.add(PRINCIPAL)}",
            "hadoop.proxyuser.engine.users=bob",
            "hadoop.proxyuser.engine.hosts=127.0.0.1",
        ]
        with replicas(
            work,
            authentication=settings,
            integrity=[*settings, "hadoop.rpc.protection=integrity"],
            privacy=[*settings, "hadoop.rpc.protection=privacy"],
            any=[*settings, "hadoop.rpc.protection=authentication,integrity,privacy"],
            brief=[*settings, "hive.cluster.delegation.token.renew-interval=1ms"],
            secure=[*settings, *tls],
        ) as addresses:
            values = [*addresses, f"java.security.krb5.conf={kdc.directory}/krb5.conf"]
            for version in RUNTIMES:
                yield run(work, version, "KerberosLogins", [*values, f"store={STORE_PASSWORD}"])


def without_kerberos(work, tls):
    subprocess.run([PROGRAM, "passwd", work / "passwords", "alice"], input=PASSWORD.encode())
    signer = JwtSigner(work / "provider.key")
    (work / "jwks.json").write_text(signer.key_set())
    logins = [
        f"skep.password.file={work}/passwords",
        "metastore.authentication=JWT",
        f"metastore.authentication.jwt.jwks.url=file://{work}/jwks.json",
        "skep.jwt.audience=skep",
    ]
    certificates = [
        f"skep.tls.client.authorities={work}/clients.p12",
        f"hive.metastore.truststore.password={STORE_PASSWORD}",
        "skep.tls.client.login=true",
    ]
    values = [
        f"store={STORE_PASSWORD}",
        f"password={PASSWORD}",
        f"expired={signer.sign('alice', -1)}",
        f"forged={JwtSigner(work / 'other.key').sign('alice')}",
    ]
    with replicas(
        work, open=[], tls=tls, clear=logins, both=logins + tls, mutual=tls + certificates
    ) as addresses:
        yield run(work, NEWEST, "OtherLogins", addresses + values, HMS_JWT=signer.sign("alice"))


def check_messages(work, tls):
    checks = Checks()
    logs = "".join(log.read_text() for log in work.glob("*/server.log"))
    checks.equal("refusals are logged", "refused a login" in logs, True)
    # Every JWT starts with the last.
    checks.equal("secrets in logs", [s for s in (PASSWORD, STORE_PASSWORD, "eyJ") if s in logs], [])
    command = serve_command(work, 0, [*tls, f"hive.metastore.keystore.path={work}/old.jks"])
    errors = subprocess.run(command, capture_output=True, text=True, timeout=60).stderr
    checks.equal("a JKS file is explained", "keytool -importkeystore" in errors, True)
    return checks.passed, checks.failed


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    fetch()
    with tempfile.TemporaryDirectory(prefix="security") as name:
        work = Path(name)
        tls = make_keystores(work)
        tallies = [*with_kerberos(work, tls), *without_kerberos(work, tls)]
        return tally.finish([*tallies, check_messages(work, tls)])


if __name__ == "__main__":
    sys.exit(main())
