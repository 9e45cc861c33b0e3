"""Files of records, read as people save them. Nothing here knows what a record is for."""

from dotori.tables.formats import is_table, open_table, require
from dotori.tables.table import ReadOptions, Record, Table, ignore

__all__ = ["ReadOptions", "Record", "Table", "ignore", "is_table", "open_table", "require"]
