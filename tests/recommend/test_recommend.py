"""Whatever takes `shop` holds both before and after training."""

import pytest

import dotori


def ids(results):
    return [hit.id for hit in results]


def kinds(results):
    return {hit.document["kind"] for hit in results}


def test_a_user_gets_more_of_their_kind_and_nothing_that_they_own(shop):
    owned = {event["item"] for event in shop.events("u0")}
    results = shop.recommend("u0", limit=5)
    assert kinds(results) == {"camp"}
    assert not owned & set(ids(shop.recommend("u0", limit=100)))
    assert results.total == 60 - len(owned)


def test_what_was_just_bought_never_comes_back(shop):
    bought = set()
    while shown := ids(shop.recommend("u1")):
        assert not bought & set(shown)
        shop.track({"user": "u1", "item": id} for id in shown)
        bought.update(shown)
    assert len({event["item"] for event in shop.events("u1")}) == 60


@pytest.mark.parametrize("trains", [False, True])
def test_a_small_catalogue_gives_exactly_what_is_left(collection, trains):
    collection.add({"id": id} for id in "abc")
    collection.track([{"user": "7", "item": "b"}, {"user": "8", "item": "elsewhere"}])
    if trains:
        collection.train()
    assert sorted(ids(collection.recommend(user=7, limit=10))) == ["a", "c"]


def test_an_empty_collection_recommends_nothing(collection):
    assert collection.recommend("u").to_dict()["hits"] == []


def test_an_unknown_user_gets_a_full_list_that_says_it_is_not_personal(shop):
    results = shop.recommend("nobody")
    assert len(results.hits) == 10
    assert all("not personal" in hit.reason for hit in results)


def test_one_event_changes_the_next_list(shop):
    shop.track([{"user": "new", "item": "desk3", "type": "click"}])
    results = shop.recommend("new", limit=3)
    assert kinds(results) == {"desk"}
    assert "Because you viewed office lamp deskmodel3" in {hit.reason for hit in results}


def test_an_anonymous_history_works_like_a_user(shop):
    results = shop.recommend(history=["unknown", "cook1"], limit=5)
    assert kinds(results) == {"cook"}
    assert "cook1" not in ids(shop.recommend(history=["cook1"], limit=100))


def test_a_reason_names_only_what_the_user_really_did(shop):
    deeds = {"camp1": "bought", "cook1": "rated", "desk1": "carted"}
    shop.track(
        [
            {"user": "new", "item": "camp1"},
            {"user": "new", "item": "cook1", "rating": 5},
            {"user": "new", "item": "desk1", "type": "cart"},
            {"user": "new", "item": "desk2", "rating": 1},
        ]
    )
    named = {
        (hit.reason_item["id"], hit.reason_kind)
        for hit in shop.recommend("new", limit=60)
        if hit.reason_item
    }
    assert named == set(deeds.items())


@pytest.mark.parametrize("verdict", [{"rating": 1}, {"type": "dislike"}, {"quantity": -1}])
def test_a_bad_verdict_never_attracts(shop, verdict):
    shop.track([{"user": "new", "item": "camp1"}, {"user": "new", "item": "camp1", **verdict}])
    results = shop.recommend("new", limit=60)
    assert "camp1" not in ids(results)
    assert all("not personal" in hit.reason for hit in results)


def test_a_viewed_item_stays_unless_the_settings_drop_it(shop):
    shop.track([{"user": "new", "item": "camp1", "type": "view"}])
    assert "camp1" in ids(shop.recommend("new", limit=60))
    shop.configure({"recommend": {"drop": ["view"]}})
    assert "camp1" not in ids(shop.recommend("new", limit=60))


def test_a_deleted_item_is_gone_at_once(shop):
    first, *others = ids(shop.recommend("u0", limit=60))
    shop.delete([first])
    assert set(ids(shop.recommend("u0", limit=60))) == set(others)


def test_a_filter_applies_before_the_best_are_chosen(shop):
    assert ids(shop.recommend("u0", limit=1, filter="kind = 'desk' AND price = 190")) == ["desk19"]


@pytest.mark.parametrize("user", ["u0", None])
def test_pages_join_up_and_scores_fall(shop, user):
    shop.add({"id": f"new{n}", "title": f"텐트 {n}"} for n in range(3))
    shop.configure({"recommend": {"diversity": 0.3, "caps": {"seller": 3}, "window": 20}})
    whole = shop.recommend(user, limit=70)
    pages = [
        hit for start in range(0, 70, 7) for hit in shop.recommend(user, limit=7, offset=start)
    ]
    assert ids(pages) == ids(whole)
    assert len(set(ids(whole))) == len(whole.hits) == whole.total
    scores = [hit.score for hit in whole]
    assert scores == sorted(scores, reverse=True)


def test_interests_and_context_narrow_a_newcomers_list(shop):
    chosen = shop.recommend("nobody", interests=["캠핑"], limit=25)
    assert {hit.reason for hit in chosen.hits[:20]} == {"For your interest in 캠핑"}
    assert (kinds(chosen.hits[:20]), len(chosen.hits)) == ({"camp"}, 25)
    local = shop.recommend(context={"region": "Busan", "device": "watch"})
    assert kinds(local) == {"cook"}
    assert local.hits[0].reason == "Popular where region is Busan (not personal)"


def test_a_new_item_is_reached_by_its_content_at_once(shop):
    shop.configure({"recommend": {"trial_position": 0}})
    shop.add([{"id": "new", "title": "kitchen pan cookmodel3", "kind": "cook"}])
    shop.add([{"id": "newer", "title": "cookmodel3 lid", "kind": "cook"}])
    assert "newer" in ids(shop.similar("cook3"))
    assert "newer" in ids(shop.recommend(history=["cook3"], strategy="content"))
    assert ids(shop.similar("new"))[0] == "cook3"
    assert kinds(shop.recommend(history=["new"], limit=3)) == {"cook"}


def test_a_view_shows_and_names_nothing_outside_its_scope(shop):
    view = shop.view(filter="price >= 100", fields=["kind"])
    shop.track([{"user": "new", "item": "camp1"}, {"user": "new", "item": "cook11"}])
    results = view.recommend("new", limit=60)
    assert len(results.hits) == results.total == 29
    assert {tuple(hit.document) for hit in results} == {("id", "kind")}
    assert {hit.reason for hit in results if hit.reason_item} == {"Because you bought cook11"}
    assert "interest" not in {hit.reason_kind for hit in view.recommend(interests=["lamp"])}
    with pytest.raises(dotori.DotoriError, match="not among those that you may read"):
        view.recommend(filter="price > 150")
    with pytest.raises(dotori.DotoriError, match="No document has the id"):
        view.similar("camp1")


@pytest.mark.parametrize("strategy", ["popular", "trending", "newest", "content"])
def test_the_simple_strategies_need_no_training(shop, strategy):
    assert len(shop.recommend("u0", strategy=strategy, limit=40).hits) == 40


def test_trending_forgets_what_popular_remembers(collection):
    collection.add({"id": id} for id in ("classic", "fad"))
    collection.track({"user": n, "item": "classic", "timestamp": n * 86_400} for n in range(20))
    collection.track({"user": n, "item": "fad", "timestamp": 100 * 86_400} for n in range(5))
    assert ids(collection.recommend(strategy="popular")) == ["classic", "fad"]
    assert ids(collection.recommend()) == ["fad", "classic"]


def test_a_strategy_that_cannot_serve_says_why(collection):
    with pytest.raises(dotori.DotoriError, match="als has to be trained first"):
        collection.recommend(strategy="als")
    with pytest.raises(dotori.DotoriError, match='Did you mean "trending"'):
        collection.recommend(strategy="trendy")


def test_the_batch_gives_each_user_their_list_and_logs_nothing(shop):
    lists = {user: ids(results) for user, results in shop.recommend_all(limit=3)}
    assert len(lists) == 90
    assert shop.export_user("u5")["requests"] == []
    assert lists["u5"] == ids(shop.recommend("u5", limit=3))


def test_ratings_are_predicted_on_their_own_scale(collection):
    collection.add({"id": n} for n in range(10))
    collection.track(
        {"user": user, "item": item, "rating": 9 if item < 5 else 2}
        for user in range(30)
        for item in range(10)
        if (user + item) % 4
    )
    collection.train()
    predicted = collection.predict_ratings(0, [0, 8, "unknown"])
    assert predicted == {
        "0": pytest.approx(9, abs=2),
        "8": pytest.approx(2, abs=2),
        "unknown": None,
    }
