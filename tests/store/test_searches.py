import time

from dotori.insights import impressions


def test_the_log_is_read_as_analytics_and_simulated_traffic_is_erased(collection):
    collection.add([{"id": "a", "title": "acorn"}, {"id": "b", "title": "lamp"}])
    collection.search("ac", user="u", prefix=True)
    id = collection.search("acorn", user="u").request_id
    collection.search("zeppelin", visitor="v")
    collection.track([{"type": "click", "user": "u", "item": "a", "request_id": id}])
    collection.track([{"type": "purchase", "user": "u", "item": "a", "timestamp": time.time()}])
    played = collection.simulate({"q": "lamp"}, {"q": ["b"]}, searches=10)
    real = collection.analytics(traffic="real").totals
    assert (real.searches, real.searchers, real.click_rate, real.conversion_rate) == (
        2,
        2,
        0.5,
        0.5,
    )
    assert collection.erase_simulated() == {"events": played.clicks, "requests": 10}
    assert collection.analytics().totals == real


def test_the_log_is_read_as_evidence_and_as_an_experiments_history(collection, monkeypatch):
    collection.add([{"id": "a", "title": "acorn"}])
    collection.experiments.start("e", arms=["bm25", "keyword"], metric="conversion")
    for user in "uvw":
        id = collection.search("acorn", user=user).request_id
    collection.track([{"type": "purchase", "user": "w", "item": "a", "request_id": id}])
    moments = collection.experiments.history("e")
    assert [sum(moment.users.values()) for moment in moments] == [1, 2, 3]
    monkeypatch.setattr(impressions, "MOST_EVIDENCE_REQUESTS", 2)
    found = impressions.evidence(collection._parts.behaviour.requests)
    assert [(each.user, each.purchases) for each in found] == [("v", ()), ("w", (0,))]
