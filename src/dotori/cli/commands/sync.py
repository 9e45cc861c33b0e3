"""dotori sync"""

import re
import signal
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, column, given, option
from dotori.cli.output import print_json, progress_bars, say, warn
from dotori.model.errors import InvalidRequest, NotFound

if TYPE_CHECKING:
    from dotori.sync import SyncReport, SyncRequest, SyncStatus

REMARKS_SHOWN = 20


_rows = partial(option, panel="Rows")
_changes = partial(option, panel="Changes")
_upkeep = partial(option, panel="Upkeep")


def command(
    folder: Folder,
    url: Annotated[
        str | None,
        typer.Argument(
            metavar="URL",
            envvar="DOTORI_SYNC_URL",
            help="As in sqlite:///shop.db or postgresql://user@host/shop. It is never stored.",
        ),
    ] = None,
    table: Annotated[str | None, _rows("A table or a view.", "NAME")] = None,
    query: Annotated[str | None, _rows("A SELECT, in place of a table.", "SQL")] = None,
    columns: Annotated[
        list[str] | None,
        _rows("Keep only these. Repeatable.", "COLUMN", "--columns", "--column"),
    ] = None,
    where: Annotated[str | None, _rows("Keep only such rows.", "SQL")] = None,
    name: Annotated[str | None, _rows("The sync's name. Default: the table's.")] = None,
    id_field: Annotated[list[str] | None, column("Default: the primary key. Repeatable.")] = None,
    id_prefix: Annotated[str | None, option("Put before each id.", "TEXT", panel="Columns")] = None,
    title_field: Annotated[str | None, column("The titles.")] = None,
    url_field: Annotated[str | None, column("The links.")] = None,
    image_field: Annotated[str | None, column("The image links.")] = None,
    cursor: Annotated[
        str | None, _changes("A column that grows when a row changes.", "COLUMN")
    ] = None,
    replicate: Annotated[
        bool, _changes("Use PostgreSQL's logical replication.", None, "--replicate")
    ] = False,
    publication: Annotated[str | None, _changes("Use this existing one.", "NAME")] = None,
    follow: Annotated[bool, _changes("Go on until stopped.", None, "--follow")] = False,
    interval: Annotated[float | None, _changes("Seconds a pass. Default: 1.")] = None,
    reconcile: Annotated[
        float | None, _changes("Seconds between looks for deleted rows. Default: 60.")
    ] = None,
    overlap: Annotated[
        float | None, _changes("Seconds to look back for late commits. Default: 10.")
    ] = None,
    full: Annotated[bool, _changes("Read every row again.", None, "--full")] = False,
    status: Annotated[bool, _upkeep("Show each sync's lag.", None, "--status")] = False,
    drop: Annotated[
        str | None, _upkeep("Forget a sync and drop its slot. Documents stay.", "NAME")
    ] = None,
    keep_slot: Annotated[
        bool, _upkeep("With --drop, if the server is gone.", None, "--keep-slot")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make the collection equal a database's table or query, once or from now on."""
    from dotori.sync import SyncRequest

    if re.match(r"[\w+]{2,}:/", str(folder)):
        raise InvalidRequest("The collection's folder comes first: dotori sync DIR URL")
    if status or drop:
        with dotori.open(folder, create=False) as collection:
            if drop:
                collection.drop_sync(drop, url, keep_slot=keep_slot)
                warn(f'Dropped the sync "{drop}". Its documents stay.')
            if status or as_json:
                _show(collection.sync_status(url), as_json)
        return
    if not url:
        raise InvalidRequest("Give the database's URL after the folder, or set DOTORI_SYNC_URL.")
    options = given(
        table=table,
        query=query,
        columns=columns,
        where=where,
        name=name,
        id_field=id_field,
        id_prefix=id_prefix,
        title_field=title_field,
        url_field=url_field,
        image_field=image_field,
        cursor=cursor,
        replicate=replicate,
        publication=publication,
        follow=follow,
        interval=interval,
        reconcile=reconcile,
        overlap=overlap,
        full=full,
    )
    report = _run(folder, url, SyncRequest.of(options), as_json)
    if as_json:
        print_json(report.to_dict())
    if report.problems and not follow:
        raise typer.Exit(1)


def _run(folder: Path, url: str, request: "SyncRequest", as_json: bool) -> "SyncReport":
    from dotori.sync import SyncReport, check, passes
    from dotori.sync.report import include

    try:
        collection = dotori.open(folder, create=False)
    except NotFound:
        # Only a source that can be read is worth a new collection.
        check(url, request)
        collection = dotori.open(folder)
    report = SyncReport(request.label)
    try:
        with collection, progress_bars() as progress:
            if request.follow:
                signal.signal(signal.SIGTERM, signal.default_int_handler)
            for earlier, one in enumerate(passes(collection, url, request, progress, None)):
                remarks = include(report, one)
                for remark in remarks[:REMARKS_SHOWN]:
                    warn(remark)
                if len(remarks) > REMARKS_SHOWN:
                    warn("... and more, which --json lists.")
                if not as_json and (not earlier or one.added or one.changed or one.removed):
                    say(
                        f"{time.strftime('%X ') if request.follow else ''}{one.name}: "
                        f"{one.added:,} added, {one.changed:,} changed, {one.removed:,} removed"
                    )
    except KeyboardInterrupt:
        warn("Stopped. Run the same command to resume.")
        if not request.follow:
            raise typer.Exit(130) from None
    return report


def _show(statuses: "list[SyncStatus]", as_json: bool) -> None:
    if as_json:
        print_json({"syncs": list(map(asdict, statuses))})
        return
    if not statuses:
        say("The collection has no syncs.")
    for status in statuses:
        say(f"{status.name}: {status.documents:,} documents from {status.source}, by {status.way}")
        seconds = status.lag_seconds
        lag = "no pass has finished" if seconds is None else f"lag: {seconds:,.1f} s"
        unread = "" if status.lag_bytes is None else f", {status.lag_bytes:,} bytes of log"
        say(f"  {lag}{unread}{f' (slot {status.slot})' if status.slot else ''}")
