import os
from pathlib import Path

from peers.processes import ROOT, free_port, serving

PROGRAM = Path(os.environ.get("SKEP_PROGRAM", ROOT / "build/bin/skep")).resolve()


def skep_server(directory, *settings):
    """`settings` are KEY=VALUE; the others have their defaults."""
    port = free_port()
    command = [PROGRAM, "serve", "--port", str(port), "--store", f"sqlite:{directory}/catalog.db"]
    command += ["--warehouse", directory / "warehouse"]
    return serving(command + [f"--hiveconf={setting}" for setting in settings], port, directory)
