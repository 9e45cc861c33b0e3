"""Each test with `empty` or `filled` runs on `dotori.open`, and then on `dotori.connect`."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import dotori
from dotori.client import writing
from dotori.crawl import CrawlReport
from dotori.model.errors import CrawlFailed, InvalidSettings, NotFound, RejectedDocuments
from dotori.model.events import MAX_LIVE_EVENTS, RejectedEvents
from tests.servers import static_site

AWKWARD_IDS = ["..", ".", "a/../b", "https://x.example/?q=1#2", "delete", "50%", "줄\n바꿈", " a"]


def test_documents_are_added_changed_and_deleted(empty):
    typed = {"id": 7, "day": date(2024, 3, 1), "price": Decimal("9.5"), "n": np.int64(3)}
    stored = {"id": "7", "day": "2024-03-01", "price": 9.5, "n": 3}
    assert empty.add(iter([typed, *({"id": id} for id in AWKWARD_IDS)])).written == 9
    assert empty.add([stored]) == (0, 1)
    assert [empty.get(id) for id in AWKWARD_IDS] == [{"id": id} for id in AWKWARD_IDS]
    assert (empty.delete([*AWKWARD_IDS, "unknown"]), len(empty), list(empty)) == (8, 1, [stored])
    assert empty.update([{"id": 7, "n": None, "day": "soon"}]).written == 1
    assert empty.get(7) == {"id": "7", "day": "soon", "price": 9.5}
    assert (7 in empty, 8 in empty, empty.get("007")) == (True, False, None)

    assert empty.configure({"id_field": "sku", "synonyms": [("oak", "참나무")]}).id_field == "sku"
    empty.add(pd.DataFrame({"sku": [1.0], "title": ["Oak"]}))
    assert empty.search("참나무").hits[0].id == "1"
    with pytest.raises(InvalidSettings, match='Did you mean "synonyms"'):
        empty.configure({"synonym": []})

    empty.close()
    with pytest.raises(dotori.DotoriError, match="is closed"):
        empty.search()


def test_a_bad_document_costs_only_itself(empty, monkeypatch):
    monkeypatch.setattr(writing, "BATCH_BYTES", 20)
    documents = [{"id": 1}, {"title": "no id"}, "text", {"id": 2, "x": object()}, {"id": 3}]
    with pytest.raises(RejectedDocuments) as rejected:
        empty.add(documents)
    assert rejected.value.accepted == 2
    assert [(place, reason[:12]) for place, reason in rejected.value.problems] == [
        ("document 2", "it has no id"),
        ("document 3", "a document i"),
        ("document 4", "it cannot be"),
    ]
    problems = []
    assert empty.update([{"id": 9}], on_problem=problems.append) == (0, 0)
    assert problems == [("document 1", 'no document has the id "9". Use add to create it.')]

    def failing():
        yield {"id": 4}
        raise KeyError

    with pytest.raises(KeyError):
        empty.add(failing())
    assert 4 in empty


def test_events_are_tracked_exported_and_erased(filled):
    click = {"user": "a/b", "item": 1, "type": "click", "context": {"at": {"floor": 2}}}
    report = filled.track([click, {"item": "gone", "quantity": -1}])
    assert (report.tracked, report.guests, report.returns, report.outside_catalogue) == (2, 1, 1, 1)
    with pytest.raises(RejectedEvents, match="event 2: the type is unknown") as rejected:
        filled.track([click, {"item": 1, "type": "clik"}])
    assert rejected.value.accepted == 1
    (event,) = filled.events("a/b")
    assert event["context"] == click["context"]
    assert filled.export_user("a/b")["events"] == [event]
    assert filled.erase_user("a/b") == {"events": 1, "requests": 0}

    log = [{"item": 2, "context": click["context"]}] * (MAX_LIVE_EVENTS + 1)
    assert filled.track(iter(log)).tracked == filled.track(log).duplicates == len(log)
    assert list(filled.events())[-1] == log[0] | {"item": "2", "type": "purchase"}


@pytest.mark.parametrize("user", [7.0, "a\n"])
def test_a_user_has_one_id_in_every_call(filled, user):
    filled.track([{"user": user, "item": 1}, {"user": "a", "item": 1}])
    assert [hit.id for hit in filled.buy_again(user)] == ["1"]
    assert filled.search("laptop", user=user).total == filled.search("laptop", user="").total
    assert filled.erase_user(user)["events"] == 1
    assert [event["user"] for event in filled.events()] == ["a"]


def test_files_and_folders_of_this_machine_are_loaded(empty, tmp_path):
    (table := tmp_path / "products.csv").write_text("sku,name\nA,Oak\n,Nameless\nB,Elm\n")
    report = empty.load(table, id_field="sku")
    assert (report.added, report.problems[0].place) == (2, f"{table}, row 3")

    (orders := tmp_path / "orders.csv").write_text("who,sku,qty\nkim,A,2\nkim,A,2\nlee,,1\n")
    report = empty.track(orders, user_field="who")
    assert (report.tracked, report.skipped) == (2, {"the item is missing": 1})
    assert (report.fields["item"], report.problems[0].place) == ("sku", f"{orders}, row 4")
    assert empty.track(pd.read_csv(orders), user_field="who").duplicates == 2

    (notes := tmp_path / "notes").mkdir()
    (notes / "a.md").write_text("# Acorns\n\nSee [b](b.md).")
    (notes / "b.md").write_text("# Beech")
    assert empty.load(notes).added == 2
    (notes / "b.md").unlink()
    assert (empty.load(notes).removed, len(empty)) == (1, 3)


def test_a_crawl_returns_its_report_or_raises_its_error(empty, tmp_path):
    (pages := tmp_path / "site").mkdir()
    (pages / "index.html").write_text('<title>Oak</title><p>Acorns. <a href="gone.html">Elm</a>')
    with static_site(pages) as site:
        report = empty.crawl(site.url, headers={"Cookie": "a=1"})
        with pytest.raises(CrawlFailed, match="404"):
            empty.crawl(f"{site.url}/nowhere/")
    assert (type(report), report.added) == (CrawlReport, 1)
    assert report.broken[0].url == f"{site.url}/gone.html"


def test_training_embedding_and_evaluation_give_their_reports(empty, tmp_path):
    empty.add({"id": n, "title": f"oak {n}", "_vector": [1, n]} for n in range(5))
    empty.track({"user": n % 3, "item": n % 5} for n in range(9))
    with pytest.raises(dotori.DotoriError, match="version"):
        empty.rollback()
    assert (report := empty.train()).version == 1
    assert (report.events, report.users) == (9, 3)
    assert empty.embed(vector_field="_vector").dimensions == 2
    assert empty.search(vector=np.array([1, 4]), strategy="semantic").hits[0].id == "4"
    (queries := tmp_path / "queries.tsv").write_text("q\toak 3\n")
    measured = empty.evaluate(queries, {"q": [3]}, strategy=["keyword", "bm25"])
    assert measured.strategies["bm25"].metrics["ndcg@10"] == 1


def test_an_experiment_runs_from_start_to_shipping(filled):
    arms = {"now": "default", "flat": {"settings": {"b": 0.1}}}
    started = filled.experiments.start("lengths", arms=arms, salt="s")
    assert [experiment.plan for experiment in filled.experiments] == [started.plan]
    assert filled.experiments.arm_of("lengths", "a/1") in arms
    assert filled.experiments.ramp("lengths", 0.5).traffic == 0.5
    assert filled.experiments.report("lengths").winner is None
    assert filled.experiments.history("lengths") == []
    assert filled.experiments.stop("lengths").winner is None
    assert filled.experiments.ship("lengths", "flat").shipped == "flat"
    assert filled.settings.b == 0.1
    with pytest.raises(NotFound):
        filled.experiments.report("other")


def test_backups_and_exports_arrive_on_this_machine(filled, tmp_path):
    filled.track([{"item": 1}])
    filled.rebuild()
    assert filled.backup(tmp_path / "copy.zip").path == str(tmp_path / "copy.zip")
    assert dotori.restore(tmp_path / "restored", tmp_path / "copy.zip").documents == 4
    with pytest.raises(dotori.DotoriError, match="exists"):
        filled.backup(tmp_path / "copy.zip")
    report = filled.export(tmp_path / "export")
    assert (report.documents, report.events) == (4, 1)
