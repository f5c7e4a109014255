"""Takes the build environment's path out of the bundled files.

conda writes it into each library as the place to look for plug-ins, settings and certificates.
On another machine anyone might make that directory, and so put code into Skep.
"""

import re

AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
# Only root could make it.
NOWHERE = "/nonexistent"

# Where to look instead of these paths in the environment. $ORIGIN is lib/skep, and is right only
# for a path that goes straight to dlopen. tools/bundled.h tells the other libraries.
PLACES = {
    "etc": "/etc",  # libpq's pg_service.conf
    "lib/krb5/plugins": "$ORIGIN/krb5/plugins",
    "lib/mariadb/plugin": "$ORIGIN/mariadb/plugin",
    "ssl/cacert.pem": AUTHORITIES,  # libcurl
    "ssl/cert.pem": AUTHORITIES,  # OpenSSL
    "ssl/certs": "/etc/ssl/certs",
}


def without_prefix(contents, prefix):
    """Returns as many bytes, with everything else where it was."""

    def redirect(found):
        place = PLACES[found[1].decode()].encode()
        if len(place) >= len(found[0]):
            raise SystemExit(f"there is no room for {place.decode()} in place of {found[0]}")
        return place.ljust(len(found[0]), b"\0")

    # The zeros after a path are what is left of conda's long placeholder.
    paths = "|".join(map(re.escape, PLACES)).encode()
    contents = re.sub(re.escape(prefix) + b"/(" + paths + b")\0+", redirect, contents)
    if len(prefix) < len(NOWHERE):
        raise SystemExit(f"{prefix.decode()} is too short a path to replace")
    return contents.replace(prefix, NOWHERE.encode().ljust(len(prefix), b"/"))


def remove_prefix(files, prefix):
    for file in files:
        contents = file.read_bytes()
        if bytes(prefix) in contents:
            file.write_bytes(without_prefix(contents, bytes(prefix)))
