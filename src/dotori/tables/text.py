"""Files as text, whether or not they are gzipped, in the encodings that people save."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import IO, AnyStr, BinaryIO, TextIO

from charset_normalizer import from_bytes

from dotori.model.errors import UnreadableFile

LIKELY_ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
SAMPLE_BYTES = 2**16
MAX_LINE_LENGTH = 64 * 2**20

_GZIP_MAGIC = b"\x1f\x8b"
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{12})(?:[\x01-\x7f]{2})+([\x01-\x7f]{12})")
_NOT_TEXT = "is not text in UTF-8, UTF-16, CP949 or CP1252. Save it as UTF-8."


def decode(content: bytes) -> str:
    """The text of a whole file, without its byte-order mark."""
    try:
        return content.decode(_encoding(io.BytesIO(content)))
    except UnicodeError:
        raise UnreadableFile(f"it {_NOT_TEXT}") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream a file's text. Every kind of line ending reads as a line feed."""
    with open_bytes(path) as stream:
        try:
            encoding = _encoding(stream)
            stream.seek(0)
            with io.TextIOWrapper(stream, encoding) as text:
                yield text
        except UnicodeError:
            raise UnreadableFile(f"{path} {_NOT_TEXT}") from None


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Stream a file's bytes, unpacked if they are gzipped."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(_GZIP_MAGIC)
            yield io.BufferedReader(gzip.GzipFile(fileobj=file)) if packed else file
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UnreadableFile(f"{path} is cut short or damaged. Copy it again.") from None
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read: {error.strerror or error}.") from None


def bounded_lines(stream: IO[AnyStr], path: Path) -> Iterator[AnyStr]:
    """A small gzipped file can hold a line that no memory could."""
    while line := stream.readline(MAX_LINE_LENGTH):
        if len(line) == MAX_LINE_LENGTH:
            raise UnreadableFile(
                f"{path} has a line of over {MAX_LINE_LENGTH >> 20} MB. Put each record on a line."
            )
        yield line


def position(text: TextIO) -> tuple[int, int]:
    """How many of the file's bytes on disk have been read, and how many it has."""
    return os.lseek(text.fileno(), 0, os.SEEK_CUR), os.fstat(text.fileno()).st_size


def _encoding(stream: BinaryIO) -> str:
    # A sample of fragments has no language to recognise, and symbols would be refused as noise.
    matches = from_bytes(
        _sample(stream),
        cp_isolation=LIKELY_ENCODINGS,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
    )
    if not matches:
        raise UnicodeError
    # The best comes first, but bytes are almost never valid UTF-8 by chance.
    names = [name for match in matches for name in match.could_be_from_charset]
    return "utf_8_sig" if "utf_8" in names else names[0]


def _sample(stream: BinaryIO) -> bytes:
    """The first bytes that tell encodings apart, however late they come. ASCII tells nothing."""
    sample = b""
    while block := stream.read(SAMPLE_BYTES):
        plain = block.isascii() and b"\0" not in block
        sample = sample + (block[:2] if plain else _LONG_ASCII.sub(rb"\1\2", block))
        if len(sample) >= SAMPLE_BYTES:
            # In each of the encodings, a character ends where an aligned pair of ASCII bytes does.
            ends = (
                end for end in range(len(sample) & ~1, 0, -2) if sample[end - 2 : end].isascii()
            )
            return sample[: next(ends, None)]
    return sample
