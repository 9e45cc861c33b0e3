"""HTTP/1.1 by h11.

httptools is a little faster, but it takes headers of any size, and it drops the body of a request
that offers an upgrade to HTTP/2, as Java's client does.
"""

import re

import h11
import orjson
from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_HEAD_KB = 128
"""Of a request's URL and headers."""

_MALFORMED = (
    "This is not an HTTP/1.1 request, or its URL and headers are over "
    f"{MAX_HEAD_KB} KB. Percent-encode the URL, and send long values in a body."
)


class Protocol(H11Protocol):
    def data_received(self, data: bytes) -> None:
        # curl sends `?query=도토리` as it was typed, which h11 would refuse.
        if self.conn.their_state is h11.IDLE and not data.isascii():
            line, end, rest = data.partition(b"\n")
            if not self.conn.trailing_data[0]:
                data = re.sub(rb"[\x80-\xff]", _percent_encoded, line) + end + rest
        super().data_received(data)

    def send_400_response(self, msg: str) -> None:
        body = orjson.dumps({"error": {"code": "malformed_request", "message": _MALFORMED}})
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            self.transport.write(
                b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\n"
                b"content-length: %d\r\nconnection: close\r\n\r\n%b" % (len(body), body)
            )
        self.transport.close()


def _percent_encoded(byte: re.Match[bytes]) -> bytes:
    return b"%%%02X" % byte[0][0]
