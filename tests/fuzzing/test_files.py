"""Random damage to each kind of file in a collection's folder."""

import shutil
from random import Random

import pytest

import dotori
from tests.fuzzing.mutation import EFFORT, damaged
from tests.search import slow

DERIVED = [
    "index/manifest",
    "index/*.segment",
    "index/*.deletions",
    "vectors/text/manifest",
    "vectors/text/*.vectors",
    "*.npz",
]


def answers(collection):
    """Between them, these read every array of a segment."""
    requests = [
        {"query": "w001 w002", "facets": ["brand"], "filter": "price > 3"},
        {"query": '"w000 w001" w00*', "sort": "price:desc"},
        {"query": "w0001x", "group_by": "brand"},
        {"vector": [1, 2, 3], "strategy": "semantic"},
    ]
    found = [collection.search(**request) for request in requests]
    pages = [[(hit.document, round(hit.score, 6), hit.highlights) for hit in r] for r in found]
    return pages, [(r.total, r.facets) for r in found], collection.suggest("w00"), len(collection)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    random = Random(0)
    with dotori.open(tmp_path_factory.mktemp("original")) as collection:
        collection.add(
            slow.some_document(random, id)
            | {"links": [random.randrange(40)], "_vector": [random.random() for _ in range(3)]}
            for id in range(40)
        )
        collection.embed(vector_field="_vector")
        collection.delete([3])
        collection.track([{"user": f"u{id % 7}", "item": id} for id in range(40)])
        return collection.folder, answers(collection)


def damaged_copies(original, folder, pattern, count):
    random = Random(pattern)
    for _ in range(count):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(original, folder)
        path = max(folder.glob(pattern), key=lambda path: path.stat().st_size)
        path.write_bytes(damaged(random, path.read_bytes()))
        yield folder


@pytest.mark.parametrize("pattern", DERIVED)
def test_damage_to_a_derived_file_changes_no_answer(original, tmp_path, pattern):
    for folder in damaged_copies(original[0], tmp_path / "copy", pattern, EFFORT):
        with dotori.open(folder) as collection:
            assert answers(collection) == original[1]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pagerank.npz", b"keys.npy", b"keyz.npy"),
        ("pagerank.npz", b"PK\x01\x02-\x03-", b"PK\x01\x02-\x03\xff"),
    ],
    ids=["a name", "the version"],
)
def test_damage_that_a_zip_file_has_no_checksum_for(original, tmp_path, name, old, new):
    folder = copy_with(original[0], tmp_path, name, old, new)
    with dotori.open(folder) as collection:
        assert answers(collection) == original[1]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("store.sqlite", b'{"id":"7"', b'{"id"\xff"7"'),
        ("store.sqlite", b"SQLite format", b"\0" * 13),
        ("events.sqlite", b"CREATE TABLE events", b"CREATE T\xffBLE events"),
    ],
    ids=["a document", "the header", "the schema"],
)
def test_damage_to_a_store_is_named(original, tmp_path, name, old, new):
    folder = copy_with(original[0], tmp_path, name, old, new)
    damage = pytest.raises(dotori.DotoriError, match=f"{name}.*backup")
    with damage, dotori.open(folder) as collection:
        list(collection), list(collection.events())


@pytest.mark.parametrize(
    "read",
    [
        list,
        lambda collection: collection.get(7),
        lambda collection: collection.search(filter="id = '7'").hits[0].document,
        lambda collection: collection.update([{"id": 7, "price": 1}]),
        lambda collection: collection.rebuild(),
    ],
)
def test_a_changed_letter_is_named_and_can_be_mended(original, tmp_path, read):
    folder = copy_with(original[0], tmp_path, "store.sqlite", b'{"id":"7",', b'{"id":"8",')
    with dotori.open(folder) as collection:
        with pytest.raises(dotori.DotoriError, match=r'store\.sqlite: The document "7".*backup'):
            read(collection)
        collection.delete([7])
        collection.add([{"id": 7}])
        read(collection)
        assert collection.get(7)["id"] == "7"


def test_a_changed_setting_is_named(tmp_path):
    with dotori.open(tmp_path) as collection:
        collection.configure({"synonyms": [["sofa", "couch"]]})
    replace(tmp_path / "store.sqlite", b"couch", b"pouch")
    damage = pytest.raises(dotori.DotoriError, match=r"settings.*backup")
    with damage, dotori.open(tmp_path) as collection:
        collection.search("sofa")


def copy_with(original, parent, name, old, new):
    folder = shutil.copytree(original, parent / "copy")
    replace(folder / name, old, new)
    return folder


def replace(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))
