"""SQLite checks the structure of its pages, but not the values in them. So each row has checksums.

They are generated columns, which SQLite fills at each write. A connection that reads sees each
table through a view of the same name, which fails at a row that does not match. So the stores'
SQL knows nothing of them. A table that has a column `checksum` looks after itself.
"""

import re
import sqlite3
from typing import NoReturn

from xxhash import xxh32_intdigest

FAILURE = "user-defined function raised exception"
"""All that SQLite says when a view has met a damaged row."""

_PRIME = 2**24 - 3
_NEW_TABLE = re.compile(r"\s*CREATE TABLE (\w+) \(")
_CHECKSUM = re.compile(r"^(\w+_checksum) AS \((.*)\) STORED,$", re.MULTILINE)
_SCHEMA = "SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name"
_DAMAGED_DOCUMENTS = """SELECT damaged() FROM documents
    WHERE checksum IS NOT xxh32(CAST(coalesce(body, 'null') AS BLOB), sequence)"""


def add_functions(connection: sqlite3.Connection) -> None:
    """SQLite swallows a function's exceptions, so the hash is in C, where Ctrl-C raises none."""
    connection.create_function("xxh32", -1, xxh32_intdigest, deterministic=True)
    connection.create_function("damaged", 0, _fail)


def execute(connection: sqlite3.Connection, statement: str) -> None:
    """Run a statement of a migration, and give a table that it creates its checksums."""
    connection.execute(statement)
    if not (new := _NEW_TABLE.match(statement)):
        return
    if "checksum" not in (types := _column_types(connection, new[1])):
        checksums = {"numbers": _sum_of_numbers(types), "texts": _hash_of_texts(types)}
        added = "".join(f"\n{of}_checksum AS ({sum}) STORED," for of, sum in checksums.items())
        connection.execute(f"DROP TABLE {new[1]}")
        connection.execute(f"{new[0]}{added}\n{statement[new.end() :]}")


def add_views(connection: sqlite3.Connection) -> None:
    """`numbers_of_TABLE` checks only the numbers, and so needs no GIL for each row."""
    for _, table, definition in connection.execute(_SCHEMA).fetchall():
        if tests := [f"{name} IS ({sum})" for name, sum in _CHECKSUM.findall(definition)]:
            columns = ", ".join(f'"{name}"' for name in _column_types(connection, table))
            for view, test in (table, " AND ".join(tests)), (f"numbers_of_{table}", tests[0]):
                # Given WHERE a = 1, SQLite tests every row as if its a were 1. So look again.
                connection.execute(
                    f"""CREATE TEMP VIEW {view} AS SELECT {columns} FROM main.{table} AS seen
                    WHERE CASE WHEN {test} THEN TRUE ELSE (
                        SELECT CASE WHEN {test} THEN TRUE ELSE damaged() END
                        FROM main.{table} WHERE rowid = seen.rowid
                    ) END"""
                )


def check_rows(connection: sqlite3.Connection) -> None:
    add_views(connection)
    for kind, table, _ in connection.execute(_SCHEMA).fetchall():
        if kind == "table":
            connection.execute(f"SELECT count(*) FROM {table}")
        if table == "documents":
            connection.execute(_DAMAGED_DOCUMENTS)


def schema_checksum(connection: sqlite3.Connection) -> int:
    """In 31 bits, which fit in the file's header."""
    return xxh32_intdigest(ascii(connection.execute(_SCHEMA).fetchall()).encode()) >> 1


def _column_types(connection: sqlite3.Connection, table: str) -> dict[str, str]:
    """Generated columns are not listed."""
    columns = connection.execute(f"PRAGMA main.table_info({table})")
    return {name: type for _, name, type, *_ in columns}


def _sum_of_numbers(types: dict[str, str]) -> str:
    """Each column has a weight of its own. Only a number is less than an empty text."""
    whole, fractional = ["0"], []
    for place, (name, type) in enumerate(types.items(), start=1):
        if type == "INTEGER":
            weight = pow(1_000_003, place, _PRIME)
            whole.append(f"""{weight} * iif("{name}" < '', "{name}" % {_PRIME}, -1)""")
        elif type in ("REAL", "NUMERIC"):
            fractional.append(f"""{2 * place + 1} * iif("{name}" < '', "{name}", -1)""")
    return " + ".join([f"({' + '.join(whole)}) % {_PRIME}", *fractional])


def _hash_of_texts(types: dict[str, str]) -> str:
    names = [f'"{name}"' for name, type in types.items() if type.endswith(("TEXT", "BLOB"))]
    if not names:
        return "0"
    joined = " || ".join(f"typeof({name}) || coalesce({name}, '')" for name in names)
    return f"iif(coalesce({', '.join(names)}, NULL) IS NULL, 0, xxh32(CAST({joined} AS BLOB)))"


def _fail() -> NoReturn:
    raise ValueError
