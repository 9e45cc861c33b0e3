"""A query fails, and the next one is clicked. That happens by chance too, so it is tested."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from scipy.stats import hypergeom

from dotori.insights.impressions import query_key
from dotori.insights.outcomes import Outcome
from dotori.insights.synonyms.pairs import Case, Pair, difference, phrases

REWRITE_SECONDS = 120
LEAST_PEOPLE = 3
LEAST_SHARE = 0.2
"""Of those who failed with a wording and went on to click, so many must have chosen this one."""
FALSE_ALARMS = 0.01
"""About the chance that a log of unrelated queries yields any proposal."""
PRIOR_SEARCHES = 20
"""A small log is read as if it had so many more clicked searches, for other things."""


def rewritten(outcomes: Sequence[Outcome]) -> dict[Pair, Case]:
    retries = dict(_recoveries(outcomes))
    cases: dict[Pair, Case] = defaultdict(Case)
    for failed, retry in retries.items():
        # If the first query showed the document too, its wording was not what failed.
        finds_more = not set(failed.items).issuperset(retry.clicks)
        was_respelled = query_key(failed.corrected or "") == retry.key
        if finds_more and not was_respelled and (pair := difference(failed.key, retry.key)):
            cases[pair].add((failed.key, retry.key), [retry])
    common = {pair: case for pair, case in cases.items() if len(case.searchers) >= LEAST_PEOPLE}
    wordings = {wording for pair in common for wording in pair}
    clicked = [outcome for outcome in outcomes if outcome.clicks]
    failing = people_by_wording((each for each in outcomes if not each.clicks), wordings)
    succeeding = people_by_wording(clicked, wordings)
    recovering = searches_by_wording(retries, wordings)
    uses = searches_by_wording(clicked, wordings)

    def is_no_accident(old: str, new: str, case: Case) -> bool:
        """By Fisher's exact test, of the searches that followed `old` against all the others."""
        # Only each person's first try counts, since a heavy user tries everything in time.
        firsts = {failed.searcher: failed for failed in reversed(recovering[old])}.values()
        chose = sum((failed.key, retries[failed].key) in case.examples for failed in firsts)
        following = {retries[failed] for failed in recovering[old]}
        others = len(clicked) - len(following) + PRIOR_SEARCHES
        elsewhere = len(set(uses[new]) - following)
        p_value = hypergeom.sf(chose - 1, len(firsts) + others, chose + elsewhere, len(firsts))
        is_common = chose >= max(LEAST_PEOPLE, LEAST_SHARE * len(firsts))
        return is_common and bool(p_value * len(cases) < FALSE_ALARMS)

    return {
        (old, new): case
        for (old, new), case in common.items()
        if len(failing[old]) > len(succeeding[old]) and is_no_accident(old, new, case)
    }


def searches_by_wording(
    outcomes: Iterable[Outcome], wordings: Container[str]
) -> dict[str, list[Outcome]]:
    held: dict[str, set[str]] = {}
    searches = defaultdict(list)
    for outcome in outcomes:
        if outcome.key not in held:
            held[outcome.key] = {each for each in phrases(outcome.key) if each in wordings}
        for wording in held[outcome.key]:
            searches[wording].append(outcome)
    return searches


def people_by_wording(
    outcomes: Iterable[Outcome], wordings: Container[str]
) -> dict[str, set[str | None]]:
    searches = searches_by_wording(outcomes, wordings).items()
    return defaultdict(set, {text: {each.searcher for each in them} for text, them in searches})


def _recoveries(outcomes: Iterable[Outcome]) -> Iterator[tuple[Outcome, Outcome]]:
    """Each search with no click whose searcher's next search, soon after, had one."""
    latest: dict[str | None, Outcome] = {}
    for outcome in outcomes:
        before, latest[outcome.searcher] = latest.get(outcome.searcher), outcome
        is_soon = before and outcome.timestamp - before.timestamp < REWRITE_SECONDS
        if before and is_soon and outcome.clicks and not before.clicks:
            yield before, outcome
