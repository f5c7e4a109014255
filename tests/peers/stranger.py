"""An unpacked archive, as a user without rights has it on a machine that never built Skep."""

import re
import subprocess
import tarfile

from peers.processes import ROOT, free_port, serving
from peers.skep import has_started

# That machine has no checkout and no time zones, and trusts only the test's own authority.
CONFINE = """
mount -t tmpfs none "$1"
[ ! -d /usr/share/zoneinfo ] || mount -t tmpfs none /usr/share/zoneinfo
mount --bind "$2" /etc/ssl/certs
shift 2
exec unshare --map-user=1000 --map-group=1000 env -i "$@"
"""


class Stranger:
    def __init__(self, archive, home):
        self.home = home
        with tarfile.open(archive) as packed:
            packed.extractall(home, filter="tar")
        self.root = (home / archive.name.removesuffix(".tar.gz")).rename(home / "moved here")
        self.authorities = home / "authorities/ca-certificates.crt"
        self.authorities.parent.mkdir()
        self.loader_logs = home / "loader"
        self.loader_logs.mkdir()

    def command(self, program, *arguments, **variables):
        variables |= {"HOME": self.home, "PATH": "/usr/bin:/bin", "LD_DEBUG": "libs"}
        variables |= {"LD_DEBUG_OUTPUT": self.loader_logs / "log"}
        variables |= {"AWS_EC2_METADATA_DISABLED": "true"}
        confined = ["unshare", "--mount", "sh", "-ec", CONFINE, "-", ROOT, self.authorities.parent]
        settings = [f"{name}={value}" for name, value in variables.items()]
        return [*confined, *settings, self.root / program, *arguments]

    def run(self, program, *arguments, **variables):
        """Returns what it printed, after its errors if it failed."""
        command = self.command(program, *arguments, **variables)
        result = subprocess.run(command, cwd=self.home, capture_output=True, text=True)
        return (result.stderr if result.returncode else "") + result.stdout

    def serve(self, name, *arguments, **variables):
        port, directory = free_port(), self.home / name
        variables["XDG_DATA_HOME"] = directory
        command = self.command("bin/skep", "serve", f"--port={port}", *arguments, **variables)
        return serving(command, port, directory, lambda _: has_started(directory))

    def loader_log(self):
        """Every path that the dynamic loader has tried, in any program."""
        return "".join(log.read_text() for log in self.loader_logs.iterdir())

    def loaded(self):
        return set(re.findall(r"calling init: (.*)", self.loader_log()))
