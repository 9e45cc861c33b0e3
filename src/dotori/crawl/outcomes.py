"""What can come of asking for one address."""

from typing import NamedTuple, get_args

import orjson

from dotori.model.documents import Document
from dotori.store.frontier import Change, Page


class Read(NamedTuple):
    page: Page
    change: Change = "unchanged"
    document: Document | None = None
    """None if the stored one is still right."""
    unwanted: "Barred | Unusable | None" = None
    """Why it is not to be indexed, although its links are followed."""


class Redirect(NamedTuple):
    target: str
    permanent: bool


class Gone(NamedTuple):
    """The site says that there is no such page, so its document is removed."""

    reason: str


class Barred(NamedTuple):
    """The site asks that the page be left out, so its document is removed."""

    reason: str
    detail: str | None = None


class Unusable(NamedTuple):
    """The answer cannot be indexed. An earlier document stays."""

    reason: str
    detail: str | None = None


class Failed(NamedTuple):
    """An outage or a login hides the page. An earlier document stays."""

    reason: str


Outcome = Read | Redirect | Gone | Barred | Unusable | Failed

LOGIN = Failed("a login is needed")
NOINDEX = Barred("noindex")

_KINDS = {kind.__name__: kind for kind in get_args(Outcome)}


def packed(outcome: Outcome) -> bytes:
    """For another machine. Each tuple becomes a list that starts with the name of its kind."""
    return orjson.dumps(outcome, default=lambda value: [type(value).__name__, *value])


def unpacked(body: bytes) -> Outcome:
    name, *fields = orjson.loads(body)
    if name == Read.__name__:
        page, change, document, unwanted = fields
        reason = unwanted and _KINDS[unwanted[0]](*unwanted[1:])
        return Read(Page(*page[1:]), change, document, reason)
    outcome: Outcome = _KINDS[name](*fields)
    return outcome
