"""Makes build/skep-VERSION-PLATFORM.tar.gz from the build. `./dev package` runs it."""

import platform
import subprocess
import tarfile
import tempfile
from pathlib import Path

from completions import write_completions
from licences import write_licences
from prefix import remove_prefix

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
ENVIRONMENT = ROOT / ".env/build"


def files_in(directory):
    return [path for path in directory.rglob("*") if path.is_file() and not path.is_symlink()]


def fill(tree):
    for component in ("server", "client"):
        command = ["cmake", "--install", BUILD, "--component", component, "--prefix", tree]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    remove_prefix(files_in(tree), ENVIRONMENT)
    private = tree / "lib/skep"
    bundled = [f.relative_to(private) for f in files_in(private) if "libskep_" not in f.name]
    write_licences(ENVIRONMENT, bundled, tree / "share/doc/skep/licences")
    write_completions(tree / "bin/skep", tree / "share")


def for_anyone(member):
    """Whatever the builder's account and umask, all may read it and only its owner write."""
    runs = member.isdir() or Path(member.name).parent.name == "bin"
    mode = 0o755 if runs else 0o644
    return member.replace(
        mode=mode, mtime=int(member.mtime), uid=0, gid=0, uname="root", gname="root", deep=False
    )


def main():
    version = subprocess.check_output([BUILD / "bin/skep", "--version"], text=True).split()[1]
    name = f"skep-{version}-linux-{platform.machine()}"
    with tempfile.TemporaryDirectory(prefix="package", dir=BUILD) as work:
        tree, archive = Path(work, name), Path(work, f"{name}.tar.gz")
        fill(tree)
        with tarfile.open(archive, "w:gz", compresslevel=6) as packed:
            packed.add(tree, name, filter=for_anyone)
        print(archive.replace(BUILD / archive.name))


if __name__ == "__main__":
    main()
