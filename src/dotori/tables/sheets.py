"""One sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dotori.model.errors import UnreadableFile
from dotori.tables.grid import Reject, Row, as_cell
from dotori.tables.layout import TOP_ROWS, Layout
from dotori.tables.names import hint
from dotori.tables.sheet_extent import check_extent
from dotori.tables.table import ReadOptions
from dotori.tables.text import open_bytes


class Sheet:
    """A `Grid` over a sheet. The library holds the whole sheet in memory."""

    delimiter: str | None = None

    def __init__(self, path: Path, options: ReadOptions) -> None:
        try:
            with open_bytes(path) as file:
                check_extent(path, file)
                with CalamineWorkbook.from_filelike(file) as book:
                    self._sheet = _choose(path, book, options.sheet)
                    left = [name for name in book.sheet_names if name != self._sheet.name]
        except PasswordError:
            raise UnreadableFile(f"{path} has a password. Save a copy without one.") from None
        except CalamineError as error:
            raise UnreadableFile(
                f"{path} is damaged, or is no workbook ({error}). If it is text, give --format csv."
            ) from None
        self.name = f'{path}, sheet "{self._sheet.name}"' if left else str(path)
        top = list(islice(self._all_rows(), TOP_ROWS + (options.header_row or 0)))
        self._layout = Layout(self.name, top, options.header_row)
        self.columns = self._layout.columns
        self.notes = self._layout.notes
        if left and options.sheet is None:
            self.notes.append(f"Sheets not read: {_quoted(left)}. Choose one with --sheet.")

    def rows(self, reject: Reject) -> Iterator[Row]:
        return self._layout.body(self._all_rows(), reject)

    def _all_rows(self) -> Iterator[Row]:
        if not self._sheet.height:
            return
        for number, values in enumerate(self._sheet.iter_rows(), start=1):
            if any(cells := list(map(as_cell, values))):
                yield number, cells


def _choose(path: Path, book: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None:
        if wanted not in names:
            raise UnreadableFile(f'{path} has no sheet "{wanted}".{hint(wanted, names)}')
        return book.get_sheet_by_name(wanted)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    lists = []
    for sheet in map(book.get_sheet_by_name, visible):
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        # One column is more often a cover or notes than the data.
        if sheet.height:
            lists.append(sheet)
    if not lists:
        raise UnreadableFile(f"{path} has no visible sheet with data. Choose one with --sheet.")
    return max(lists, key=lambda sheet: sheet.height)


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
