"""Builds the client's example as a user would, with Debian's own compiler and Thrift, and runs it.

It does so twice, from the last commit: against an installed package, and by FetchContent.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from checks import Checks
from peers.processes import ROOT
from run_client import check_example

PACKAGES = [
    "cmake",
    "g++",
    "git",
    "libboost-dev",
    "libpugixml-dev",
    "libsasl2-dev",
    "libssl-dev",
    "libthrift-dev",
    "make",
    "pkg-config",
    "thrift-compiler",
]
# Nothing of a conda environment may help.
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}


def require_packages():
    def is_installed(package):
        command = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
        return subprocess.run(command, capture_output=True, text=True).stdout == "installed"

    missing = [name for name in PACKAGES if not (shutil.which("dpkg-query") and is_installed(name))]
    if missing:
        raise SystemExit(f"this test needs Debian's packages: apt-get install {' '.join(missing)}")


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout.strip()


def build(source, directory, *definitions):
    run("cmake", "-S", source, "-B", directory, *definitions)
    run("cmake", "--build", directory, "--parallel", str(len(os.sched_getaffinity(0))))


def check_installed(checks, work, example):
    source, library, prefix = work / "source", work / "library", work / "moved prefix"
    run("git", "clone", "--quiet", ROOT, source)
    build(source, library, "-DSKEP_BUILD_SERVER=OFF", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON")
    run("cmake", "--install", library, "--prefix", work / "prefix")
    (work / "prefix").rename(prefix)
    shutil.copytree(source / "examples", example)
    shutil.rmtree(source)
    shutil.rmtree(library)
    build(example, work / "installed", f"-DCMAKE_PREFIX_PATH={prefix}")
    check_example(checks, "from an install", work / "installed/skep-example", ENVIRONMENT)


def check_fetched(checks, work, example):
    revision = run("git", "-C", ROOT, "rev-parse", "HEAD")
    directory = work / "fetched"
    build(example, directory, f"-DSKEP_REPOSITORY=file://{ROOT}", f"-DSKEP_REVISION={revision}")
    check_example(checks, "by FetchContent", directory / "skep-example", ENVIRONMENT)
    libraries = sorted(path.name for path in directory.rglob("*.a"))
    checks.equal(
        "a subproject is the client alone", libraries, ["libskep_client.a", "libskep_idl.a"]
    )


def main():
    checks = Checks(__doc__)
    require_packages()
    with tempfile.TemporaryDirectory(prefix="packaging") as name:
        work = Path(name)
        check_installed(checks, work, work / "example")
        check_fetched(checks, work, work / "example")
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
