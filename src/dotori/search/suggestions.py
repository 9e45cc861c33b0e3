"""Complete what someone is typing, from past queries and from titles."""

import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from dotori.analysis.hangul import is_hangul, to_keys
from dotori.analysis.normal import fold
from dotori.model.conditions import Condition, Terms, all_of
from dotori.model.requests import SearchRequest, SuggestRequest
from dotori.model.retrieval import Candidates, Retrieval, Snapshot
from dotori.model.scope import Scope, Visible
from dotori.model.strategies import KEYWORD
from dotori.query.interpreter import COMPLETION_LIMIT, Interpretation, Interpreter
from dotori.query.readings import sole_term
from dotori.query.scoping import scoped_filter
from dotori.search.tuning import Tuner, Tuning
from dotori.store.events import RequestLog

LEAST_USERS = 3
"""A query that fewer people made could give one of them away."""

# The log is read again after this many times as long as reading it took.
_REST_FACTOR = 100
_FEW_COMPLETIONS = 6
_MOST_VERIFIED = 20
_DEEPEST = 5_000
_TITLES_READ = 300


class Suggester:
    def __init__(self, tuner: Tuner, log: RequestLog) -> None:
        self._tuner = tuner
        self._past = _PastQueries(log)

    def suggest(self, snapshot: Snapshot, request: SuggestRequest, scope: Scope) -> list[str]:
        tuning = self._tuner.tuning(snapshot)
        filter = scoped_filter(request.filter, scope)
        if rules := tuning.reranker.plan(request.query, filter):
            filter = rules.filter
        asker = _Asker(snapshot, tuning, scope, filter)
        # A past query is tried again, since what it found may be gone, or hidden from this reader.
        past = islice(self._past.starting(request.query), _MOST_VERIFIED)
        queries = list(islice((q for q in past if asker.finds(q)), (request.limit + 1) // 2))
        distinct: dict[str, str] = {}
        for text in chain(queries, asker.titles(request.query, request.limit)):
            distinct.setdefault(text.casefold(), text)
        return list(distinct.values())[: request.limit]


class _PastQueries:
    def __init__(self, log: RequestLog) -> None:
        self._log = log
        self._latest: tuple[float, list[tuple[str, int, str]]] = 0.0, []

    def starting(self, typed: str) -> list[str]:
        """Those that most people made come first."""
        expires, queries = self._latest
        if (started := time.monotonic()) > expires:
            found = self._log.queries(LEAST_USERS)
            queries = sorted((_keys(query), -users, query) for query, users in found.items())
            self._latest = started + _REST_FACTOR * (time.monotonic() - started), queries
        start = _keys(typed)
        rest = map(queries.__getitem__, range(bisect_left(queries, (start,)), len(queries)))
        matching = takewhile(lambda entry: entry[0].startswith(start), rest)
        return [query for _, _, query in sorted(matching, key=lambda entry: entry[1])]


class _Asker:
    """The searches behind one list of suggestions."""

    def __init__(
        self, snapshot: Snapshot, tuning: Tuning, scope: Scope, filter: Condition | None
    ) -> None:
        self._snapshot = snapshot
        self._tuning = tuning
        self._scope = scope
        self._filter = filter
        titles = tuning.settings.titles
        self._fields = [f for f in titles if f in snapshot.fields and f in scope.visible]

    def finds(self, query: str) -> bool:
        request = SearchRequest(query=query, match="all", syntax="plain", typos=False)
        return bool(len(self._interpret(request, self._scope.visible).matches.top(1).keys))

    def titles(self, typed: str, limit: int) -> list[str]:
        """The commonest few completions of the last word nearly always give enough titles."""
        if not (typed.strip() and self._fields and limit):
            return []
        visible = Visible(frozenset(self._fields))
        request = SearchRequest(query=typed, match="all", syntax="plain", prefix=True, typos=False)
        found = self._interpret(request, visible, _FEW_COMPLETIONS)
        parts = found.plan.parts
        cut_short = bool(parts) and len(parts[-1].choice.terms) >= _FEW_COMPLETIONS
        if cut_short and _leaves_few(found) and (titles := self._among_few(found, typed)):
            return titles
        titles = self._best_titles(found, typed, limit)
        if len(titles) >= limit:
            return titles
        if cut_short or not titles:
            found = self._interpret(request.model_copy(update={"typos": True}), visible)
            return self._best_titles(found, found.corrected or typed, limit)
        return titles

    def _best_titles(self, found: Interpretation, typed: str, limit: int) -> list[str]:
        depth = 2 * limit
        while True:
            best = found.matches.top(depth)
            titles = _leading_first(self._titles_of(best, typed), typed)
            if len(titles) >= limit or len(best.keys) < depth or depth > _DEEPEST:
                return titles
            depth *= 8

    def _among_few(self, found: Interpretation, typed: str) -> list[str]:
        """Where the finished words leave few titles, reading those beats trying completions."""
        *finished, last = found.plan.parts
        settled = found.retrieval._replace(condition=all_of(part.condition for part in finished))
        start = _word_keys(typed[last.start :])
        # A Korean word may start in the middle of a compound.
        start = start.lstrip() if is_hangul(typed[last.start]) else start
        titles = self._titles_of(self._snapshot.match(settled).top(_TITLES_READ), typed)
        return _leading_first((title for title in titles if start in _word_keys(title)), typed)

    def _titles_of(self, documents: Candidates, typed: str) -> Iterable[str]:
        columns = [self._snapshot.values(documents, field) for field in self._fields]
        if len(columns) == 1:
            return [str(value) for value in columns[0] if value is not None]
        return _fitting(zip(*columns, strict=True), typed)

    def _interpret(
        self, request: SearchRequest, visible: Visible, completions: int = COMPLETION_LIMIT
    ) -> Interpretation:
        settings, scoring, thesaurus, _, _, boosts = self._tuning
        blank = Retrieval({}, None, scoring(KEYWORD, visible), self._filter, boosts)
        parts = self._snapshot, request, self._scope, blank, KEYWORD, thesaurus, completions
        return Interpreter(*parts).interpret(settings.typos)


def _leaves_few(found: Interpretation) -> bool:
    """Whether one of the finished words is rare."""
    terms = (sole_term(part.choice.words) for part in found.plan.parts[:-1])
    counts = (found.matches.documents_holding(Terms((term,))) for term in terms if term)
    return any(0 < count <= _TITLES_READ for count in counts)


def _leading_first(titles: Iterable[str], typed: str) -> list[str]:
    """Each once and in their order, but those that start as the query does go first."""
    start, reach = _keys(typed), 2 * len(typed)
    return sorted(dict.fromkeys(titles), key=lambda t: not _keys(t[:reach]).startswith(start))


def _fitting(translations: Iterator[tuple[object, ...]], typed: str) -> Iterator[str]:
    """Of each document's titles, the one that has most of what was typed."""
    starts = list(map(_word_keys, typed.split()))

    def fit(title: str) -> tuple[int, bool]:
        keys = _word_keys(title)
        return sum(start in keys for start in starts), title.isascii() == typed.isascii()

    for values in translations:
        if titles := [str(value) for value in values if value is not None]:
            yield max(titles, key=fit) if titles[1:] else titles[0]


def _keys(text: str) -> str:
    """The keys that type a text. Whatever is on the screen on the way to it is a start of these."""
    return "".join(_keys_by_word(text))


def _word_keys(text: str) -> str:
    """The same, with a space before each word."""
    return " " + " ".join(_keys_by_word(text))


def _keys_by_word(text: str) -> list[str]:
    return (text.lower() if text.isascii() else to_keys(fold(text))).split()
