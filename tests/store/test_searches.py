import time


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
