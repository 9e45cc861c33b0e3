import pytest

import dotori
from dotori.server.access.owner import publish
from tests.servers import refusal

BROWSER = "Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile Safari/537.36"
CRAWLERS = ["Mozilla/5.0 (compatible; Googlebot/2.1)", "Mozilla/5.0 (compatible; Yeti/1.1)"]


@pytest.fixture(scope="module")
def owner(server, home):
    with dotori.open(home / "watched") as collection:
        collection.add([{"id": "a", "title": "가벼운 노트북"}, {"id": "b", "title": "lamp"}])
        publish(collection)
    return server.client(server.admin_key, "watched")


def test_visitors_count_but_cannot_multiply_themselves_and_crawlers_do_not(server, owner):
    public = server.client(collection="watched")
    for number, agent in enumerate([*CRAWLERS, BROWSER, BROWSER, BROWSER]):
        search = {"query": "lamp", "visitor": f"someone {number}"}
        public.post("search", json=search, headers={"User-Agent": agent}).raise_for_status()

    def totals():
        return owner.get("analytics", params={"traffic": "real", "days": 2}).json()["totals"]

    server.wait_for(lambda: totals()["searches"] >= 3)
    assert (totals()["searches"], totals()["searchers"]) == (3, 1)
    backdated = public.post("search", json={"query": "lamp", "simulated_at": 1})
    assert refusal(backdated) == (403, "forbidden")
    assert public.get("analytics").status_code == 401


def test_a_simulation_task_leads_to_a_synonym(server, owner):
    grades = {"랩톱": {"a": 3}, "노트북": {"a": 3}, "lamp": {"b": 3}}
    owner.patch("judgments/mine", json=grades).raise_for_status()
    task = owner.post("tasks", json={"kind": "simulate", "options": {"searches": 200}}).json()
    server.wait_for(lambda: owner.get(f"tasks/{task['id']}").json()["finished_at"])
    assert owner.get(f"tasks/{task['id']}").json()["result"]["searches"] == 200
    (proposal,) = owner.get("synonyms/proposals").json()["proposals"]
    choice = {"words": proposal["words"]}
    assert owner.post("synonyms/reject", json=choice).json()["rejected_synonyms"]
    assert owner.post("synonyms/accept", json=choice).json()["synonyms"] == [["랩톱", "노트북"]]
    assert owner.delete("simulation").json()["requests"] == 200
