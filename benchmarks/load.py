"""A load client that costs little, since it shares the cores with the server that it measures."""

import selectors
import socket
import time
from collections.abc import Iterator
from statistics import quantiles
from typing import NamedTuple

import httptools

REQUESTS_A_CONNECTION = 100
"""Then it connects again, as a proxy would, so that no server's luck with its first ones lasts."""
PATIENCE_SECONDS = 120


class Load(NamedTuple):
    per_second: float
    p99_milliseconds: float


class _Client:
    def __init__(self, port: int, selector: selectors.BaseSelector) -> None:
        self._port, self._selector = port, selector
        self._connect()

    def send(self, request: bytes) -> None:
        self.sent_at, self._is_answered = time.perf_counter(), False
        if self._left == 0:
            self.close()
            self._connect()
        self._left -= 1
        self._socket.sendall(request)

    def receive(self) -> bool:
        """Whether the reply is whole now."""
        data = self._socket.recv(2**16)
        assert data, "The server closed the connection."
        self._parser.feed_data(data)
        assert not self._is_answered or self._parser.get_status_code() == 200, data[:1_000]
        return self._is_answered

    def on_message_complete(self) -> None:
        self._is_answered = True

    def close(self) -> None:
        self._selector.unregister(self._socket)
        self._socket.close()

    def _connect(self) -> None:
        self._socket = socket.create_connection(("127.0.0.1", self._port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._selector.register(self._socket, selectors.EVENT_READ, self)
        self._parser, self._left = httptools.HttpResponseParser(self), REQUESTS_A_CONNECTION


def under_load(port: int, requests: Iterator[bytes], clients: int, seconds: float) -> Load:
    """Each client sends its next request when it has read the reply to the last."""
    times, started = [], time.perf_counter()
    with selectors.DefaultSelector() as selector:
        for _ in range(clients):
            _Client(port, selector).send(next(requests))
        while selector.get_map():
            ready = selector.select(PATIENCE_SECONDS)
            assert ready, "The server does not answer."
            for client in (key.data for key, _ in ready if key.data.receive()):
                times.append((now := time.perf_counter()) - client.sent_at)
                if now < started + seconds:
                    client.send(next(requests))
                else:
                    client.close()
    elapsed = time.perf_counter() - started
    return Load(len(times) / elapsed, 1_000 * quantiles(times, n=100, method="inclusive")[98])
