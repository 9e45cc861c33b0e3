"""The options of the commands that read a file of records."""

from functools import partial
from typing import Annotated

from dotori.cli import options

option = partial(options.option, panel="Reading")


Format = Annotated[str | None, option("csv, tsv, json, jsonl, parquet or xlsx.", "NAME")]
Sheet = Annotated[str | None, option("The workbook's sheet to read.", "NAME")]
RecordsAt = Annotated[str | None, option("The JSON array of records.", "NAME")]
Delimiter = Annotated[str | None, option("What separates fields.", "CHAR")]
HeaderRow = Annotated[int | None, option("The header's row; 0 for none.", "N")]
DateOrder = Annotated[str | None, option("dmy, mdy or ymd.", "ORDER")]
DecimalMark = Annotated[str | None, option('The decimal mark: "." or ",".', "CHAR")]
