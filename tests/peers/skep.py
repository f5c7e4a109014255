from peers.processes import ROOT, free_port, serving

PROGRAM = ROOT / "build/bin/skep"


def skep_server(directory, *settings):
    """`settings` are KEY=VALUE; the others have their defaults."""
    port = free_port()
    command = [PROGRAM, "serve", "--port", str(port), "--store", f"sqlite:{directory}/catalog.db"]
    command += ["--warehouse", directory / "warehouse"]
    return serving(command + [f"--hiveconf={setting}" for setting in settings], port, directory)
