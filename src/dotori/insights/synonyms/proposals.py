"""The proposals that are still open, and the changes of settings that decide one."""

from collections.abc import Callable, Iterable
from typing import Any

from dotori.analysis import Word
from dotori.analysis.words import Kind
from dotori.insights.impressions import Traffic, query_key
from dotori.insights.outcomes import outcomes_of
from dotori.insights.report import Proposal
from dotori.insights.synonyms.pairs import Pair
from dotori.insights.synonyms.rewrites import people_by_wording, rewritten
from dotori.insights.synonyms.shared import sharing
from dotori.model.errors import InvalidRequest
from dotori.model.insights import LogRequest
from dotori.model.settings import Settings
from dotori.model.wording import OneWay
from dotori.store.events import RequestLog
from dotori.store.events.searches import Period

MOST_REQUESTS = 400_000
EXAMPLES = 3

Analyze = Callable[[str], list[Word]]


def proposals(
    log: RequestLog, request: LogRequest, settings: Settings, analyze: Analyze
) -> list[Proposal]:
    """Those that most people rewrote come first."""
    traffic = Traffic(log, Period(simulated=request.simulated), MOST_REQUESTS)
    outcomes = [outcome for outcome in outcomes_of(traffic) if outcome.searcher]
    rewrites, shared = rewritten(outcomes), sharing(outcomes)
    pairs = {frozenset(pair): pair for pair in [*shared, *rewrites]}.values()
    failing = people_by_wording((o for o in outcomes if not o.clicks), {old for old, _ in pairs})
    found = []
    for pair in _undecided(pairs, settings):
        if _terms(analyze(pair[0])) == _terms(analyze(pair[1])):
            continue
        case, overlap = shared.get(pair) or shared.get(pair[::-1]) or (rewrites[pair], 0.0)
        rewriters = rewrites[pair].searchers if pair in rewrites else set()
        shown = rewrites.get(pair, case)
        proposal = Proposal(
            words=pair,
            rewrites=len(rewriters),
            failures=len(failing[pair[0]]),
            shared_clicks=round(overlap, 3),
            searchers=len(case.searchers | rewriters),
            examples=[queries for queries, _ in shown.examples.most_common(EXAMPLES)],
            documents=[id for id, _ in shown.documents.most_common(EXAMPLES)],
            simulated=case.simulated or shown.simulated,
        )
        found.append(proposal)
    found.sort(key=lambda each: (-each.rewrites, -each.searchers, each.words))
    return found[: request.limit]


def accepting(words: Pair, settings: Settings) -> dict[str, Any]:
    rules, rejected = _without(words, settings)
    return {"synonyms": [*rules, words], "rejected_synonyms": rejected}


def rejecting(words: Pair, settings: Settings) -> dict[str, Any]:
    rules, rejected = _without(words, settings)
    return {"synonyms": rules, "rejected_synonyms": [*rejected, words]}


def _without(words: Pair, settings: Settings) -> tuple[list[Any], list[Pair]]:
    """The latest decision replaces an earlier one."""
    if len(keys := _keys(words)) < 2:
        raise InvalidRequest(f'"{words[0]}" and "{words[1]}" are one wording. Give two.')
    rules = [
        rule.model_dump() if isinstance(rule, OneWay) else rule
        for rule in settings.synonyms
        if isinstance(rule, OneWay) or _keys(rule) != keys
    ]
    return rules, [pair for pair in settings.rejected_synonyms if _keys(pair) != keys]


def _undecided(pairs: Iterable[Pair], settings: Settings) -> list[Pair]:
    decided = [
        _keys((*rule.query, *rule.finds) if isinstance(rule, OneWay) else rule)
        for rule in (*settings.synonyms, *settings.rejected_synonyms)
    ]
    return [pair for pair in pairs if not any(keys.issuperset(pair) for keys in decided)]


def _keys(wordings: Iterable[str]) -> set[str]:
    return set(map(query_key, wordings))


def _terms(words: list[Word]) -> list[str]:
    """A plural, or a word with a particle, is found as it is."""
    return [token.term for word in words for token in word.of_kind(Kind.WORD)]
