"""Turn rows of cells into records: one pass finds the columns' types, and another applies them."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from dotori.model.errors import InvalidRequest, UnreadableFile, did_you_mean
from dotori.model.protocols import OnProblem, Progress, silent
from dotori.tables.columns import Column
from dotori.tables.grid import Cell, Grid
from dotori.tables.shapes import Kind, shape_of
from dotori.tables.table import ReadOptions, Record, Table

BATCH_ROWS = 2_000

Reader = Callable[[Cell], Any]
"""Gives a cell's value, or None if it has none."""


class TypedTable(Table):
    """A record has a field for each cell that is not empty."""

    def __init__(self, grid: Grid, options: ReadOptions, progress: Progress) -> None:
        super().__init__(grid.name)
        self._grid = grid
        self._options = options
        for name in options.text_fields:
            if name not in grid.columns:
                hint = did_you_mean(name, grid.columns)
                raise InvalidRequest(f'{self.name} has no column "{name}" to keep as text.{hint}')
        self._columns = [Column(name) for name in grid.columns]
        self._size = 0
        rows = grid.rows(lambda *_: None)
        while batch := list(islice(rows, BATCH_ROWS)):
            numbers, cells = zip(*batch, strict=True)
            for column, seen in zip(self._columns, zip(*cells, strict=True), strict=True):
                column.observe(numbers, seen)
            self._size += len(batch)
            progress(f"Checking {self.short_name}", self._size, None)
        progress(f"Checking {self.short_name}", self._size, self._size)
        self.columns = [column.name for column in self._columns if column.counts]
        self.notes += grid.notes

    def records(
        self, on_problem: OnProblem, progress: Progress = silent, verbatim: Collection[str] = ()
    ) -> Iterator[Record]:
        readers = [self._reader(column, column.name in verbatim) for column in self._columns]
        return self._read(readers, on_problem, progress)

    def _read(
        self, readers: list[Reader], on_problem: OnProblem, progress: Progress
    ) -> Iterator[Record]:
        names, stage = self._grid.columns, f"Reading {self.short_name}"
        rows = self._grid.rows(lambda row, reason: on_problem(self.problem(row, reason)))
        for done, (number, cells) in enumerate(rows):
            if done % BATCH_ROWS == 0:
                progress(stage, done, self._size)
            fields = {
                name: value
                for name, read, cell in zip(names, readers, cells, strict=True)
                if cell != "" and (value := read(cell)) is not None
            }
            yield number, fields
        progress(stage, self._size, self._size)

    def _reader(self, column: Column, verbatim: bool) -> Reader:
        kind = column.kind
        if kind == "text" or column.name in self._options.text_fields:
            return _as_text
        if column.has_serial_days:
            self.note(f'"{column.name}" may hold dates as serial numbers. Format them as dates.')
        if column.is_whole:
            return _as_integer
        if verbatim:
            return _as_text
        if len(column.currencies) > 1:
            currencies = " and ".join(sorted(column.currencies))
            self.note(f'"{column.name}" mixes {currencies}, so it stays text.')
            return _as_text
        self._note_strays(column, kind)
        convention = None if kind == "boolean" else self._convention(column, kind)

        @lru_cache(maxsize=2**12)
        def convert(cell: str) -> Any:
            shape = shape_of(cell)
            if shape.kind == "placeholder":
                return None
            return shape.meanings.get(convention, cell) if shape.kind == kind else cell

        return lambda cell: convert(cell) if isinstance(cell, str) else cell

    def _convention(self, column: Column, kind: Kind) -> Any:
        """The column's decimal mark or order of dates."""
        given = self._options.decimal if kind == "number" else self._options.date_order
        fitting = column.conventions(kind)
        if given and (given in fitting or kind in column.doubtful):
            chosen: Any = given
        elif len(fitting) == 1 or kind not in column.doubtful:
            chosen = min(fitting, default=None, key=lambda convention: convention != ".")
        else:
            chosen = self._settle(column, kind, fitting)
        if misfits := sum(times for fit, times in column.votes[kind].items() if chosen not in fit):
            self.note(
                f'"{column.name}" has {kind}s that do not fit {_OPTIONS[kind]} "{chosen}" '
                f"({misfits:,} in all). They stay text."
            )
        if chosen == "," and not given and self._grid.delimiter != ";":
            self.note(
                f'"{column.name}" has decimal commas. If it has lists, name it with --text-field.'
            )
        return chosen

    def _settle(self, column: Column, kind: Kind, fitting: set[Any]) -> Any:
        """Cells such as 01/02/2024 and 1,234 leave a choice, which other columns may make."""
        row, cell = column.doubtful[kind]
        meanings = shape_of(cell).meanings
        others = (other.conventions(kind) for other in self._columns if other.kind == kind)
        shown = {convention for only in others if len(only) == 1 for convention in only} & fitting
        if len(shown) == 1:
            return shown.pop()
        # Semicolons separate fields where the comma is the decimal mark.
        if kind == "number" and self._grid.delimiter != ";":
            if "," in cell:
                self.note(
                    f'In "{column.name}", {cell} is read as {meanings["."]}. '
                    'For decimal commas, give --decimal ",".'
                )
            return "."
        choices = " or ".join(
            f'{_OPTIONS[kind]} "{convention}" for {meaning}'
            for convention, meaning in meanings.items()
        )
        raise UnreadableFile(
            f'{self.place(row)}: "{cell}" in "{column.name}" can be read in more than one way. '
            f"Give {choices}, or keep the column as it is with --text-field."
        )

    def _note_strays(self, column: Column, kind: Kind) -> None:
        strays = {other: seen for other, seen in column.first.items() if other != kind}
        if blank := strays.pop("placeholder", None):
            self.note(
                f'In "{column.name}", marks such as "{blank.cell}" (row {blank.row}) count as '
                f"empty ({column.counts['placeholder']:,} in all)."
            )
        if strays:
            row, cell = min(strays.values())
            self.note(
                f'"{column.name}" holds {kind}s. Other values, such as "{cell!s:.40}" (row {row}), '
                f"stay text ({sum(column.counts[other] for other in strays):,} in all)."
            )


_OPTIONS: dict[Kind, str] = {"number": "--decimal", "date": "--date-order"}


def _as_text(cell: Cell) -> Any:
    return repr(cell) if isinstance(cell, float) else cell


def _as_integer(cell: str) -> int:
    return int(cell.removesuffix(".0"))
