import gc
import weakref


def test_an_old_snapshot_is_let_go_without_a_garbage_collection(collection):
    collection.add({"id": number, "title": "acorn tree", "year": number} for number in range(9))
    collection.track([{"user": "u", "item": 1, "type": "click", "context": {"city": "Jeju"}}])

    def ask():
        assert collection.search("acorm", filter="year < 5", facets=["year"], log=False).hits
        assert collection.recommend("u", context={"city": "Jeju"}, log=False).hits
        assert collection.similar(2).hits

    ask()  # Loading kernels leaves cycles of its own.
    gc.disable()
    try:
        collection.add([{"id": 9, "title": "acorn"}])
        ask()
        old = weakref.ref(collection._parts.text_index.snapshot())
        collection.add([{"id": 10, "title": "acorn"}])
        ask()
        assert old() is None
    finally:
        gc.enable()
