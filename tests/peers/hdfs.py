"""Hadoop's own name nodes and data node, with or without Kerberos."""

import contextlib
import json
import os
import socket
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from peers.java import Runtime, write_site_file
from peers.maven import Jars
from peers.processes import PRIVATE, ROOT, free_port, serving

JARS = Jars("hdfs")
TOOLS = ROOT / ".env/build"
REALM = "STORAGE.TEST"


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def kdc(directory):
    """MIT's, which this process and its children then use. Yields a keytab of all principals."""
    directory.mkdir(parents=True)
    port, keytab, profile = free_port(), directory / "all.keytab", directory / "krb5.conf"
    text = f"""
        [libdefaults]
        default_realm = {REALM}
        dns_lookup_kdc = false
        dns_canonicalize_hostname = false
        qualify_shortname = ""
        udp_preference_limit = 1
        [realms]
        {REALM} = {{
            kdc = 127.0.0.1:{port}
            kdc_listen = 127.0.0.1:{port}
            kdc_tcp_listen = 127.0.0.1:{port}
            database_name = {directory}/principals
            key_stash_file = {directory}/stash
        }}
    """
    profile.write_text(textwrap.dedent(text))
    os.environ.update(
        KRB5_CONFIG=str(profile), KRB5_KDC_PROFILE=str(profile), KRB5CCNAME=f"{directory}/none"
    )
    commands = [["kdb5_util", "create", "-s", "-P", "master"]]
    for name in ("hdfs/localhost", "HTTP/localhost", "hive/localhost"):
        commands += [["kadmin.local", "addprinc", "-randkey", name]]
        commands += [["kadmin.local", "ktadd", "-k", keytab, name]]
    for program, *arguments in commands:
        subprocess.run([TOOLS / "sbin" / program, *arguments], check=True, capture_output=True)
    with serving([TOOLS / "sbin/krb5kdc", "-n"], port, directory, accepts):
        yield keytab


def secure_settings(keytab):
    settings = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
        "hadoop.http.authentication.kerberos.keytab": keytab,
        "dfs.web.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
        "dfs.block.access.token.enable": "true",
        "ignore.secure.ports.for.testing": "true",
        "hadoop.proxyuser.hive.hosts": "*",
        "hadoop.proxyuser.hive.users": "alice,bob",
    }
    for node in ("namenode", "datanode"):
        settings[f"dfs.{node}.kerberos.principal"] = f"hdfs/localhost@{REALM}"
        settings[f"dfs.{node}.keytab.file"] = keytab
    return settings


@dataclass
class Cluster:
    """The name service `main`. Its methods act as the superuser."""

    directory: Path
    settings: dict
    control_port: int
    keytab: Path | None
    active: str = "b"

    @property
    def site_file(self):
        return self.directory / "hive-site.xml"

    def address(self, kind, node):
        return self.settings[f"dfs.namenode.{kind}-address.main.{node}"]

    def call(self, method, path, contents=None, **parameters):
        command = ["curl", "-sL", "--fail-with-body", "--noproxy", "*", "-X", method]
        environment = {**os.environ, "KRB5CCNAME": "MEMORY:"}
        if self.keytab:
            command += ["--negotiate", "-u", ":"]
            environment["KRB5_CLIENT_KTNAME"] = str(self.keytab)  # Its first principal counts.
        else:
            parameters["user.name"] = "hdfs"
        if contents is not None:
            command += ["-H", "Content-Type: application/octet-stream", "--data-binary", contents]
        url = f"http://{self.address('http', self.active)}/webhdfs/v1{quote(path)}"
        command.append(f"{url}?{urlencode(parameters)}")
        result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
        if result.returncode != 0 and "FileNotFoundException" not in result.stdout:
            raise SystemExit(f"HDFS refuses {method} {path}: {result.stdout[:2000]}")
        return json.loads(result.stdout or "{}")

    def make_directory(self, path, owner, mode):
        self.call("PUT", path, op="MKDIRS")
        self.call("PUT", path, op="SETOWNER", owner=owner)
        self.call("PUT", path, op="SETPERMISSION", permission=mode)

    def write(self, path, contents="data"):
        self.call("PUT", path, contents, op="CREATE")

    def owner(self, path):
        """None if it is missing."""
        return self.call("GET", path, op="GETFILESTATUS").get("FileStatus", {}).get("owner")

    def files(self, path):
        """At any depth, relative to `path`."""
        found = []
        listing = self.call("GET", path, op="LISTSTATUS").get("FileStatuses", {})
        for entry in listing.get("FileStatus", []):
            name = entry["pathSuffix"]
            is_file = entry["type"] == "FILE"
            found += [name] if is_file else [f"{name}/{f}" for f in self.files(f"{path}/{name}")]
        return found

    def fail_over(self):
        with socket.create_connection(("127.0.0.1", self.control_port)) as control:
            control.sendall(b"!")
            control.recv(1)
        self.active = "a"


@contextlib.contextmanager
def hdfs_cluster(directory, keytab=None):
    """With a `keytab` from `kdc`, it takes Kerberos alone."""
    if PRIVATE not in os.environ:
        raise RuntimeError("HDFS may run only in a private network")
    settings = {
        "fs.defaultFS": "hdfs://main",
        "dfs.nameservices": "main",
        "dfs.ha.namenodes.main": "a,b",
        "dfs.client.failover.proxy.provider.main": "org.apache.hadoop.hdfs.server.namenode.ha."
        "ConfiguredFailoverProxyProvider",
        "dfs.replication": "1",
        "dfs.ls.limit": "3",  # So that listings have pages.
        **(secure_settings(keytab) if keytab else {}),
    }
    for node in "ab":
        for kind in ("rpc", "http"):
            settings[f"dfs.namenode.{kind}-address.main.{node}"] = f"localhost:{free_port()}"
    cluster = Cluster(directory, settings, free_port(), keytab)
    write_site_file(directory, [f"{key}={value}" for key, value in settings.items()])
    command = Runtime([JARS]).compile(
        directory / "classes", Path(__file__).with_name("MiniHdfs.java")
    )
    if keytab:
        command.append(f"-Djava.security.krb5.conf={os.environ['KRB5_CONFIG']}")
    else:
        command.append("-DHADOOP_USER_NAME=hdfs")
    command += ["-Xmx700m", "MiniHdfs", cluster.site_file, str(cluster.control_port)]
    with serving(command, cluster.control_port, directory, accepts):
        yield cluster
