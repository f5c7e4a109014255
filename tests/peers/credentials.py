"""Keystores as Java's users make them, and JWTs."""

import base64
import json
import subprocess
import time

from peers.java import QUICK_START
from peers.processes import ROOT

STORE_PASSWORD = "not for the log"


def keytool(store, *arguments):
    command = ["keytool", *(f"-J{option}" for option in QUICK_START), *arguments, "-noprompt"]
    command += ["-keystore", store, "-storepass", STORE_PASSWORD, "-keypass", STORE_PASSWORD]
    return subprocess.run(command, check=True, capture_output=True).stdout


def make_keystore(store, truststore=None, *options):
    """With a self-signed certificate named after the file, which `truststore` then trusts."""
    alias = ["-alias", store.stem]
    subject = ["-dname", f"CN={store.stem}", "-ext", "SAN=IP:127.0.0.1,DNS:localhost"]
    keytool(store, "-genkeypair", "-keyalg", "EC", *alias, *subject, *options)
    if truststore:
        certificate = store.with_suffix(".crt")
        keytool(store, "-exportcert", "-file", certificate, *alias)
        keytool(truststore, "-importcert", "-file", certificate, *alias)


def openssl(*arguments, data=None):
    command = [ROOT / ".env/build/bin/openssl", *arguments]
    return subprocess.run(command, input=data, check=True, capture_output=True).stdout


def encoded(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class JwtSigner:
    def __init__(self, key_file):
        self.key_file = key_file
        openssl("genrsa", "-out", key_file, "2048")

    def key_set(self):
        modulus = openssl("rsa", "-in", self.key_file, "-noout", "-modulus").decode().split("=")[1]
        key = {"kty": "RSA", "kid": "one", "e": "AQAB", "n": encoded(bytes.fromhex(modulus))}
        return json.dumps({"keys": [key]})

    def sign(self, subject, seconds=3600):
        claims = {"sub": subject, "aud": "skep", "exp": int(time.time()) + seconds}
        parts = [{"alg": "RS256", "kid": "one"}, claims]
        text = ".".join(encoded(json.dumps(part).encode()) for part in parts)
        signature = openssl("dgst", "-sha256", "-sign", self.key_file, data=text.encode())
        return f"{text}.{encoded(signature)}"
