"""Read a table's rows into numbers for each user of each arm."""

import unicodedata
from array import array
from collections.abc import Collection, Sequence
from typing import Any, NoReturn

import numpy as np

from dotori.model.errors import InvalidRequest, LimitExceeded, Problem, UnreadableFile
from dotori.model.events import MAX_NUMBER
from dotori.model.experiments import MAX_ARMS
from dotori.stats.estimates import Values
from dotori.tables import Table
from dotori.tables.names import hint, words_of
from dotori.tables.shapes import shape_of

_USER_NAMES = ("user", "userid", "uid", "visitorid", "customerid", "사용자", "사용자id", "회원번호")
_ANSWERS = {
    "y": 1,
    "n": 0,
    "t": 1,
    "f": 0,
    "true": 1,
    "false": 0,
    "예": 1,
    "아니오": 0,
    "아니요": 0,
}


def column_named(table: Table, name: str) -> str:
    if not table.columns:
        raise UnreadableFile(f"{table.name} has no rows.")
    alike = [column for column in table.columns if words_of(column) == words_of(name)]
    if name in table.columns or len(alike) == 1:
        return name if name in table.columns else alike[0]
    raise InvalidRequest(
        f'{table.name} has no column "{name}" with values in it.{hint(name, table.columns)}'
    )


def users_by_arm(
    table: Table,
    arm: str,
    user: str | None,
    columns: Sequence[str],
    summed: Collection[str],
    empty: str | None,
) -> dict[str, dict[str, Values]]:
    """A user's rows are added up. A yes or no, unless it is `summed`, is yes if any row says so."""
    arm, user = column_named(table, arm), column_named(table, user) if user else _user_column(table)
    names, arms, users, cells = _read(table, arm, user, columns, empty)
    count = int(users.max()) + 1
    arm_of = np.zeros(count, np.int64)
    arm_of[users] = arms
    if len(torn := np.unique(users[arm_of[users] != arms])):
        arm_of[torn] = -1
        table.note(f"Users who are in more than one arm are left out ({len(torn):,} in all).")
    if count < len(users):
        table.note(f'The {len(users):,} rows are combined by "{user}" into {count:,} users.')
    totals = {}
    for column, values in zip(columns, cells.T, strict=True):
        total = np.bincount(users, values).astype(np.float64)
        is_answer = column not in summed and np.isin(values, (0, 1)).all()
        totals[column] = np.minimum(total, 1) if is_answer else total
    return {
        name: {column: total[arm_of == number] for column, total in totals.items()}
        for number, name in enumerate(names)
    }


def _read(
    table: Table, arm: str, user: str | None, columns: Sequence[str], empty: str | None
) -> tuple[list[str], Any, Any, Values]:
    """The arms' names, and for each row its arm's number, its user's number and its values."""
    arms: dict[str, int] = {}
    spellings: dict[str, str] = {}
    users: dict[object, int] = {}
    numbers, cells, left_out = array("q"), array("d"), []
    for row, record in table.records(_refuse, verbatim={arm, user or arm}):
        values = [_number(table, row, name, record.get(name), empty) for name in columns]
        if not (name := _label(record.get(arm))) or None in values:
            left_out.append(row)
            continue
        name = spellings.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)
        who = _label(record.get(user or "")) or row
        numbers.extend([arms.setdefault(name, len(arms)), users.setdefault(who, len(users))])
        cells.extend(value or 0 for value in values)
        if len(arms) > MAX_ARMS:
            raise LimitExceeded(f'"{arm}" has over {MAX_ARMS} values. Name the column of the arms.')
    if left_out:
        table.note(
            f"Rows with no arm or no value, such as {table.unit} {left_out[0]}, are left out "
            f"({len(left_out):,} in all)."
        )
    if len(arms) < 2:
        raise InvalidRequest(f'A comparison takes two arms, and "{arm}" has {len(arms)}.')
    pairs = np.array(numbers).reshape(-1, 2)
    return list(arms), pairs[:, 0], pairs[:, 1], np.array(cells).reshape(-1, len(columns))


def _user_column(table: Table) -> str | None:
    return next((name for name in table.columns if "".join(words_of(name)) in _USER_NAMES), None)


def _label(value: Any) -> str:
    return "" if value is None else unicodedata.normalize("NFC", str(value).strip())


def _number(table: Table, row: int, column: str, value: Any, empty: str | None) -> float | None:
    if value is None or value == "":
        if empty is None:
            raise UnreadableFile(
                f'{table.place(row)}: "{column}" is empty, or has a mark such as N/A. '
                "Give --empty zero if that means 0, or --empty skip to leave such rows out."
            )
        return 0.0 if empty == "zero" else None
    number = value
    if isinstance(value, str):
        meanings = set(shape_of(value.strip()).meanings.values())
        number = meanings.pop() if len(meanings) == 1 else _ANSWERS.get(value.strip().lower())
    if not isinstance(number, int | float) or not abs(number) <= MAX_NUMBER:
        raise UnreadableFile(
            f'{table.place(row)}: "{value!s:.40}" in "{column}" is neither a number up to '
            f"{MAX_NUMBER:g} nor a yes or no. Correct it, or name another column."
        )
    return float(number)


def _refuse(problem: Problem) -> NoReturn:
    """Rows that are lost in silence could all be of one arm."""
    raise UnreadableFile(str(problem))
