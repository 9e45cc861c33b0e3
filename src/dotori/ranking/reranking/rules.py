"""Find the rules that act on a request."""

import time
from collections.abc import Callable
from typing import NamedTuple

from dotori.analysis import Kind, analyzer_for
from dotori.model.conditions import And, Condition, Not, OneOf, all_of, any_of
from dotori.model.errors import InvalidFilter, InvalidSettings
from dotori.model.reranking import Reranking, Rule, Surface
from dotori.model.settings import Settings
from dotori.model.values import group_key
from dotori.ranking.reranking.plan import Action, Plan

ParseFilter = Callable[[str], Condition | None]


class _Wording(NamedTuple):
    """Two readings of a text, each with a space around every word."""

    typed: str
    stemmed: str


class _Trigger(NamedTuple):
    action: Action
    period: tuple[float, float]
    phrases: list[_Wording]
    filter: Condition | None


class Reranker:
    """One version of the settings, made ready for searches or for recommendations."""

    def __init__(self, settings: Settings, surface: Surface, parse: ParseFilter) -> None:
        self._settings = settings
        options: Reranking = settings.search if surface == "search" else settings.recommend
        distinct = tuple(settings.title if name == "title" else name for name in options.distinct)
        self.options = options.model_copy(update={"distinct": distinct})
        self._varies = any([distinct, options.caps, options.diversity, options.popularity_penalty])
        triggers = [self._trigger(name, rule, parse) for name, rule in settings.rules.items()]
        self._triggers = [t for t in triggers if t.action.rule.only in (None, surface)]
        self._reads_queries = any(trigger.phrases for trigger in self._triggers)

    def plan(self, query: str, filter: Condition | None) -> Plan | None:
        """None if the list is to stay as it is."""
        if not self._triggers and not self._varies:
            return None
        now = time.time()
        wording = self._wording(query if self._reads_queries else "")
        actions = [
            action
            for action, (start, end), phrases, required in self._triggers
            if start <= now < end
            and (not phrases or any(_holds(wording, p, action.rule.match) for p in phrases))
            and (required is None or _requires(filter, required))
        ]
        if hidden := [action.target for action in actions if action.rule.action == "hide"]:
            shown = Not(any_of(hidden))
            filter = shown if filter is None else all_of([filter, shown])
        return Plan(self.options, filter, actions) if actions or self._varies else None

    def _trigger(self, name: str, rule: Rule, parse: ParseFilter) -> _Trigger:
        try:
            target = parse(rule.filter) if rule.filter else None
            required = parse(rule.when_filter) if rule.when_filter else None
        except InvalidFilter as error:
            raise InvalidSettings(f"rules.{name}: {error}") from None
        action = Action(rule, target or OneOf("id", rule.ids))
        return _Trigger(action, rule.period, list(map(self._wording, rule.query)), required)

    def _wording(self, text: str) -> _Wording:
        if not text:
            return _Wording("", "")
        words = analyzer_for(self._settings.language, self._settings.user_words).words(text)
        stems = (" ".join(t.term for t in word.of_kind(Kind.WORD)) or word.text for word in words)
        return _Wording(f" {' '.join(word.text for word in words)} ", f" {' '.join(stems)} ")


def _holds(query: _Wording, phrase: _Wording, match: str) -> bool:
    """By stems, "laptops" and "노트북을" hold their words, and "category" does not hold "cat"."""
    readings = zip(query, phrase, strict=True)
    return any(p.strip() and (p == q if match == "exact" else p in q) for q, p in readings)


def _requires(filter: Condition | None, part: Condition) -> bool:
    """Whether a filter asks for this, whatever else it asks for."""
    match filter, part:
        case _, And(parts):
            return all(_requires(filter, inner) for inner in parts)
        case And(parts), _:
            return any(_requires(inner, part) for inner in parts)
        case OneOf(field, values), OneOf(other, allowed) if field == other:
            return set(map(group_key, values)) <= set(map(group_key, allowed))
    return filter == part
