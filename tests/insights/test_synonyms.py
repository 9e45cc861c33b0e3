from random import Random

import pytest

import dotori
from dotori.insights.outcomes import Outcome
from dotori.insights.synonyms.pairs import difference
from dotori.insights.synonyms.rewrites import rewritten


def proposed(shop):
    return [proposal.words for proposal in shop.synonyms.proposals()]


@pytest.fixture
def rewrite(act):
    def plant(old="랩톱", new="노트북", users="abc", **options):
        for user in users:
            act(old, user, match="all")
            act(new, user, click=[0], match="all", **options)

    return plant


def test_a_planted_rewrite_yields_its_synonym(shop, act, rewrite):
    rewrite(users="ab")
    rewrite("게이밍 랩톱", "게이밍 노트북", "c")
    act("랩톱", "d")
    (proposal,) = shop.synonyms.proposals()
    assert (proposal.words, proposal.rewrites, proposal.failures) == (("랩톱", "노트북"), 3, 4)
    assert proposal.examples == [("랩톱", "노트북"), ("게이밍 랩톱", "게이밍 노트북")]
    assert proposal.documents == [shop.search("노트북").hits[0].id, "1"]
    assert proposal.simulated and shop.synonyms.proposals(traffic="real") == []


def test_a_rewrite_is_found_among_its_keystrokes(shop, act):
    for user in "abc":
        for query in "ㄹ 래 랩 랩ㅌ 랩토 랩톱 랩토 랩 래 ㄴ 노 놑 노트 노틉 노트부".split():  # noqa: SIM905
            act(query, user, prefix=True, after=0.3)
        act("노트북", user, prefix=True, after=0.3, click=[0])
    assert proposed(shop) == [("랩톱", "노트북")]


@pytest.mark.parametrize("options", [{"users": "aaaaa"}, {"after": 600}, {"old": "노트북 zzz"}])
def test_one_person_a_later_search_or_a_dropped_word_yields_none(shop, rewrite, options):
    rewrite(**options)
    assert proposed(shop) == []


def test_unrelated_queries_yield_none_and_do_not_hide_a_rewrite(shop, rewrite):
    random, events = Random(0), []
    for _ in range(1_500):
        query = random.choice(["노트북", "노트북", "텐트", "sofa", "lamp", "냉장고", "zeppelin"])
        results = shop.search(query, user=random.randrange(150))
        if results.hits and random.random() < 0.6:
            item = random.choice(results.hits).id
            events.append({"type": "click", "item": item, "request_id": results.request_id})
    shop.track(events)
    assert proposed(shop) == []
    rewrite(users="abcdefghijkl")
    assert proposed(shop) == [("랩톱", "노트북")]


def unrelated_log(random):
    """A few or many queries, of which some always fail, by light or heavy users."""
    queries = [f"word{number}x" for number in range(random.choice([6, 30, 200]))]
    chances = {query: random.choice([0, 0.3, 0.8]) for query in queries}
    users = random.choice([25, 100, 300])
    for query in random.choices(queries, [1 / r for r in range(1, len(queries) + 1)], k=1_000):
        clicks = {query: 1} if random.random() < chances[query] else {}
        yield Outcome(0, str(random.randrange(users)), query, [query], 1, 1, None, False, clicks)


def test_false_alarms_are_as_rare_as_the_test_claims():
    assert sum(bool(rewritten(list(unrelated_log(Random(seed))))) for seed in range(100)) <= 2


def test_queries_that_share_their_clicks_are_proposed(shop, act):
    shop.add({"id": id, "title": "leather settee", "tags": "couch"} for id in "xy")
    for number in range(6):
        for query in ("settee", "settees", "couch", "leather", "lamp"):
            act(query, f"{query} {number}", click=[number % 2 if query != "lamp" else 0])
    for query in ("leather settee", "leather settees", "leather couch"):
        act(query)
    assert proposed(shop) == [("couch", "settee"), ("couch", "settees")]
    assert shop.synonyms.proposals()[0].shared_clicks == 1


def test_an_accepted_synonym_is_searched_and_joins_the_others(shop, rewrite):
    rules = shop.configure({"synonyms": ["couch => sofa", ["lamp", "light"]]}).synonyms
    rewrite()
    for _ in range(2):
        assert shop.synonyms.accept("랩톱", "노트북").synonyms == (*rules, ("랩톱", "노트북"))
    assert (shop.search("랩톱").total, proposed(shop)) == (3, [])


def test_a_rejected_synonym_stays_rejected(shop, rewrite):
    rewrite()
    shop.synonyms.reject("노트북", "랩톱")
    rewrite(users="defgh")
    with dotori.open(shop.folder) as reopened:
        assert (proposed(reopened), reopened.search("랩톱").total) == ([], 0)
    assert shop.synonyms.accept("랩톱", "노트북").rejected_synonyms == ()


@pytest.mark.parametrize("words", [["sofa"], ["sofa", "SOFA"], ["sofa", " "]])
def test_a_decision_takes_two_wordings(shop, words):
    with pytest.raises(dotori.DotoriError):
        shop.synonyms.accept(*words)


@pytest.mark.parametrize(
    ("one", "other", "pair"),
    [
        ("red couch cheap", "red sofa cheap", ("couch", "sofa")),
        ("notebook computer bag", "laptop bag", ("notebook computer", "laptop")),
        ("sofa", "red sofa", None),
        ("red sofa", "sofa red", None),
        ("lap", "laptop", None),
        ("에어 프라이어", "에어프라이어", None),
        ("monitor 24인치", "monitor 27인치", None),
        ("brand:hana", "duri", None),
    ],
)
def test_the_difference_of_two_queries(one, other, pair):
    assert difference(one, other) == pair
