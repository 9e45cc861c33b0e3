import time

import pytest

import dotori
from tests.servers import ids, refusal, token_for

TITLES = ["tent", "tent pegs", "stove", "prototype tent"]


@pytest.fixture(scope="module")
def public_key(server, home):
    with dotori.open(home / "outfitter") as shop:
        shop.add({"id": n, "title": t, "listed": n < 3} for n, t in enumerate(TITLES))
    return server.create_key("outfitter", public=True, filter="listed = true")


def poster(server, key):
    client = server.client(key, "outfitter")
    return lambda route, body: client.post(route, json=body)


@pytest.fixture
def admin(server, public_key):
    return poster(server, server.admin_key)


@pytest.fixture
def browser(server, public_key):
    return poster(server, public_key["key"])


def test_posted_events_shape_the_next_lists(admin):
    order = [{"user": 7, "item": item, "basket": "b"} for item in ("0", "2")]
    assert admin("events", order).json().items() >= {"tracked": 2, "duplicates": 0}.items()
    assert admin("events", order).json()["duplicates"] == 2
    reply = admin("recommend", {"user": "7"})
    assert sorted(ids(reply)) == ["1", "3"]
    assert reply.json()["hits"][0]["reason"] == "Because you bought tent"
    assert ids(admin("bought-together", {"id": 0})) == ["2"]
    assert ids(admin("buy-again", {"user": 7})) == ["2", "0"]
    assert refusal(admin("similar", {"id": "none"})) == (404, "not_found")


def test_a_bad_event_is_told_by_its_number(admin):
    reply = admin("events", [{"item": "0", "type": "view"}, {"item": "0", "type": "stare"}]).json()
    assert (reply["tracked"], reply["problems"][0]["place"]) == (1, "event 2")
    assert refusal(admin("events", [{"user": "u"}])) == (400, "invalid_event")


def test_a_public_key_stays_within_its_scope(browser):
    assert sorted(ids(browser("recommend", {"history": ["0", "3"]}))) == ["1", "2"]
    assert "3" not in ids(browser("similar", {"id": "0"}))
    assert refusal(browser("similar", {"id": "3"})) == (404, "not_found")
    events = [{"item": "3"}, {"item": "none"}, {"item": "1", "timestamp": 0}, {"item": "1"}]
    reply = browser("events", events).json()
    hidden, missing, old = (problem["reason"] for problem in reply["problems"])
    assert (reply["tracked"], hidden) == (1, missing)
    assert "7 days" in old
    assert refusal(browser("events", [{"item": "1"}] * 101))[1] == "limit_exceeded"


def test_only_a_signed_token_speaks_for_a_user(server, public_key, browser):
    assert browser("recommend", {"user": "mina"}).status_code == 403
    assert browser("buy-again", {"user": "mina"}).status_code == 403
    assert browser("events", [{"user": "mina", "item": "0"}]).status_code == 403
    mina = poster(server, token_for(public_key, sub="mina"))
    assert mina("events", [{"item": "1"}]).json()["tracked"] == 1
    assert ids(mina("buy-again", {})) == ["1"]
    assert "1" not in ids(mina("recommend", {}))
    assert mina("recommend", {"user": "other"}).status_code == 403


def test_a_user_is_exported_and_erased(server, admin):
    admin("events", [{"user": "a/b", "item": "0"}])
    url = "/collections/outfitter/users/a%2Fb"
    assert [event["item"] for event in server.admin.get(url).json()["events"]] == ["0"]
    admin("recommend", {"user": "a/b"})
    assert server.admin.delete(url).json()["events"] == 1
    time.sleep(1.5)  # A worker writes its log once a second.
    assert server.admin.get(url).json() == {"user": "a/b", "events": [], "requests": []}


def test_trained_models_predict_ratings_and_can_be_rolled_back(admin, browser, home):
    asked = {"user": "rater-0", "ids": ["2"]}
    assert refusal(admin("rollback", None)) == (404, "not_found")
    with dotori.open(home / "outfitter") as shop:
        shop.track(
            {"user": f"rater-{user}", "item": item, "rating": 1 + (user + item) % 5}
            for user in range(20)
            for item in range(4)
        )
        first, _ = shop.train(), shop.train()
        assert admin("rollback", None).json() == {"model": "recommender", "version": first.version}
        assert admin("predict-ratings", asked).json() == {"ratings": shop.predict_ratings(**asked)}
    assert browser("predict-ratings", asked).status_code == 403
