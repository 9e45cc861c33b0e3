import numpy as np
import pytest

import dotori
from dotori.collection.ranker_training import train_ranker
from dotori.learn.request import TrainingRequest
from dotori.model.protocols import silent


def ids(shop, query, **options):
    return [hit.id for hit in shop.search(query, **options)]


def attempt(shop, **options):
    """The ranker's half of `train`, which is the quicker one."""
    return train_ranker(shop._parts, TrainingRequest.of(options), silent)


def test_clicks_bring_the_wanted_hit_to_the_top(ranked, taught, queries, wanted):
    _, report = taught
    assert (report.outcome, report.version) == ("promoted", 1)
    assert next(iter(report.importance)).startswith("clicks.query")
    assert sum(report.importance.values()) == pytest.approx(1)
    assert np.allclose(report.examination, 1 / np.arange(1, 11), atol=0.12)
    firsts = [ids(ranked, queries[id].upper())[0] == wanted[id][0] for id in wanted]
    assert sum(firsts) >= 0.9 * len(wanted)


def test_new_queries_and_other_strategies_stay_as_they_were(ranked, fresh, queries):
    def scored(shop, query, **options):
        return [(hit.id, hit.score) for hit in shop.search(query, **options)]

    assert scored(ranked, queries["39"]) == scored(fresh, queries["39"])
    for options in ({"strategy": "keyword"}, {"strategy": "bm25"}, {"sort": "price"}):
        assert scored(ranked, queries["0"], **options) == scored(fresh, queries["0"], **options)
    assert ids(ranked, queries["0"]) != ids(fresh, queries["0"])
    ranked.configure({"learning": {"ranker": False}})
    assert scored(ranked, queries["0"]) == scored(fresh, queries["0"])


def test_skipped_hits_do_not_give_way_to_untried_ones(collection):
    collection.add({"id": n, "title": "oak" + " tree" * n} for n in range(30))
    found = {user: collection.search("oak", user=user).request_id for user in range(200)}
    collection.track({"user": u, "item": 4, "request_id": id} for u, id in found.items())
    assert collection.train().ranker.version == 1
    first, *others = ids(collection, "oak")
    assert first == "4"
    assert len({*others} & set("0123456789")) >= 7


def test_clicks_by_position_alone_promote_nothing(fresh, queries, wanted):
    fresh.simulate(queries, wanted, searches=1_000, users=1_000, clicks="position")
    ranker, report = attempt(fresh)
    assert (ranker, report.outcome) == (None, "not_better")


def test_with_too_few_clicks_it_says_how_many_more_it_needs(fresh, queries):
    for user in range(30):
        found = fresh.search(queries["0"], user=user)
        click = {"type": "click", "user": user, "item": found.hits[3].id}
        fresh.track([click | {"request_id": found.request_id}] * 2)
    report = fresh.train().ranker
    assert (report.outcome, report.needed, report.version) == ("too_few", 170, None)
    assert "170 more searches with a click" in report.message
    assert fresh.models().ranker == []


def test_a_live_ranker_is_replaced_only_on_clicks_that_it_has_not_seen(ranked, queries, wanted):
    assert attempt(ranked)[1].needed == 100
    changed = {id: [ids(ranked, queries[id])[2]] for id in list(queries)[-5:]}
    ranked.simulate(queries, changed, searches=400, users=400, seed=1)
    assert ranked.train().ranker.version == 2
    assert [ids(ranked, queries[id])[:1] for id in changed] == list(changed.values())


def test_versions_keep_their_reports_and_roll_back(ranked, taught, fresh, queries):
    models = ranked.models()
    assert [(kept.version, kept.live, kept.report) for kept in models.ranker] == [
        (1, True, taught[1])
    ]
    assert models.recommender[0].report.events >= taught[1].clicks
    with dotori.open(ranked.folder) as reader:
        assert ids(reader, queries["0"]) != ids(fresh, queries["0"])
        assert ranked.rollback() == 0
        assert ids(reader, queries["0"]) == ids(fresh, queries["0"])
    assert ranked.models().latest == "recommender"
    with pytest.raises(dotori.DotoriError, match="no earlier version of the ranker"):
        ranked.rollback("ranker")
    with pytest.raises(dotori.DotoriError, match="'recommender' or 'ranker'"):
        ranked.rollback("search")


def test_the_same_clicks_do_not_undo_a_rollback(clicked):
    assert clicked.train().ranker.version == 1
    clicked.rollback("ranker")
    report = clicked.train(keep_rollbacks=True)
    assert (report.ranker.outcome, report.version) == ("better", 2)
    assert (clicked.models().ranker, clicked.models().rolled_back) == ([], ["ranker"])


def test_a_damaged_ranker_is_left_unused(ranked, fresh, queries, caplog):
    (path,) = (ranked.folder / "models/ranker").glob("*.model")
    path.write_bytes(path.read_bytes()[:-1])
    assert ids(ranked, queries["0"]) == ids(fresh, queries["0"])
    assert "ranker is left unused" in caplog.text
    assert ranked.models().ranker == []


def test_an_arm_keeps_its_ranker_through_a_rollback(ranked, queries):
    before = ids(ranked, queries["0"])
    ranked.experiments.start("both", arms={"a": {}, "b": {"ranker": 1}})
    ranked.rollback("ranker")
    assert ids(ranked, queries["0"]) != before
    assert [ids(ranked, queries["0"], user=user) for user in range(6)] == [before] * 6
    ranked.experiments.ship("both", "b")
    assert ids(ranked, queries["0"]) == before
    assert ranked.models().ranker[0].version == 2


def test_judgments_teach_what_holds_for_new_queries(fresh, queries):
    cheap = {
        t: [d["id"] for d in fresh if d["id"].startswith(f"{t}-") and d["price"] < 2]
        for t in queries
    }
    judged = dict(list(cheap.items())[:35])
    assert attempt(fresh, queries=queries, qrels=dict(list(cheap.items())[:9]))[1].needed == 21
    report = fresh.train(queries=queries, qrels=judged).ranker
    assert (report.source, report.version, report.generalizes) == ("judgments", 1, True)
    assert next(iter(report.importance)) == "number:price"
    assert sorted(ids(fresh, queries["39"], limit=2)) == sorted(cheap["39"])
    assert attempt(fresh, queries=queries, qrels=cheap)[1].needed == 25

    # A reader who may not see prices must not learn them from the order, or from its reasons.
    blind = fresh.view(fields=["title", "text"])
    before = ids(blind, queries["39"], limit=14)
    fresh.update({"id": id, "price": 13} for id in cheap["39"])
    assert ids(blind, queries["39"], limit=14) == before
    assert "price" not in "".join(str(h.explanation) for h in blind.search("guide", explain=True))


def test_queries_need_their_judgments(fresh, queries):
    with pytest.raises(dotori.DotoriError, match="both queries and qrels"):
        fresh.train(queries=queries)
