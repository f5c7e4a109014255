"""MIT's KDC on a loopback port. While it runs, child processes are given its configuration."""

import contextlib
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from peers.processes import ROOT, free_port, serving

PROGRAMS = ROOT / ".env/build"
REALM = "SKEP.TEST"
CONFIGURATION = """
[libdefaults]
  default_realm = {realm}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  udp_preference_limit = 1
[kdcdefaults]
  kdc_listen = ""
  kdc_tcp_listen = 127.0.0.1:{port}
[logging]
  default = STDERR
[realms]
  {realm} = {{
    kdc = 127.0.0.1:{port}
    database_name = {directory}/principals
    key_stash_file = {directory}/stash
  }}
"""


def run(program, *arguments):
    subprocess.run([PROGRAMS / program, *arguments], check=True, capture_output=True)


@dataclass
class Kdc:
    directory: Path

    def add(self, principal):
        """Returns its keytab, which is named after its first part."""
        keytab = self.directory / f"{principal.split('/')[0]}.keytab"
        run("sbin/kadmin.local", "-p", "admin", "addprinc", "-randkey", principal)
        run("sbin/kadmin.local", "-p", "admin", "ktadd", "-k", keytab, principal)
        return keytab

    def add_with_expired_ticket(self, user):
        """The ticket cache is USER.tickets. It is good for one second."""
        cache = self.directory / f"{user}.tickets"
        run("bin/kinit", "-k", "-t", self.add(user), "-l", "1s", "-c", cache, user)


@contextlib.contextmanager
def kdc(directory):
    directory.mkdir(parents=True)
    port, file = free_port(), directory / "krb5.conf"
    file.write_text(CONFIGURATION.format(realm=REALM, port=port, directory=directory))
    variables = {"KRB5_CONFIG": file, "KRB5_KDC_PROFILE": file, "KRB5RCACHEDIR": directory}
    variables["KRB5CCNAME"] = directory / "no tickets"

    def is_ready(_port):
        return "commencing" in (directory / "server.log").read_text()

    with mock.patch.dict(os.environ, {key: str(value) for key, value in variables.items()}):
        run("sbin/kdb5_util", "-P", "master", "create", "-s")
        with serving([PROGRAMS / "sbin/krb5kdc", "-n"], port, directory, is_ready):
            yield Kdc(directory)
