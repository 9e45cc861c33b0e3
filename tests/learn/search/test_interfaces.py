import json

import dotori
from tests.servers import Server


def test_a_trial_run_reports_and_changes_nothing(quick_cli, clicked):
    folder = clicked.folder
    printed = quick_cli("train", folder, "--no-promote").stdout
    assert "Examination by position: 1.00 " in printed
    assert "The new search ranker beats what was live: +" in printed
    assert "Nothing is trained yet" in quick_cli("models", folder).stdout


def test_the_command_line_lists_versions_and_rolls_back(quick_cli, ranked):
    assert "ranker        1 live" in quick_cli("models", ranked.folder).stdout
    undone = quick_cli("train", ranked.folder, "--rollback", "--json").stdout
    assert json.loads(undone) == {"model": "ranker", "version": 0}


def test_a_server_retrains_by_itself_and_rolls_back(clicked, queries):
    shop = clicked
    shop.configure({"learning": {"retrain_hours": 1e-6}})
    before = [hit.id for hit in shop.search(queries["0"])]
    with Server(shop.folder, "--workers", 1) as server:
        server.wait_for(lambda: shop.models().ranker)
        with dotori.connect(f"{server.url}/collections/shop", key=server.admin_key) as remote:
            assert remote.models() == shop.models()
            assert [hit.id for hit in remote.search(queries["0"])] != before
            assert remote.rollback("ranker") == 0
            assert remote.models().rolled_back == ["ranker"]
            assert [hit.id for hit in remote.search(queries["0"])] == before
