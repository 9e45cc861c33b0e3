"""Every way of searching gives what the slow engine gives, on either index and after any writes."""

from random import Random

import pytest

import dotori
from dotori.store.cluster import is_clustered
from tests.search import slow

STRATEGIES = ("bm25", "tfidf", "keyword")
SORTED_FIELDS = ("price", "brand", "tags", "day", "spec.size", "stocked", "nowhere")


class Twins:
    """A collection and a slow engine that get the same writes."""

    def __init__(self, folder, seed):
        self.random = Random(seed)
        self.is_on_solr = is_clustered(folder)
        self.fast = dotori.open(folder)
        self.fast.configure(slow.SETTINGS)
        self.slow = slow.SlowEngine()

    def add(self, ids):
        documents = [slow.some_document(self.random, f"d{id}") for id in ids]
        self.fast.add(documents)
        self.slow.add(documents)

    def churn(self, id_count, most):
        """One random write, or a reopening."""
        random = self.random
        ids = random.choices(range(id_count), k=random.randint(1, most))
        step = random.choice(["add", "add", "add", "update", "delete", "reopen"])
        if step == "add":
            self.add(ids)
        elif step == "update":
            change = {"title": slow.some_words(random, 3), "brand": None, "price": ids[0] % 60}
            changes = [{"id": f"d{id}", **change} for id in ids if f"d{id}" in self.slow.entries]
            self.fast.update(changes)
            self.slow.update(changes)
        elif step == "delete":
            self.fast.delete(f"d{id}" for id in ids)
            self.slow.delete(f"d{id}" for id in ids)
        else:
            self.fast.close()
            self.fast = dotori.open(self.fast.folder)

    def check(self, query, filter=None, sort=(), group_by=None, facets=(), **options):
        random = self.random
        strategy = random.choice(STRATEGIES)
        limit, offset = random.choice([1, 10, 10, 150]), random.choice([0, 0, 7])
        options |= {"strategy": strategy, "limit": limit, "offset": offset, "group_by": group_by}
        options["sort"] = [f"{field}:{'desc' if down else 'asc'}" for field, down in sort]
        options["filter"] = filter and filter.text
        options.setdefault("match", "any")
        results = self.fast.search(query.text, facets=facets, **options)

        scores = self.slow.search(query, strategy, filter, sort)
        leaders = {}
        for id in scores:
            leaders.setdefault(self.slow.group_of(id, group_by), id)
        page = list(leaders.values())[offset : offset + limit]
        asked = query.text, options
        assert [hit.score for hit in results] == pytest.approx([scores[id] for id in page]), asked
        # Solr's scores have 32 bits, so it may swap two that differ by no more than rounding.
        pairs = [(hit.id, id) for hit, id in zip(results, page, strict=True) if hit.id != id]
        assert all(self.is_on_solr and scores[a] != scores[b] for a, b in pairs), asked
        for hit in results:
            assert hit.score == pytest.approx(scores[hit.id]), asked
            assert hit.document == self.slow.entries[hit.id].document
        assert results.total == len(leaders), asked
        for field in facets:
            counts = {slow.read(value): count for value, count in results.facets[field].items()}
            assert counts == self.slow.facet(scores, field, group_by), asked
        return results, scores

    def some_query(self):
        kind = self.random.choice([slow.bag_of_words, slow.boolean, lambda *_: slow.EVERYTHING])
        return kind(self.random, self.slow)

    def some_filter(self):
        return slow.some_filter(self.random) if self.random.random() < 0.5 else None

    def some_sort(self):
        fields = self.random.sample(SORTED_FIELDS, self.random.randint(1, 3))
        return [(field, self.random.random() < 0.5) for field in fields]


@pytest.fixture(scope="module")
def large(tmp_path_factory, on_either_index):
    """Segments of several sizes with deletions, and lists of many blocks and windows."""
    with on_either_index(tmp_path_factory.mktemp("large")) as folder:
        twins = Twins(folder, seed=1)
        twins.add(range(4_000))
        for _ in range(16):
            twins.churn(6_000, most=400)
        yield twins
        twins.fast.close()


@pytest.fixture
def twins(large, request):
    large.random = Random(request.node.name.replace("solr", "embedded"))
    return large


def test_pruning_finds_the_best_documents_for_any_of_the_words(twins, monkeypatch):
    monkeypatch.setattr("dotori.solr.ranker.FEW_POSTINGS", 500)
    for _ in range(30):
        twins.check(slow.bag_of_words(twins.random, twins.slow))


def test_match_all_needs_every_word(twins):
    for _ in range(15):
        twins.check(slow.bag_of_words(twins.random, twins.slow, all), match="all")


def test_a_phrase_is_its_words_in_a_row_within_one_value(twins):
    for _ in range(20):
        twins.check(slow.phrase(twins.random, twins.slow))


def test_boolean_queries_match_and_score_as_their_parts_say(twins):
    for _ in range(30):
        twins.check(slow.boolean(twins.random, twins.slow))


def test_a_filter_applies_before_the_best_are_chosen(twins):
    for _ in range(30):
        twins.check(twins.some_query(), slow.some_filter(twins.random))


def test_sorting_goes_by_fields_then_by_score_then_by_age(twins):
    for _ in range(20):
        twins.check(twins.some_query(), twins.some_filter(), twins.some_sort())


def test_a_group_shows_its_best_document_and_counts_once(twins):
    for group_by in ("family", "brand", "spec.size", "nowhere") * 3:
        sort = twins.random.choice([(), twins.some_sort()])
        twins.check(twins.some_query(), twins.some_filter(), sort, group_by, ["tags", "price"])


def test_facets_count_every_match(twins):
    fields = ["brand", "tags", "price", "stocked", "spec.size", "nowhere"]
    for _ in range(8):
        twins.check(twins.some_query(), twins.some_filter(), facets=fields)


@pytest.mark.parametrize("field", ["price", "spec.size"])
@pytest.mark.parametrize("group_by", [None, "family"])
def test_a_range_counts_from_its_lower_edge_up_to_the_next(twins, field, group_by):
    def bucket(value):
        if isinstance(value, str):
            return None
        return "..3" if value < 3 else "3..7.5" if value < 7.5 else "7.5.."

    query = slow.bag_of_words(twins.random, twins.slow)
    results, scores = twins.check(query, group_by=group_by, ranges={field: [7.5, 3]})
    counted = {name: count for name, count in results.facets[field].items() if count}
    assert counted == twins.slow.facet(scores, field, group_by, bucket)


def test_explanations_add_up_to_the_scores(twins):
    def check(node):
        if node.children:
            assert sum(child.value for child in node.children) == pytest.approx(node.value)
        for child in node.children:
            check(child)

    for _ in range(10):
        results, _ = twins.check(twins.some_query(), explain=True)
        for hit in results.hits[:10]:
            assert hit.explanation.value == pytest.approx(hit.score)
            check(hit.explanation)


def churn_and_check(twins, steps):
    twins.add(range(20))
    for _ in range(steps):
        twins.churn(120, most=25)
        assert len(twins.fast) == len(twins.slow.entries)
        twins.check(twins.some_query(), twins.some_filter(), facets=["price", "tags"])
        group_by = twins.random.choice([None, "family"])
        twins.check(twins.some_query(), None, twins.some_sort(), group_by)
    twins.fast.close()


@pytest.mark.parametrize("seed", range(3))
def test_results_are_right_after_each_write_merge_and_reopening(tmp_path, seed):
    churn_and_check(Twins(tmp_path, seed), steps=40)
    assert len(list((tmp_path / "index").glob("*.segment"))) < 10


def test_every_copy_in_solr_is_right_as_soon_as_a_write_returns(tmp_path, on_solr):
    with on_solr(tmp_path, replicas=2):
        churn_and_check(Twins(tmp_path, seed=0), steps=20)
