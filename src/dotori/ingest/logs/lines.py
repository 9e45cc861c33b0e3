"""The lines of a log with their places in bytes, so that reading can go on from any of them."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from dotori.model.errors import UnreadableFile
from dotori.tables.text import decode

MAX_LINE_LENGTH = 2**20
OPENING_BYTES = 256
WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
ENDINGS = ("\n", "\r")
BYTE_FOR_BYTE = "latin-1"
# Colours, byte-order marks, and the zeros that truncation leaves under a program still writing.
NOT_TEXT = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\0\ufeff\ud800-\udfff]+")


class Line(NamedTuple):
    text: str
    start: int
    end: int
    is_whole: bool
    is_cut: bool


def read_lines(stream: BinaryIO, offset: int) -> Iterator[Line]:
    stream.seek(0)
    opening = stream.read(OPENING_BYTES)
    carrier = WIDE_ENCODINGS.get(opening[:2], BYTE_FOR_BYTE)
    if carrier == BYTE_FOR_BYTE and opening.strip(b"\0").count(0) > 1:
        raise UnreadableFile("it is a binary log. Export it as text.")
    stream.seek(offset)
    reader = io.TextIOWrapper(stream, carrier, errors="replace", newline="")
    while piece := reader.readline(MAX_LINE_LENGTH):
        start, raw, text = offset, piece.encode(carrier), piece
        offset += len(raw)
        while len(piece) == MAX_LINE_LENGTH and not piece.endswith(ENDINGS):
            piece = reader.readline(MAX_LINE_LENGTH)
            offset += len(piece.encode(carrier))
        if carrier == BYTE_FOR_BYTE and not raw.isascii():
            text = _decode(raw)
        text = text.rstrip()
        if not text.isprintable():
            text = NOT_TEXT.sub("", text).replace("\xa0", " ")
        yield Line(text, start, offset, piece.endswith(ENDINGS), offset > start + len(raw))
        # What follows an unfinished line was written just now, and is the rest of that line.
        if not piece.endswith(ENDINGS):
            break
    reader.detach()


def _decode(raw: bytes) -> str:
    """Each line is decoded alone, as several programs may write to one log."""
    try:
        # This leaves out a last character that is still being written.
        return codecs.utf_8_decode(raw, "strict", False)[0]
    except UnicodeError:
        try:
            return decode(raw)
        except UnreadableFile:
            return raw.decode(errors="replace")
