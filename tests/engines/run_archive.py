"""Uses the archive of `./dev package` as a stranger would, with the checkout hidden."""

import argparse
import contextlib
import http.server
import os
import pty
import re
import ssl
import subprocess
import sys
import tarfile
import tempfile
import threading
from pathlib import Path

import tally
from checks import Checks
from peers import kerberos, seaweed
from peers.credentials import JwtSigner, openssl
from peers.mysql import mysql_server
from peers.processes import ROOT, enter_private_network, free_port
from peers.skep import mysql_store
from peers.stranger import Stranger
from run_client import check_example

HERE = Path(__file__).parent
ENVIRONMENT = ROOT / ".env/build"
# The C library. systemd's name service brings libcap, and the AWS SDK uses libnuma if it is there.
SYSTEMS_OWN = re.compile(r"ld-linux.*|lib(c|dl|m|pthread|resolv|rt|nss_\w+|cap|numa)\.so\.\d")
LOADED_BY_NAME = {"libskep_arrow.so", "libgssapiv2.so", "spake.so", "caching_sha2_password.so"}


def hiveconf(*settings):
    return [f"--hiveconf={setting}" for setting in settings]


def sql(stranger, text, *arguments):
    return stranger.run("compat/hive", "-S", "-e", text, *arguments)


def check_contents(checks, archive):
    with tarfile.open(archive) as packed:
        files = [member for member in packed if member.isfile()]
        naming = [f.name for f in files if bytes(ENVIRONMENT) in packed.extractfile(f).read()]
    checks.equal("no file names the build's environment", naming, [])
    checks.equal("all may read, and none write", {f.mode & 0o066 for f in files}, {0o044})
    names = {file.name.split("/", 1)[1] for file in files}
    wanted = {f"share/doc/skep/{name}" for name in ("docs/install.md", "licences/icu/LICENSE")}
    wanted |= {"share/skep/skep.service", "share/zsh/site-functions/_skep"}
    checks.equal("what is missing", wanted - names, set())


def check_w3(checks, stranger, server):
    cities = ["beijing", "shanghai"] * 4
    (stranger.home / "t4.txt").write_text("".join(f"{i}\t{c}\n" for i, c in enumerate(cities)))
    for name, rows in (("old", "417\x01old\n"), ("new", "416\x01a\n417\x01b\n417\n")):
        (stranger.home / name).write_text(rows)
    script = f"""
        DROP TABLE kv;
        CREATE TABLE kv (k INT, v STRING);
        LOAD DATA INPATH '{stranger.home}/old' INTO TABLE kv;
        LOAD DATA INPATH '{stranger.home}/new' OVERWRITE INTO TABLE kv;
        SELECT * FROM kv
        WHERE k = 417;
        CREATE TABLE t4 (id INT, city STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';
        LOAD DATA LOCAL INPATH 't4.txt' INTO TABLE t4;
        SELECT city, count(*) FROM t4 WHERE city = 'beijing' GROUP BY city;"""
    rows = sql(stranger, script, "--uri", server.uri)
    checks.equal("loading and querying", rows, "417\tb\n417\tNULL\nbeijing\t4\n")
    trash = stranger.run("bin/skep", "trash", XDG_DATA_HOME=server.log.parent)
    checks.equal("the old files are in the trash", "default.kv_overwritten" in trash, True)
    for kind in ("AVRO", "ORC", "PARQUET"):
        script = f"""
            CREATE TABLE copy STORED AS {kind} AS
              SELECT city, CAST('2024-07-01 12:00:00' AS TIMESTAMP) AS t FROM t4;
            SELECT count(*), max(t) FROM copy WHERE city = 'beijing'; DROP TABLE copy"""
        checks.equal(kind, sql(stranger, script, "--uri", server.uri), "4\t2024-07-01 12:00:00\n")
    sql(stranger, "DROP TABLE kv; DROP TABLE t4", "--uri", server.uri)


def check_client_package(checks, stranger):
    """The build's environment stands for a user's own that has the same Thrift."""
    build = stranger.home / "example"
    variables = {"PATH": f"{ENVIRONMENT}/bin:/usr/bin:/bin", "CXX": "g++"}
    source = stranger.root / "share/doc/skep/examples"
    configure = ["-GNinja", "-S", source, "-B", build]
    configure.append(f"-DCMAKE_PREFIX_PATH={stranger.root};{ENVIRONMENT}")
    for arguments in (configure, ["--build", build]):
        subprocess.run(["cmake", *arguments], env=variables, check=True, stdout=sys.stderr)
    check_example(checks, "the client's package", build / "skep-example")


def check_programs(checks, stranger):
    zone = sql(stranger, "SELECT from_utc_timestamp('2024-07-01 12:00:00', 'Europe/Berlin')")
    checks.equal("a time zone", zone, "2024-07-01 14:00:00\n")
    checks.equal("schematool", "is valid" in stranger.run("compat/schematool", "-validate"), True)
    usage = stranger.run("compat/hiveserver2", "--help")
    checks.equal("hiveserver2", "skep hiveserver2 [OPTIONS]" in usage, True)
    sample = stranger.run("bin/skep", "settings", HIVE_CONF_DIR=stranger.root / "share/skep")
    checks.equal("the sample site file", "thrift://localhost:9083" in sample, True)
    keyboard, terminal = pty.openpty()
    command = stranger.command("bin/skep", "sql", TERM="xterm")
    os.write(keyboard, b"quit;\n")
    prompt = subprocess.run(
        command, stdin=terminal, stdout=terminal, stderr=subprocess.PIPE, timeout=60
    )
    checks.equal("the prompt knows its terminal", (prompt.returncode, prompt.stderr), (0, b""))


def check_completions(checks, stranger):
    script = """source "$0"; COMP_WORDS=(skep "$@"); COMP_CWORD=$#
        _skep skep "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    file = stranger.root / "share/bash-completion/completions/skep"
    for line, offered in {
        "se": "serve settings",
        "schema in": "init info",
        "schema init --d": "--dry-run",
        "sql --hive": "--hivevar --hiveconf",
        "sql --format t": "table tsv",
        "locks --json --a": "--abort-transaction",
    }.items():
        found = subprocess.check_output(["bash", "-c", script, file, *line.split()], text=True)
        checks.equal(f"completing skep {line}", found.strip(), offered)


@contextlib.contextmanager
def serving_https(body, certificate, key):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body.encode())

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http.server.HTTPServer(("127.0.0.1", free_port()), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://localhost:{server.server_port}/"
        server.shutdown()


def check_tls(checks, stranger):
    """OpenSSL in the client, and libcurl in the server, must find the system's authorities."""
    certificate, key = stranger.authorities, stranger.home / "server.key"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    openssl("req", "-x509", "-noenc", *subject, "-keyout", key, "-out", certificate)
    signer = JwtSigner(stranger.home / "provider.key")
    with serving_https(signer.key_set(), certificate, key) as url:
        settings = [f"skep.tls.certificate={certificate}", f"skep.tls.key={key}"]
        settings += ["metastore.use.SSL=true", f"metastore.authentication.jwt.jwks.url={url}"]
        with stranger.serve("tls", *hiveconf(*settings)) as server:
            login = ["metastore.client.auth.mode=JWT", "metastore.client.transport.mode=http"]
            login = hiveconf("metastore.use.SSL=true", *login)
            uri = f"--uri=thrift://localhost:{server.port}"
            listed = stranger.run("bin/skep", "ls", uri, *login, HMS_JWT=signer.sign("alice"))
    checks.equal("TLS, and a JWT whose keys are fetched", listed, "default\n")


def check_kerberos(checks, stranger):
    principal = f"hive/localhost@{kerberos.REALM}"
    with kerberos.kdc(stranger.home / "kdc") as kdc:
        variables = {name: value for name, value in os.environ.items() if name.startswith("KRB5")}
        settings = ["metastore.sasl.enabled=true", f"metastore.kerberos.principal={principal}"]
        settings = hiveconf(*settings, "hadoop.rpc.protection=privacy")
        keytab = hiveconf(f"metastore.kerberos.keytab.file={kdc.add(principal)}")
        with stranger.serve("kerberos", *settings, *keytab, **variables) as server:
            variables |= {"KRB5_CLIENT_KTNAME": kdc.add("alice"), "KRB5CCNAME": "MEMORY:alice"}
            listed = stranger.run("bin/skep", "ls", "--uri", server.uri, *settings, **variables)
    checks.equal("SASL with Kerberos", listed, "default\n")


def check_s3_and_mysql(checks, stranger):
    with (
        seaweed.s3_server(stranger.home / "s3") as s3,
        mysql_server(stranger.home / "mysql") as mysql,
    ):
        arguments = [f"--store={mysql_store(mysql)}", f"--warehouse=s3a://{seaweed.BUCKET}/w"]
        arguments += hiveconf(
            f"fs.s3a.endpoint=http://127.0.0.1:{s3.port}",
            "fs.s3a.endpoint.region=us-east-1",
            f"fs.s3a.access.key={seaweed.ACCESS_KEY}",
            f"fs.s3a.secret.key={seaweed.SECRET_KEY}",
        )
        script = "CREATE TABLE t AS SELECT 7; SELECT * FROM t"
        checks.equal("S3, with the store in MySQL", sql(stranger, script, *arguments), "7\n")
        checks.equal("the table's files", len(s3.files("/w/t")), 1)


def check_what_was_loaded(checks, stranger):
    checks.equal("the loader never tried the checkout", f"{ROOT}/" in stranger.loader_log(), False)
    loaded = [Path(path) for path in stranger.loaded()]
    foreign = [path for path in loaded if not path.is_relative_to(stranger.root)]
    checks.equal("the system's", [p for p in foreign if not SYSTEMS_OWN.fullmatch(p.name)], [])
    checks.equal("plug-ins never loaded", LOADED_BY_NAME - {path.name for path in loaded}, set())


def newest_archive():
    archives = list(ROOT.glob("build/skep-*.tar.gz"))
    if not archives:
        raise SystemExit("there is no archive: run ./dev package")
    return max(archives, key=lambda archive: archive.stat().st_mtime)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", type=Path, help="by default the newest in build/")
    archive = parser.parse_args().archive or newest_archive()
    enter_private_network()
    os.environ.update(LOGNAME="root", USER="root")  # As Java finds it there.
    checks = Checks()
    check_contents(checks, archive)
    with tempfile.TemporaryDirectory(prefix="archive") as home:
        stranger = Stranger(archive, Path(home))
        with stranger.serve("plain") as server:
            checks.uri = server.uri
            scenario = HERE / "spark/03-partitions.sql"
            command = [sys.executable, HERE / "run_spark.py", "--uri", server.uri, scenario]
            spark = tally.run("Spark", command)
            check_w3(checks, stranger, server)
            check_client_package(checks, stranger)
        for check in (check_programs, check_completions, check_tls, check_kerberos):
            check(checks, stranger)
        check_s3_and_mysql(checks, stranger)
        check_what_was_loaded(checks, stranger)
    return tally.finish([spark, (checks.passed, checks.failed)])


if __name__ == "__main__":
    sys.exit(main())
