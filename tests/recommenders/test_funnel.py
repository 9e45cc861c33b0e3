import numpy as np
import pytest

from dotori.model.errors import InvalidRequest
from dotori.recommenders import STRATEGIES, Cause, Funnel, History, Visit
from dotori.recommenders import panel as panels
from dotori.recommenders.panel import Panel
from dotori.recommenders.ranker import Ranker

EVERYTHING = np.arange(61) > 0


@pytest.fixture(scope="module")
def funnel(panel):
    return Funnel(panel, Ranker.blend())


def ask(funnel, items, count=10, strategy="default", allowed=EVERYTHING, **visit):
    allowed = allowed & ~np.isin(np.arange(len(allowed)), items)
    return funnel.recommend(Visit(History.of(items), **visit), allowed, count, strategy)


def test_a_new_event_changes_the_list(funnel):
    assert ask(funnel, [3]).keys.max() <= 20
    assert ask(funnel, [3, 45, 50]).keys.max() > 40


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_longer_list_starts_with_the_shorter(strategy, funnel, monkeypatch):
    few = [seat._replace(proposals=min(seat.proposals, 2)) for seat in panels.SEATS]
    monkeypatch.setattr(panels, "SEATS", few)
    whole = ask(funnel, [3, 25], 100, strategy, context={"region": "Seoul"})
    assert len(set(whole.keys)) == len(whole.keys) > 0
    assert (np.diff(whole.scores) <= 0).all() and 0 < whole.scores[-1] <= whole.scores[0] <= 1
    for count in (1, 7, 30):
        part = ask(funnel, [3, 25], count, strategy, context={"region": "Seoul"})
        assert part.keys.tolist() == whole.keys[:count].tolist()
        assert part.causes(part.keys) == whole.causes(part.keys)


@pytest.mark.parametrize("history", [[], [3], [999]])
def test_the_default_reaches_every_allowed_item_and_no_other(history, funnel):
    for length in (30, 61, 90):
        allowed = np.arange(length) % 2 == 1
        found = ask(funnel, history, 100, allowed=allowed).keys
        assert set(found) == set(np.flatnonzero(allowed[:61])) - set(history)
    assert not len(ask(funnel, history, allowed=np.zeros(61, bool)).keys)


def test_a_cause_names_the_history_item_of_the_hits_own_club(funnel):
    found = ask(funnel, [3, 45], 20)
    named = [
        (key, cause.item) for key, cause in zip(found.keys, found.causes(found.keys), strict=True)
    ]
    personal = [(key, item) for key, item in named if item]
    assert len(personal) > 10
    assert all(item == (3 if key <= 20 else 45) for key, item in personal)


def test_a_ranker_that_heeds_nothing_personal_never_names_the_history(panel):
    found = ask(Funnel(panel, Ranker.blend({"trending": 1})), [3], 60)
    assert {cause.item for cause in found.causes(found.keys[:40])} == {None}


def test_a_stranger_gets_what_trends_in_their_context(funnel):
    found = ask(funnel, [], context={"region": "Busan"})
    assert all(20 < key <= 40 for key in found.keys)
    assert set(found.causes(found.keys)) == {Cause("context")}


def test_with_no_timestamps_nothing_is_called_trending(evidence_of):
    funnel = Funnel(Panel.fit(evidence_of([0, 0, 1, 2], [1, 2, 3, 3], 61)), Ranker.blend())
    for history in ([], [1]):
        assert ask(funnel, history).causes([3]) == [Cause("popular")]


def test_a_leader_serves_the_default_alone(panel):
    led = Funnel(panel, Ranker.blend(), leader="item_knn")
    assert ask(led, [3]).keys.tolist() == ask(led, [3], strategy="item_knn").keys.tolist()


def test_similar_items_are_of_the_same_club_and_never_the_item(funnel):
    found = funnel.similar(25, EVERYTHING, 19)
    assert set(found.keys) == set(range(21, 41)) - {25}
    assert not len(funnel.similar(999, EVERYTHING, 5).keys)


def test_keys_newer_than_the_models_have_no_rating_and_no_likeness(funnel):
    told = funnel.predict_ratings(History.of([3, 4], ratings=[5, 5]), [5, 25, 999])
    assert told[0] > told[1] and np.isnan(told[2])
    assert funnel.likeness([1, 8, 999]) == pytest.approx(
        np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    )


def test_a_missing_strategy_says_why(evidence_of):
    funnel = Funnel(Panel.fit(evidence_of([0, 0], [1, 2], 61)), Ranker.blend())
    with pytest.raises(InvalidRequest, match="funk_svd is not trained: it needs ratings"):
        ask(funnel, [1], strategy="funk_svd")
    with pytest.raises(InvalidRequest, match='Did you mean "item_knn"'):
        ask(funnel, [1], strategy="itemknn")
