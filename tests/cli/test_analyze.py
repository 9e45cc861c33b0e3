import json


def test_each_token_is_shown_with_its_place(quick_cli):
    tokens = json.loads(quick_cli("analyze", "Red", "Foxes", "--json").stdout)["tokens"]
    place = {"position": 1, "start": 4, "end": 9}
    assert tokens[1] == {"term": "fox", "kind": "word", "text": "Foxes", **place}
    assert quick_cli("analyze", "Foxes").stdout.split()[-4:] == ["0", "Foxes", "fox", "word"]


def test_a_collection_lends_its_settings(quick_cli, collection):
    collection.configure({"language": "none"})
    done = quick_cli("analyze", "Foxes", "--collection", "collection", "--json")
    assert [token["term"] for token in json.loads(done.stdout)["tokens"]] == ["foxes"]
