import json

import pytest


def test_settings_come_from_arguments_options_and_a_file(quick_cli, tmp_path):
    (tmp_path / "s.json").write_text('{"user_words": ["도토리묵"], "k1": 3}', "utf-8-sig")
    changes = ["k1=1.5", "weights.maker.name=3", "language=german", "--title-field", "상품명"]
    assert "k1 = 1.5\n" in quick_cli("configure", "shop", *changes, "--file", "s.json").stdout
    settings = json.loads(quick_cli("configure", "shop", "k1=null", "--json").stdout)
    expected = {"k1": 1.2, "weights": {"maker.name": 3}, "language": "german"}
    expected |= {"title_field": "상품명", "user_words": ["도토리묵"]}
    assert {name: settings[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "not a collection"),
        (["k1"], "NAME=VALUE"),
        (["k1=high"], "k1: "),
        (["{k1: 2}"], "not valid JSON"),
        (["--file", "absent.json"], "absent.json"),
    ],
)
def test_a_mistake_leaves_no_collection_behind(quick_cli, tmp_path, arguments, message):
    done = quick_cli("configure", "shop", *arguments)
    assert done.returncode == 1 and message in done.stderr
    assert not (tmp_path / "shop").exists()
