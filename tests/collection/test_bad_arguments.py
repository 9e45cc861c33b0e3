"""Every error that a caller can cause is a `DotoriError`, whatever an argument is given."""

from contextlib import suppress
from functools import reduce

import numpy as np
import pytest

import dotori
from dotori.model.options import Options
from dotori.model.requests import SearchRequest
from dotori.server.app import create_api

ODD = [None, True, -1, 2**70, np.nan, "", "\0", "\udcff", "~draft", b"a", [None], {1: 2}, len]
JUDGED = {"queries": {"q": "oak"}, "qrels": {"q": ["1"]}}
CALLS = {
    "add": {"documents": [{}], "on_problem": None},
    "update": {"changes": [{}], "on_problem": None},
    "delete": {"ids": []},
    "get": {"id": "1"},
    "load": {"source": "missing.csv"},
    "search": dict.fromkeys(["filter", "sort", "facets", "ranges", "group_by", "user", "visitor"])
    | {"query": "oak", "limit": 1, "facet_limit": 1, "vector": None},
    "suggest": {"query": "oa", "filter": None},
    "view": {"filter": None, "fields": None},
    "analyze": {"text": "oak"},
    "configure": {"changes": {}},
    "track": {"events": [{}], "on_problem": None},
    "events": {"user": "u"},
    "export_user": {"user": "u"},
    "erase_user": {"user": "u"},
    "recommend": dict.fromkeys(["user", "history", "interests", "context", "filter"]),
    "similar": {"id": "1", "user": None},
    "bought_together": {"id": "1"},
    "buy_again": {"user": "u"},
    "predict_ratings": {"user": "u", "ids": ["1"]},
    "rollback": {"model": None},
    "evaluate": JUDGED,
    "backup": {"target": "shop.zip"},
    "export": {"target": "exported"},
    "sync_status": {"url": None},
    "drop_sync": {"name": "products", "url": None},
    "experiments.start": {"name": "e", "arms": None},
    "experiments.report": {"name": "running"},
    "experiments.arm_of": {"name": "running", "user": "u"},
    "experiments.ramp": {"name": "running", "traffic": 1},
    "experiments.ship": {"name": "running", "arm": "missing"},
}
FUNCTIONS = {
    "open": {"folder": ".", "progress": None, "create": False},
    "restore": {"folder": "restored", "backup": "missing.zip", "progress": None},
    "analyze_experiment": {"source": "missing.csv", "arm": "a", "metric": "m"},
    "sample_size": {"baseline": 0.1, "min_effect": 0.1},
    "compare_proportions": {"baseline_successes": 1, "candidate_successes": 1, "alpha": 0.05}
    | {"baseline_users": 9, "candidate_users": 9},
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with dotori.open(tmp_path_factory.mktemp("odd") / "shop") as shop:
        shop.add([{"id": "1", "title": "oak"}, {"id": "2", "title": "oak table"}])
        shop.track([{"user": "u", "item": "1"}])
        shop.experiments.start("running", arms=["keyword", "bm25"])
        yield shop


@pytest.mark.parametrize("name", [*CALLS, *FUNCTIONS])
def test_an_odd_argument_is_taken_or_refused(name, shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call = reduce(getattr, name.split("."), shop if name in CALLS else dotori)
    usual, crashes = (CALLS | FUNCTIONS)[name], []
    for argument in usual:
        for odd in ODD:
            try:
                with suppress(dotori.DotoriError):
                    call(**usual | {argument: odd})
            except Exception as error:
                crashes.append(f"{argument}={odd!a}: {error!a:.100}")
    assert not crashes, "\n".join(crashes)


def test_none_is_taken_or_refused_by_every_option():
    def kinds(root):
        return [root, *(kind for below in root.__subclasses__() for kind in kinds(below))]

    create_api()  # It imports every kind of request.
    assert SearchRequest.of({"user": None, "visitor": None}) == SearchRequest()
    for kind in kinds(Options):
        with suppress(dotori.DotoriError):
            kind.of(dict.fromkeys(kind.model_fields))


def test_a_tilde_is_the_home_folder(collection, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "rows.csv").write_text("id,item,text\n1,1,oak\n")
    assert collection.load("~/rows.csv").added == collection.track("~/rows.csv").tracked == 1
