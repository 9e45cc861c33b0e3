import json

import dotori


def test_a_collection_in_use_is_backed_up_and_restored_elsewhere(quick_cli, collection, tmp_path):
    collection.add([{"id": "1", "title": "노트북"}])
    report = json.loads(quick_cli("backup", "collection", "--json").stdout)
    refused = quick_cli("restore", "collection", report["path"], "--overwrite")
    assert (refused.returncode, "is in use" in refused.stderr) == (1, True)
    assert "Documents: 1." in quick_cli("restore", "copy", report["path"]).stdout
    with dotori.open(tmp_path / "copy") as copy:
        assert list(copy) == list(collection)


def test_export_and_rebuild_count_the_documents(quick_cli, collection, tmp_path):
    collection.add([{"id": "1", "title": "노트북"}])
    assert "Documents: 1. Events: 0." in quick_cli("export", "collection", "out").stdout
    assert json.loads((tmp_path / "out/documents.jsonl").read_bytes()) == collection.get("1")
    assert json.loads(quick_cli("rebuild", "collection", "--json").stdout) == {"documents": 1}


def test_a_missing_collection_is_not_created_to_be_backed_up(quick_cli, tmp_path):
    done = quick_cli("backup", "shpo")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "shpo is not a collection" in done.stderr
