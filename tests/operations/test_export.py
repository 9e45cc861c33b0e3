import json

import pytest

import dotori
from dotori.model.errors import InvalidRequest

AWKWARD = [
    {"id": "1e3", "text": "line\nbreak \u2028 😀 \x00", "day": "01/02/2024", "price": "1,200"},
    {"id": "7", "_id": "other", "nested": {"list": [1, 2.5, None, {"a": True}]}, "empty": ""},
]


def test_an_export_loads_back_as_it_was(shop, tmp_path):
    shop.add(AWKWARD)
    shop.delete(["2"])
    report = shop.export(out := tmp_path / "out")
    with dotori.open(tmp_path / "copy") as copy:
        assert copy.load(out / "documents.jsonl").problems == []
        copy.configure(json.loads((out / "settings.json").read_bytes()))
        assert (report.documents, list(copy), copy.settings) == (3, list(shop), shop.settings)


def test_events_load_back_from_an_export_and_from_a_backup(shop, tmp_path):
    shop.track(
        [
            {"user": "007", "item": "007", "rating": 4.5, "timestamp": "2024-03-01T09:00:00.25Z"},
            {"type": "click", "item": "2", "context": {"device": "mobile"}, "basket": "01"},
        ]
    )
    assert shop.export(tmp_path / "out").events == 2
    dotori.restore(tmp_path / "restored", shop.backup().path)
    with dotori.open(tmp_path / "copy") as copy, dotori.open(tmp_path / "restored") as restored:
        copy.load(tmp_path / "out/documents.jsonl")
        copy.track(tmp_path / "out/events.jsonl")
        assert list(copy.events()) == list(restored.events()) == list(shop.events())


def test_ids_survive_when_the_collection_takes_them_from_a_column(collection, tmp_path):
    (tmp_path / "in.csv").write_text("sku,name\n007,Desk\n")
    collection.load(tmp_path / "in.csv", id_field="sku")
    collection.add([{"id": "by-hand", "sku": "008"}])
    collection.export(out := tmp_path / "out")
    with dotori.open(tmp_path / "copy") as copy:
        copy.load(out / "documents.jsonl")
        copy.configure(json.loads((out / "settings.json").read_bytes()))
        assert list(copy) == list(collection)


def test_an_earlier_export_is_replaced_only_on_request(shop, tmp_path):
    shop.export(out := tmp_path / "out")
    shop.delete(["2"])
    with pytest.raises(InvalidRequest, match="--overwrite"):
        shop.export(out)
    shop.export(out, overwrite=True)
    assert len((out / "documents.jsonl").read_bytes().splitlines()) == 1
    assert len(list(out.iterdir())) == 3


def test_a_files_name_is_not_taken_for_a_folder(shop, tmp_path):
    with pytest.raises(InvalidRequest, match="a folder of files"):
        shop.export(tmp_path / "shop.jsonl")
