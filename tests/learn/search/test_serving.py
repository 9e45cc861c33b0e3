import numpy as np
import pytest

from dotori.collection.ranker_training import train_ranker
from dotori.insights import evidence
from dotori.learn import RANKER
from dotori.learn.request import TrainingRequest
from dotori.learn.search import from_clicks
from dotori.learn.search.showings import Showings
from dotori.learn.versions import Versions
from dotori.model.protocols import silent
from dotori.ranking.learned.ranker import SearchRanker
from dotori.ranking.learned.tables import table_of

SWAPPING = {"learning": {"swaps": 1.0}}
BOOSTING = {"rules": {"odd": {"action": "boost", "filter": "shelf = 'odd'", "factor": 1.5}}}


def ids(shop, query, **options):
    return [hit.id for hit in shop.search(query, **options)]


def click(shop, user, found, place):
    item = found.hits[place].id
    shop.track([{"type": "click", "user": user, "item": item, "request_id": found.request_id}])


def adds_up(node):
    total = sum(child.value for child in node.children)
    is_sum = not node.children or total == pytest.approx(node.value)
    return is_sum and all(map(adds_up, node.children))


@pytest.mark.parametrize("settings", [{}, SWAPPING, BOOSTING])
def test_pages_agree_and_explanations_add_up(ranked, queries, settings):
    ranked.configure(settings)
    whole = ranked.search(queries["0"], limit=130, user="new", explain=True)
    pages = [ids(ranked, queries["0"], limit=13, offset=at, user="new") for at in range(0, 130, 13)]
    assert [id for page in pages for id in page] == [hit.id for hit in whole]
    assert whole.total == ranked.search(queries["0"], strategy="keyword").total
    for hit in whole:
        assert hit.explanation.value == pytest.approx(hit.score)
        assert adds_up(hit.explanation)
    assert "clicks.query" in str(whole.hits[0].explanation)


def test_the_ranker_brings_back_nothing_that_a_filter_excludes(ranked, queries, wanted):
    shelf = ranked.get(wanted["0"][0])["shelf"]
    hits = ranked.view(filter=f"shelf != '{shelf}'").search(queries["0"], limit=120).hits
    assert len(hits) == 120
    assert shelf not in {hit.document["shelf"] for hit in hits}


@pytest.mark.parametrize(("settings", "offset"), [({}, 0), (SWAPPING, 0), (BOOSTING, 10)])
def test_training_features_equal_served_ones(ranked, queries, monkeypatch, settings, offset):
    ranked.configure(settings)
    ranked.track([{"user": "ann", "item": item, "timestamp": 1e9} for item in ("0-3", "1-2")])
    served, corrections = {}, SearchRanker.corrections

    def watched(ranker, query, keys, features):
        served.update(features | ranker.clicks.features(query, keys), keys=keys)
        return corrections(ranker, query, keys, features)

    monkeypatch.setattr(SearchRanker, "corrections", watched)
    found = ranked.search(queries["0"], user="ann", offset=offset)
    # None of this, which comes before the log's thread gets to work, may show in the features.
    click(ranked, "ann", found, 4)
    ranked.update({"id": hit.id, "price": 99, "title": "other"} for hit in found)

    log = evidence(ranked._parts.behaviour.requests)
    keys = ranked._parts.store.keys_of([document["id"] for document in ranked])
    curve = np.array(ranked.models().ranker[0].report.examination)
    lists = from_clicks.lists_of(Showings.of(log, keys), from_clicks.described_in(log), curve)
    trained = lists.take(lists.lists == len(log) - 1)
    shown = [served["keys"].tolist().index(key) for key in trained.keys.tolist()]
    names = sorted({*trained.features, *served} - {"keys"})
    ours, theirs = table_of(trained.features, names, 10), table_of(served, names, 100)[:, shown]
    rates = np.char.startswith(names, "clicks")
    assert np.array_equal(ours[~rates], theirs[~rates])
    assert np.allclose(ours[rates], theirs[rates], atol=1e-5)
    kinds = {
        name.split(":")[0].split(".")[0] for name, row in zip(names, ours, strict=True) if row.any()
    }
    assert kinds >= {"score", "text", "coverage", "exactness", "proximity", "freshness"}
    assert kinds >= {"number", "clicks", "taste"}


def test_swaps_move_neighbours_and_are_logged(fresh, queries):
    plain = ids(fresh, queries["0"], limit=11)
    fresh.configure({"learning": {"swaps": 0.5}})
    pages = [ids(fresh, queries["0"], user=user) for user in range(60)]
    assert 15 < sum(page != plain[:10] for page in pages) < 40
    assert any(plain[10] in page for page in pages)
    assert (
        ids(fresh, queries["0"])
        == ids(fresh, queries["0"], user=1, strategy="keyword")
        == plain[:10]
    )
    for shown in evidence(fresh._parts.behaviour.requests)[1:]:
        shifts = shown.details.get("shifts", [0] * 10)
        assert [plain[place - shift] for place, shift in enumerate(shifts)] == shown.items


def test_taste_makes_search_personal_and_a_click_keeps_the_next_page(fresh, queries):
    random, shelves = np.random.default_rng(0), ("even", "odd")
    fresh.track(
        {"user": user, "item": f"{topic}-{2 * random.integers(7) + user % 2}", "timestamp": 1e9}
        for user in range(60)
        for topic in random.choice(40, 25, replace=False)
    )
    fresh.train()
    clicks = []
    for user in range(60):
        for topic in random.choice(35, 10, replace=False):
            found = fresh.search(queries[str(topic)], user=user)
            clicks += [
                {"type": "click", "user": user, "item": hit.id, "request_id": found.request_id}
                for rank, hit in enumerate(found, start=1)
                if hit.document["shelf"] == shelves[user % 2] and random.random() < rank**-0.5
            ]
    fresh.track(clicks)
    ranker, report = train_ranker(fresh._parts, TrainingRequest(), silent)
    Versions(fresh.folder, RANKER).promote(ranker, report)
    for user in (0, 1):
        hits = fresh.search(queries["39"], user=user, limit=3)
        assert {hit.document["shelf"] for hit in hits} == {shelves[user]}

    unclicked = ids(fresh, queries["39"], user="new", limit=5, offset=5)
    click(fresh, "new", fresh.search(queries["39"], user="new", limit=5), 1)
    assert ids(fresh, queries["39"], user="new", limit=5, offset=5) == unclicked
