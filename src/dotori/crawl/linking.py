"""Write `links` and `anchors`, which can be known only when every page is."""

from collections.abc import Iterator
from functools import cache

from dotori.crawl.identity import end_of
from dotori.extract.anchors import anchor_texts
from dotori.model.documents import ANCHORS, LINKS, Document
from dotori.model.protocols import Destination, OnProblem, Progress
from dotori.store.frontier import Frontier


def write_links(
    destination: Destination, frontier: Frontier, progress: Progress, on_problem: OnProblem
) -> None:
    """Bring every crawled page up to date, since one crawl's pages may link to another's."""
    ids = frontier.depths().keys()
    aliases = {url: target for url, target in frontier.aliases().items() if url not in ids}
    links: dict[str, dict[str, None]] = {id: {} for id in ids}

    @cache
    def id_of(url: str) -> str | None:
        return end if (end := end_of(url, aliases)) in ids else None

    def resolve() -> Iterator[tuple[str, str, str]]:
        for page in frontier.pages():
            for url, text in page.links:
                if (target := id_of(url)) and target != page.url:
                    links[page.url][target] = None
                    yield page.url, target, text

    def changes(anchors: dict[str, list[str]]) -> Iterator[Document]:
        for done, id in enumerate(ids):
            progress("Linking", done, len(ids))
            wanted = {LINKS: list(links[id]) or None, ANCHORS: anchors.get(id) or None}
            stored = destination.get(id)
            if stored and any(stored.get(name) != value for name, value in wanted.items()):
                yield {"id": id, **wanted}

    destination.update(changes(anchor_texts(resolve())), on_problem=on_problem)
    progress("Linking", len(ids), len(ids))
