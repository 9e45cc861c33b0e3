"""HTTP/1.1 by httptools, with a limit on headers, and no loss of the body to an offered upgrade."""

import re

import httptools
import orjson
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_KB = 128
"""Of a request's URL and headers."""

_MALFORMED = (
    "This is not an HTTP/1.1 request, or its URL and headers are over "
    f"{MAX_HEAD_KB} KB. Percent-encode the URL, and send long values in a body."
)


class Protocol(HttpToolsProtocol):
    _framing_bytes = 0
    """Received since the last piece of a body, or the end of the last head."""
    _is_between_requests = True
    _plain_head = b""

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        # curl sends `?query=도토리` as it was typed, which the parser would refuse.
        if self._is_between_requests and not data.isascii():
            line, end, rest = data.partition(b"\n")
            data = re.sub(rb"[\x80-\xff]", _percent_encoded, line) + end + rest
        self._framing_bytes += len(data)
        try:
            self._parse(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self._refuse()
        else:
            if self._framing_bytes > MAX_HEAD_KB * 2**10:
                self._refuse()

    def on_message_begin(self) -> None:
        self._is_between_requests = False
        super().on_message_begin()

    def on_header(self, name: bytes, value: bytes) -> None:
        # Those that trail a chunked body must not join the ones that the guard has seen.
        if "method" not in self.scope:
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._framing_bytes = 0
        if self.parser.should_upgrade():
            version = self.parser.get_http_version().encode()
            lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
            lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            self._plain_head = b"\r\n".join([*lines, b"", b""])
        else:
            # The parser of URLs stops at 64 KB, which a long Korean query passes.
            self.url, _, query = self.url.partition(b"?")
            super().on_headers_complete()
            self.scope["query_string"] = query

    def on_body(self, body: bytes) -> None:
        self._framing_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._is_between_requests = True
            super().on_message_complete()

    def _parse(self, data: bytes) -> None:
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as offer:
                # Java's client offers HTTP/2, and the parser then skips the body. So the request
                # is read again without the offer.
                if self.parser.get_method() == b"CONNECT":
                    raise
                data = self._plain_head + data[offer.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def _refuse(self) -> None:
        self.logger.warning("Invalid HTTP request received.")
        body = orjson.dumps({"error": {"code": "malformed_request", "message": _MALFORMED}})
        cycle = self.cycle
        if not cycle or not cycle.response_started or cycle.response_complete:
            self.transport.write(
                b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\n"
                b"content-length: %d\r\nconnection: close\r\n\r\n%b" % (len(body), body)
            )
        if cycle:
            cycle.disconnected = True
        self.transport.close()


def _percent_encoded(byte: re.Match[bytes]) -> bytes:
    return b"%%%02X" % byte[0][0]
