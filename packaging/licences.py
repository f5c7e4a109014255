"""Gathers the licences of the conda packages whose code or data is in the archive."""

import json
import re
import shutil
from pathlib import Path

# Their code is in the programs, so no bundled file shows them.
HEADERS_ONLY = {"cli11", "cpp-httplib", "jwt-cpp", "libboost-headers", "nlohmann_json"}
COPYLEFT = re.compile(r"GPL|MPL|EPL|CDDL|SSPL")
INTRODUCTION = """\
# What the archive bundles

Each is conda-forge's build. Its licence is in the folder of its name, and its recipe, which gives
its source and patches, is in the feedstock of the project at https://github.com/conda-forge. The
shared libraries in `lib/skep` were stripped, and the search paths in them changed.

Those in bold are under a copyleft licence. Each is a shared library that you may replace.

| Package | Version | Licence |
|---|---|---|
"""


def packages_of(environment, bundled):
    """`bundled` names the files in lib/skep, where they lie under their own names."""
    records = [json.loads(file.read_text()) for file in environment.glob("conda-meta/*.json")]
    owners = {
        path: record["name"]
        for record in records
        for path in record["files"]
        if path.startswith(("lib/", "share/terminfo/", "share/zoneinfo/"))
    }
    names = set(HEADERS_ONLY)
    for name in bundled:
        places = [f"{folder}/{name}" for folder in ("lib", "lib/mariadb", "share")]
        found = [owners[place] for place in places if place in owners]
        if not found:
            raise SystemExit(f"no package of {environment} has {name}")
        names.add(found[0])
    return sorted((r for r in records if r["name"] in names), key=lambda r: r["name"])


def info_of(package):
    info = Path(package["extracted_package_dir"], "info")
    if not info.is_dir():
        raise SystemExit(f"{info} has left conda's cache; remove .env/build and try again")
    return info


def copy_licence(environment, package, target):
    info = info_of(package)
    if (info / "licenses").is_dir():
        shutil.copytree(info / "licenses", target)
    for path in package["files"]:
        if path.startswith("share/licenses/"):
            target.mkdir(exist_ok=True)
            shutil.copy(environment / path, target)
    if package["license"].startswith("GPL-3.0"):  # GCC's libraries come with only the exception.
        linker = next(environment.glob("conda-meta/ld_impl_*.json"))
        shutil.copy(info_of(json.loads(linker.read_text())) / "licenses/COPYING3", target)
    if not target.exists() and package["license"] != "blessing":  # SQLite's public domain
        raise SystemExit(f"{package['name']} comes with no licence")


def write_licences(environment, bundled, directory):
    directory.mkdir(parents=True)
    rows = []
    for package in packages_of(environment, bundled):
        name, licence = package["name"], package["license"]
        copy_licence(environment, package, directory / name)
        title = f"**{name}**" if COPYLEFT.search(licence) else name
        rows.append(f"| {title} | {package['version']} | {licence} |\n")
    (directory / "README.md").write_text(INTRODUCTION + "".join(rows))
