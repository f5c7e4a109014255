"""Jars from Maven Central. Fetch them before leaving the real network."""

import shutil
import subprocess
import tarfile
from dataclasses import dataclass, field
from pathlib import Path

from peers.processes import ROOT

COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
SYSTEM_TRUST = Path("/etc/ssl/certs/java/cacerts")


@dataclass
class Jars:
    """What NAME.pom.xml lists, given these values for its properties."""

    name: str
    properties: dict = field(default_factory=dict)

    @property
    def directory(self):
        return ROOT / ".env/jars" / "-".join([self.name, *self.properties.values()])

    def __str__(self):
        """As an entry of a class path."""
        return f"{self.directory}/*"

    def fetch(self):
        pom, fetched = Path(__file__).with_name(f"{self.name}.pom.xml"), self.directory / "pom.xml"
        if fetched.exists() and fetched.read_text() == pom.read_text():
            return
        shutil.rmtree(self.directory, ignore_errors=True)
        options = {**self.properties, "outputDirectory": self.directory}
        if SYSTEM_TRUST.exists():  # The environment's Java does not know a site's own authorities.
            options["javax.net.ssl.trustStore"] = SYSTEM_TRUST
        defined = [f"-D{key}={value}" for key, value in options.items()]
        subprocess.run(["mvn", "-B", "-q", "-f", pom, COPY, *defined], check=True)
        for path in self.directory.glob("*.tar.gz"):
            with tarfile.open(path) as archive:
                archive.extractall(self.directory, filter="data")
        shutil.copy(pom, fetched)
