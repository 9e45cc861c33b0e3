"""Find the table among a file's rows: below any title, above any totals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_high, median_low

from dotori.model.errors import UnreadableFile
from dotori.tables.grid import Cell, Reject, Row
from dotori.tables.shapes import shape_of

TOP_ROWS = 60
"""How many rows are looked at to find the header."""
MAX_COLUMNS = 10_000

_TOTALS = re.compile(r"((grand )?totals?|sum|합\s*계|총\s*계|총\s*합계?):?", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")


class Layout:
    """Where a table's header is and what it says. `top` has the first rows that are not empty."""

    def __init__(self, name: str, top: Sequence[Row], header_row: int | None) -> None:
        if not top:
            raise UnreadableFile(f"{name} is empty.")
        self.notes: list[str] = []
        self._row = _find_header(name, top) if header_row is None else header_row
        self._header = dict(top).get(self._row, [])
        if self._row and not self._header:
            raise UnreadableFile(f"{name}, row {self._row}: it is empty. Check --header-row.")
        if top[0][0] < self._row:
            self.notes.append(
                f"Row {self._row} is the header, so the rows above it were passed over. "
                "If it is not, give --header-row."
            )
        # Separators that end every row make empty columns, and not bad rows.
        lengths = [len(cells) for number, cells in top if number > self._row] or [0]
        trailing = [len(cells) for number, cells in top if number > self._row and cells[-1] == ""]
        usual = min(lengths) if len(trailing) == len(lengths) > 1 else 0
        self._width = len(self._header) or median_high(lengths)
        self._longest = max(self._width, usual)
        if self._width > MAX_COLUMNS:
            raise UnreadableFile(f"{name} has more than {MAX_COLUMNS:,} columns.")
        self.columns = name_columns(self._header or [""] * self._width, self.notes)

    def body(self, rows: Iterable[Row], reject: Reject) -> Iterator[Row]:
        """The rows of data, fitted to the header."""
        remarks: dict[str, str] = {}
        held = None
        for number, cells in rows:
            if number <= self._row:
                continue
            if cells == self._header:
                remarks.setdefault("header", f"Row {number} repeats the header, and is no record.")
            elif len(cells) != self._width and (fault := self._fault(cells)):
                reject(number, fault)
            else:
                if len(cells) < self._width:
                    short = f"Row {number} is the first with fewer fields than the header has. "
                    remarks.setdefault("short", short + "The last columns count as empty there.")
                    cells += [""] * (self._width - len(cells))
                if held:
                    yield held
                held = number, cells[: self._width]
        if held and _is_totals(held[1]):
            remarks["totals"] = f"Row {held[0]} holds totals, and is no record."
        elif held:
            yield held
        self.notes += [remark for remark in remarks.values() if remark not in self.notes]

    def _fault(self, cells: list[Cell]) -> str | None:
        if len(cells) > self._longest or any(cells[self._width :]):
            return (
                f"it has {len(cells)} fields, and the header has {self._width}. "
                "Put quotes around a value that holds the separator."
            )
        if len(cells) == 1:
            return f"it has one field, and the header has {self._width}. Complete or remove it."
        return None


def name_columns(header: Sequence[Cell], notes: list[str]) -> list[str]:
    """A different name for each column."""
    written = [" ".join(str(cell).replace("\ufeff", "").split()) for cell in header]
    taken = set(written)
    names: dict[str, None] = {}
    for position, name in enumerate(written, start=1):
        if not name or name in names:
            stem, suffix = (name, 2) if name else ("column", position)
            while (name := f"{stem}_{suffix}") in taken:
                suffix += 1
            taken.add(name)
            if stem in names:
                notes.append(f'Two columns are named "{stem}", so one is now "{name}".')
        names[name] = None
    return list(names)


def _find_header(name: str, top: Sequence[Row]) -> int:
    usual = median_low(len(_filled(cells)) for _, cells in top[len(top) // 2 :])
    for (number, cells), (next_number, below) in pairwise(top):
        if _is_heading(cells, usual, stands_apart=next_number > number + 1):
            continue
        # Names of column groups have gaps, above a full row of names, above rows with values.
        has_values = not _is_all_names(_filled(top[-1][1]))
        if "" in cells[1:] and _is_all_names(below) and has_values:
            continue
        if datum := _datum(cells, below):
            raise UnreadableFile(
                f'{name}, row {number}: "{datum}" looks like data, and not like the name of a '
                f"column. Give --header-row 0 if there is no header, or else the header's row."
            )
        return number
    return top[-1][0]


def _is_heading(cells: list[Cell], usual: int, stands_apart: bool) -> bool:
    """Titles, export details and names of column groups fill fewer cells than a header."""
    filled = _filled(cells)
    if len(filled) >= usual:
        return False
    # pandas leaves its index column unnamed.
    if len(cells) == usual == len(filled) + 1 and cells[0] == "":
        return False
    labelled = filled[0].startswith("#") or filled[0].endswith(":")
    return 2 * len(filled) <= usual or stands_apart or labelled or not _is_all_names(filled)


def _is_all_names(cells: list[Cell]) -> bool:
    return all(cell and shape_of(str(cell)).kind not in ("number", "date") for cell in cells)


def _datum(cells: list[Cell], below: list[Cell]) -> str | None:
    """A number or date that heads a column of the same. Years are common names, though."""
    for cell, under in zip(map(str, cells), map(str, below), strict=False):
        kind = shape_of(cell).kind
        is_value = kind in ("number", "date", "code") and not _YEAR.fullmatch(cell)
        if is_value and kind == shape_of(under).kind:
            return cell
    return None


def _is_totals(cells: list[Cell]) -> bool:
    label, *sums = _filled(cells) or [""]
    has_gaps = len(cells) > len(sums) + 1
    numeric = bool(sums) and all(shape_of(cell).kind == "number" for cell in sums)
    return bool(_TOTALS.fullmatch(label)) and has_gaps and numeric


def _filled(cells: list[Cell]) -> list[str]:
    return [str(cell) for cell in cells if cell != ""]
