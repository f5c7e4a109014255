"""Compiling and configuring Java programs."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from peers.maven import Jars
from peers.processes import ROOT

JAVA_8 = ROOT / ".env/java8/bin/java"
# Hive 4 reaches into these by reflection.
JAVA_17 = ["java", *(f"--add-opens=java.base/java.{p}=ALL-UNNAMED" for p in ("net", "util"))]
# The first option alone would shrink the code cache to 48 MB, and a JVM that fills it can hang.
QUICK_COMPILER = ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"]
QUICK_START = ["-XX:+UseSerialGC", *QUICK_COMPILER]


@dataclass
class Runtime:
    class_path: list
    java_8: bool = False

    def fetch(self):
        for entry in self.class_path:
            if isinstance(entry, Jars):
                entry.fetch()

    def compile(self, directory, *sources):
        """Returns the start of a command that has `directory` first on its class path."""
        directory.mkdir(parents=True, exist_ok=True)
        places = ":".join(map(str, [directory, *self.class_path]))
        command = ["javac", *(f"-J{option}" for option in QUICK_START), "-proc:none", "-nowarn"]
        command += ["--release", "8" if self.java_8 else "17", "-encoding", "UTF-8"]
        command += ["-cp", places, "-d", directory, *sources]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        return [*([JAVA_8] if self.java_8 else JAVA_17), *QUICK_START, "-cp", places]


def write_site_file(directory: Path, settings):
    """`settings` are KEY=VALUE. Hive reads the file if `directory` is on its class path."""
    pairs = (escape(setting).split("=", 1) for setting in settings)
    body = "".join(f"<property><name>{k}</name><value>{v}</value></property>\n" for k, v in pairs)
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "hive-site.xml").write_text(f"<configuration>\n{body}</configuration>\n")
