import json


def test_get_prints_the_document_or_fails(quick_cli, collection):
    collection.add([{"id": "007", "title": "노트북"}])
    assert json.loads(quick_cli("get", "collection", "007").stdout) == collection.get("007")
    missing = quick_cli("get", "collection", "7")
    assert (missing.returncode, missing.stdout) == (1, "") and '"7"' in missing.stderr


def test_delete_counts_what_it_found_and_what_it_did_not(quick_cli, collection):
    collection.add({"id": id} for id in ("a", "b", "-c"))
    assert quick_cli("delete", "collection", "a", "a", "x").stdout == "1 deleted, 1 not found\n"
    assert json.loads(quick_cli("delete", "collection", "--json", "--", "-c").stdout) == {
        "deleted": 1
    }
    assert [document["id"] for document in collection] == ["b"]
