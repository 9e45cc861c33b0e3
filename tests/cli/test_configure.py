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


def test_dots_lead_through_groups_of_settings_to_a_dotted_field(quick_cli, collection):
    changes = ["signals=null", "signals.fields.spec.kg=0.3", "events.weights.view=0.05"]
    assert quick_cli("configure", "collection", *changes, "page.title.ko=가게").returncode == 0
    settings = collection.settings
    assert (settings.signals.fields, settings.events.weights) == ({"spec.kg": 0.3}, {"view": 0.05})
    assert settings.page.title == {"ko": "가게"}
    assert "k1: " in quick_cli("configure", "collection", "k1=1", "k1.x=2").stderr


def test_part_of_a_rule_can_be_changed(quick_cli, collection):
    collection.configure({"rules": {"sale": {"action": "boost", "ids": ["a"]}}})
    assert quick_cli("configure", "collection", 'rules.sale={"factor": 3}').returncode == 0
    assert collection.settings.rules["sale"].factor == 3
