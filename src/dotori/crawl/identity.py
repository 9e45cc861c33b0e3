"""Which document each address stands for, after redirects, canonical URLs and copies."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Set

from dotori.crawl.findings import Findings
from dotori.crawl.urls import origin_of

Preference = tuple[list[bool], int, str]
"""The least is the best id for a page."""


def end_of(url: str, aliases: Mapping[str, str]) -> str | None:
    """Where a chain of aliases ends, or None if it is a loop."""
    seen = set()
    while url in aliases:
        if url in seen:
            return None
        seen.add(url)
        url = aliases[url]
    return url


def choose_aliases(
    findings: Findings, unread: Mapping[str, str], established: Set[str]
) -> dict[str, str]:
    """Point each address that is not a document's id at one that is nearer to being one.

    `unread` has the fingerprints of the stored pages that this crawl learned nothing about.
    The choice does not depend on the order in which pages arrived.
    """
    aliases = dict(findings.redirects)
    declared = {end_of(url, aliases) for url in findings.canonicals.values()}

    starts = findings.scope.starts
    origins = set(map(origin_of, starts))

    def preference(url: str) -> Preference:
        merits = url in declared, url in established, url in starts, origin_of(url) in origins
        return [not merit for merit in merits], len(url), url

    # Of pages that name each other in a ring, the last to be looked at keeps its own id.
    for url in sorted(findings.canonicals, key=preference, reverse=True):
        target = end_of(findings.canonicals[url], aliases)
        if target and target != url and (target in findings.fingerprints or target in unread):
            aliases[url] = target
    _merge_copies(aliases, findings, unread, preference)
    return aliases


def _merge_copies(
    aliases: dict[str, str],
    findings: Findings,
    unread: Mapping[str, str],
    preference: Callable[[str], Preference],
) -> None:
    copies = defaultdict(list)
    for url, fingerprint in sorted({**unread, **findings.fingerprints}.items()):
        copies[fingerprint].append(url)
    for urls in copies.values():
        best = min((end_of(url, aliases) or url for url in urls), key=preference)
        for url in urls:
            if url != best and url not in aliases and url not in unread:
                aliases[url] = best
