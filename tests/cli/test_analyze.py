import json


def test_each_token_is_shown_with_its_place(quick_cli):
    _, word = json.loads(quick_cli("analyze", "Red", "Foxes", "--json").stdout)["words"]
    assert [word[name] for name in ("text", "position", "start", "end")] == ["foxes", 1, 4, 9]
    assert [(token["term"], token["kind"]) for token in word["tokens"]] == [("fox", "word")]
    assert quick_cli("analyze", "Foxes").stdout.split()[-4:] == ["0", "Foxes", "fox", "word"]


def test_a_collection_lends_its_settings(quick_cli, collection):
    collection.configure({"language": "none"})
    done = quick_cli("analyze", "Foxes", "--collection", "collection", "--json")
    assert json.loads(done.stdout)["words"][0]["tokens"][0]["term"] == "foxes"


def test_a_stray_byte_is_no_word(quick_cli):
    (word,) = json.loads(quick_cli("analyze", "\udcfffox", "--json").stdout)["words"]
    assert word["text"] == "fox"
