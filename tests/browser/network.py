"""A server behind a relay on loopback, so that a test can slow the network, cut it or restart the server."""

import contextlib
import queue
import socket
import tempfile
import threading
import time

from tests.harness import free_port, serve

SESSION_LIFE = 2  # seconds after its connection ends


class Network:
    def __init__(self):
        self.delay = 0  # seconds each way
        self._swallowing = self._down = False
        self._connections, self._running = [], contextlib.ExitStack()
        self._door, self._port = socket.create_server(("127.0.0.1", 0)), free_port()
        self.url = f"http://127.0.0.1:{self._door.getsockname()[1]}"
        self._disk = tempfile.TemporaryDirectory()  # which outlives a restart
        self.restart()
        threading.Thread(target=self._accept, daemon=True).start()

    def restart(self):
        self._running.close()
        self.server = self._running.enter_context(
            serve(
                f"--server.disconnectedSessionTTL={SESSION_LIFE}",
                port=self._port,
                rooms=f"{self._disk.name}/rooms.sqlite",
            )
        )

    def swallow(self):
        """As when a phone sleeps: nothing gets through, and neither end knows it yet."""
        self._swallowing = True

    def cut(self):
        self._down = True
        while self._connections:
            _hang_up(self._connections.pop())

    def mend(self):
        self._swallowing = self._down = False
        self.delay = 0

    def close(self):
        self.cut()
        _hang_up(self._door)
        self._running.close()
        self._disk.cleanup()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                browser, _ = self._door.accept()
                try:
                    if self._down:
                        raise ConnectionError
                    server = socket.create_connection(("127.0.0.1", self._port))
                except OSError:
                    browser.close()
                    continue
                self._connections += [browser, server]
                for source, sink in ((browser, server), (server, browser)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    under_way = queue.SimpleQueue()
                    threading.Thread(target=self._read, args=(source, under_way), daemon=True).start()
                    threading.Thread(target=_deliver, args=(under_way, sink), daemon=True).start()

    def _read(self, source, under_way):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 18):
                if not self._swallowing:
                    under_way.put((time.monotonic() + self.delay, data))
        under_way.put(None)


def _deliver(under_way, sink):
    with contextlib.suppress(OSError):
        for due, data in iter(under_way.get, None):
            time.sleep(max(due - time.monotonic(), 0))
            sink.sendall(data)
    _hang_up(sink)


def _hang_up(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
