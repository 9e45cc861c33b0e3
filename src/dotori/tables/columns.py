"""A column has one type, which all of its cells decide together."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from dotori.tables.grid import Cell
from dotori.tables.names import words_of
from dotori.tables.shapes import TEXT, Kind, Shape, shape_of

BARCODE_DIGITS = 12
LABEL_SHARE = 0.01
"""Above this share, cells such as 85123A are no slips: the column holds codes."""
SLIP_SHARE = 0.1

_INTEGER = rf"(?:0|-?[1-9][0-9]{{0,{BARCODE_DIGITS - 2}}})"
_INTEGERS = re.compile(rf"{_INTEGER}(?:\0{_INTEGER})*")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]*)(\.0)?")
_CODE_NAME = re.compile(
    r"(\b(id|code|no|sku|isbn|ean|upc|gtin|barcode|zip|zipcode|postcode|phone|tel|version)|코드|번호)"
    r"( number| \d+)?$"
)
_QUANTITY_NAME = re.compile(
    r"\b(time|timestamp|ts|at|ms|date|created|updated|price|amount|total|revenue|cap|bytes)\b"
    r"|시각|시간|일시|액|가격|매출"
)
_DATE_NAME = re.compile(r"\b(date|day|released|created|updated|published)\b|날짜|일자|일$")
_SERIAL_DAY = re.compile(r"[2-5]\d{4}")
_FRACTION = Shape("number")


def has_code_name(name: str) -> bool:
    return bool(_CODE_NAME.search(" ".join(words_of(name))))


class Example(NamedTuple):
    row: int
    cell: Cell


class Column:
    """What has been seen of one column."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.counts: Counter[Kind] = Counter()
        self.first: dict[Kind, Example] = {}
        self.currencies: set[str] = set()
        self.votes: dict[Kind, Counter[frozenset[Any]]] = {"number": Counter(), "date": Counter()}
        """For each set of conventions, how many cells fit just those."""
        self.doubtful: dict[Kind, Example] = {}
        """The first cell that two conventions read differently."""
        self.doubts = 0
        self.is_whole = True
        """Whether every cell is a whole number in plain digits."""
        self._words = " ".join(words_of(name))
        self.has_serial_days = bool(_DATE_NAME.search(self._words))
        """Whether its dates are the counts of days that a spreadsheet keeps them as."""
        self._barcodes = 0

    def observe(self, rows: Sequence[int], cells: Sequence[Cell]) -> None:
        if self.has_serial_days:
            self.has_serial_days = all(_SERIAL_DAY.fullmatch(str(cell)) for cell in cells if cell)
        try:
            joined = "\0".join(cells)
            if _INTEGERS.fullmatch(joined) and joined.count("\0") < len(cells):
                self.counts["number"] += len(cells)
                return
        except TypeError:
            cells = [cell if isinstance(cell, str | float) else () for cell in cells]
        for cell, times in Counter(cells).items():
            if cell == "":
                continue
            shape = self._tally(cell, times)
            if shape.kind not in self.first:
                self.first[shape.kind] = Example(rows[cells.index(cell)], cell)
            if len(set(shape.meanings.values())) > 1:
                self.doubts += times
                if shape.kind not in self.doubtful:
                    self.doubtful[shape.kind] = Example(rows[cells.index(cell)], cell)

    def _tally(self, cell: Cell, times: int) -> Shape:
        if not isinstance(cell, str):
            shape = _FRACTION if isinstance(cell, float) else TEXT
            self.is_whole = False
        else:
            shape = shape_of(cell)
            if self.is_whole:
                self.is_whole = shape.kind == "number" and bool(_WHOLE.fullmatch(cell))
            if len(cell) >= BARCODE_DIGITS and cell.isdigit():
                self._barcodes += times
        self.counts[shape.kind] += times
        if shape.meanings and shape.kind in self.votes:
            self.votes[shape.kind][frozenset(shape.meanings)] += times
        if shape.currency:
            self.currencies.add(shape.currency)
        return shape

    @property
    def kind(self) -> Kind:
        filled = self.counts.total() - self.counts["placeholder"]
        if self.counts["boolean"] == filled > 0:
            return "boolean"
        if 2 * self.counts["date"] >= filled > 0:
            return "date"
        # In a column of prices, most cells may well say "on request".
        is_quantity = self.currencies or _QUANTITY_NAME.search(self._words)
        enough = SLIP_SHARE if is_quantity else 0.5
        if self.counts["number"] >= enough * filled > 0 and not self._holds_codes(filled):
            return "number"
        return "text"

    def _holds_codes(self, filled: int) -> bool:
        numbers = self.counts["number"]
        if self.counts["code"] or self.counts["label"] > max(1, LABEL_SHARE * filled):
            return True
        if has_code_name(self.name):
            return numbers < filled or self._barcodes > 0 or not self.is_whole
        return 2 * self._barcodes > numbers and not _QUANTITY_NAME.search(self._words)

    def conventions(self, kind: Kind) -> set[Any]:
        """The decimal marks, or the orders of dates, that fit the most cells."""
        fitting: Counter[Any] = Counter()
        for conventions, times in self.votes[kind].items():
            fitting.update(dict.fromkeys(conventions, times))
        # Among many cells such as 12,900, a few such as 12,90 are slips, and decide nothing.
        if kind == "number" and abs(fitting["."] - fitting[","]) < SLIP_SHARE * self.doubts:
            return {".", ","}
        most = max(fitting.values(), default=0)
        return {convention for convention, times in fitting.items() if times == most}
