"""Read and write one generation, across its shards."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from dotori.model.errors import Unavailable
from dotori.solr.client import READ_PATIENCE, WRITE_PATIENCE, Refused, Reply, attempts
from dotori.solr.generations import Generations
from dotori.solr.syntax import EVERY, among, both

Entry = dict[str, Any]
"""A document as Solr has it."""

ROWS_AT_ONCE = 20_000
ENTRIES_PER_UPDATE = 1_000
KEPT_UPDATES = 20

incomplete_answers = ContextVar[list[str] | None]("incomplete_answers", default=None)
"""A caller that will flag its results sets a list here. For any other, a lost shard is an error."""

# All that is ever asked for comes from columns, so a second round trip would save nothing.
_ALWAYS = {"distrib.singlePass": True, "shards.tolerant": True, "expandMacros": False}
_SECOND_TRY_SECONDS = 0.1


class ShardLost(Unavailable):
    pass


class GenerationLost(Unavailable):
    pass


class Shards:
    def __init__(self, generations: Generations, name: str) -> None:
        self.name = name
        self._generations = generations
        self._unseen: deque[tuple[str, bytes]] = deque(maxlen=KEPT_UPDATES)

    def select(self, parameters: Mapping[str, Any], patience: float = READ_PATIENCE) -> Reply:
        asked = {"q": EVERY, "rows": 0, **_ALWAYS, **parameters}
        # A reader gets a second try. A writer waits for the shard to come back.
        for _ in attempts(patience if patience > READ_PATIENCE else _SECOND_TRY_SECONDS):
            reply = self._post("select", asked, None, patience)
            if not reply["responseHeader"].get("partialResults"):
                return reply
            if (incomplete := incomplete_answers.get()) is not None:
                incomplete.append(self.name)
                return reply
        raise ShardLost(
            f"No copy of a shard of {self.name} answers. Start the Solr nodes that are down."
        )

    def count(self, query: str, filters: Sequence[str] = ()) -> int:
        return int(self.select({"q": query, "fq": filters})["response"]["numFound"])

    def facets(self, facets: Mapping[str, Any], query: str, filters: Sequence[str]) -> Reply:
        asked = {"q": query, "fq": filters, "json.facet": orjson.dumps(facets).decode()}
        found: Reply = self.select(asked).get("facets", {})
        return found

    def entries(self, query: str, filters: Sequence[str], fields: str = "key") -> Iterator[Entry]:
        """Every match, by ascending key."""
        after, asked = -1, {"fq": filters, "fl": fields, "sort": "key asc", "rows": ROWS_AT_ONCE}
        while True:
            later = both([query, f"key:{{{after} TO *]"])
            yield from (page := self.select({"q": later, **asked})["response"]["docs"])
            if len(page) < ROWS_AT_ONCE:
                return
            after = page[-1]["key"]

    def entries_of(
        self, keys: NDArray[np.int64], query: str, filters: Sequence[str], fields: str = "key"
    ) -> Iterator[Entry]:
        """The matches among some documents."""
        for start in range(0, len(keys), step := ROWS_AT_ONCE // 2):
            these = keys[start : start + step].tolist()
            asked = {"q": both([among("key", these), query]), "fq": filters, "fl": fields}
            yield from self.select({**asked, "rows": len(these)})["response"]["docs"]

    def update(self, entries: Sequence[Entry], chain: str = "versions") -> None:
        for start in range(0, len(entries), ENTRIES_PER_UPDATE):
            body = orjson.dumps(entries[start : start + ENTRIES_PER_UPDATE])
            self._post("update", {"update.chain": chain}, body, WRITE_PATIENCE)
            self._unseen.append((chain, body))

    def commit(self, after: int = 0, changed: int = 0) -> None:
        """Return when so many documents that changed after a sequence number can be found."""
        # Solr reports no error when an update or a commit misses a node that has only just died.
        for _ in attempts(WRITE_PATIENCE):
            self._post("update", {"commit": True}, b"[]", WRITE_PATIENCE)
            found = self.select({"q": f"sequence:{{{after} TO *]"}, WRITE_PATIENCE)
            if found["response"]["numFound"] >= changed:
                self._unseen.clear()
                return
            for chain, body in self._unseen:
                self._post("update", {"update.chain": chain}, body, WRITE_PATIENCE)
        raise Unavailable(f"{self.name} does not show what was written. Check Solr's nodes.")

    def _post(
        self, handler: str, parameters: Mapping[str, Any], body: bytes | None, patience: float
    ) -> Reply:
        site, alias = self._generations.site, self._generations.alias
        for _ in attempts(patience):
            try:
                return site.client.post(f"{self.name}/{handler}", parameters, body, patience)
            except Refused as refusal:
                # A node that is starting or stopping may not know a collection that exists.
                if self.name not in site.collections():
                    break
                if refusal.status != 404:
                    raise
        else:
            raise Unavailable(f"No node of Solr serves {self.name}. Check them, and try again.")
        if handler == "select" and alias in site.manage("LISTALIASES")["aliases"]:
            # A rebuild has replaced it, and a search that was under way ends on the new one.
            return site.client.post(f"{alias}/select", parameters)
        self._generations.forget(self.name)
        raise GenerationLost(f"{self.name} is gone from Solr. Try again, and it will be rebuilt.")


def keys_in(entries: Iterable[Entry]) -> NDArray[np.int64]:
    return np.array([entry["key"] for entry in entries], np.int64)
