"""A TCP relay that can lose a server's answers."""

import contextlib
import select
import socket
import socketserver
import threading


class Relay(socketserver.ThreadingTCPServer):
    """Passes bytes to a local port, until `cut_after` says otherwise. A context manager."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.target_port = self.server_address[1], target_port
        self.is_cut = threading.Event()
        self.may_end = threading.Event()
        self.mend()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def cut_after(self, count, marker):
        """The server still gets the last of so many requests that hold `marker`. Then all ends."""
        self.left, self.marker = count, marker

    def hold_after(self, count, marker):
        """The same, but its client hears nothing, not even of the end, until `mend`."""
        self.may_end.clear()
        self.cut_after(count, marker)

    def mend(self):
        self.may_end.set()
        self.left, self.marker = 0, None
        self.is_cut.clear()

    def finish_request(self, client, _address):
        target = ("127.0.0.1", self.target_port)
        with contextlib.suppress(OSError), socket.create_connection(target) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if not data or self.is_cut.is_set():
                    return
                (server if source is client else client).sendall(data)
                if source is client and self.marker and self.marker in data:
                    self.left -= 1
                    if self.left <= 0:
                        server.recv(1)
                        self.is_cut.set()
                        self.may_end.wait()
                        return

    def __exit__(self, *_error):
        self.shutdown()
        self.server_close()
