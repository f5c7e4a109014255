"""SeaweedFS as an S3 server that checks signatures."""

import contextlib
import json
import os
import signal
from dataclasses import dataclass

from pyarrow import fs

from peers.processes import PRIVATE, free_port, serving

ACCESS_KEY, SECRET_KEY = "AKIASEAWEED", "kelp/and+wrack"
BUCKET = "lake"


@dataclass
class Store:
    port: int
    client: fs.S3FileSystem

    def write(self, path, contents=b"data"):
        with self.client.open_output_stream(BUCKET + path) as file:
            file.write(contents)

    def files(self, path):
        """At any depth, relative to `path`."""
        selector = fs.FileSelector(BUCKET + path, recursive=True, allow_not_found=True)
        found = [entry.path for entry in self.client.get_file_info(selector) if entry.is_file]
        return sorted(name.removeprefix(f"{BUCKET}{path}/") for name in found)


@contextlib.contextmanager
def s3_server(directory):
    """With the empty bucket BUCKET."""
    if PRIVATE not in os.environ:
        raise RuntimeError("SeaweedFS may run only in a private network")
    directory.mkdir(parents=True)
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "tests", "credentials": credentials, "actions": ["Admin"]}
    (directory / "s3.json").write_text(json.dumps({"identities": [identity]}))
    port = free_port()
    command = ["weed", "server", "-ip=127.0.0.1", "-dir=.", "-s3", "-s3.config=s3.json"]
    command += [f"-s3.port={port}", f"-s3.port.grpc={free_port()}", "-volume.max=64"]
    command += ["-master.volumeSizeLimitMB=64", "-master.telemetry=false"]
    client = fs.S3FileSystem(
        access_key=ACCESS_KEY,
        secret_key=SECRET_KEY,
        region="us-east-1",
        endpoint_override=f"http://127.0.0.1:{port}",
        allow_bucket_creation=True,
    )
    store = Store(port, client)

    def takes_files(_port):
        with contextlib.suppress(OSError):
            client.create_dir(BUCKET)
            store.write("/ready")
            return True
        return False

    with serving(command, port, directory, takes_files) as server:
        try:
            yield store
        finally:
            os.kill(server.pid, signal.SIGKILL)  # Asked to stop, it would take half a minute.
