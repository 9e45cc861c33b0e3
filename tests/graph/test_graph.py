import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dotori.graph import Graph, layout
from dotori.model.errors import InvalidRequest, NotConverged

LDBC = Path(__file__).parents[3] / "shared" / "data" / "graphs" / "ldbc" / "pr"


def graph_of(links, **options):
    return Graph.from_edges(*zip(*links.split(), strict=True), **options)


def by_node(graph, **options):
    return dict(zip(graph.nodes.tolist(), graph.pagerank(**options), strict=True))


def google_matrix(size, sources, targets, weights=None, teleport=None, damping=0.85):
    links = np.zeros((size, size))
    if weights is None:
        links[sources, targets] = 1
    else:
        np.add.at(links, (sources, targets), weights)
    jumps = np.full(size, 1 / size) if teleport is None else teleport / teleport.sum()
    links[links.sum(axis=1) == 0] = jumps
    return damping * links / links.sum(axis=1, keepdims=True) + (1 - damping) * jumps


def dominant_eigenvector(matrix):
    values, vectors = np.linalg.eig(matrix.T)
    vector = vectors[:, values.real.argmax()].real
    return vector / vector.sum()


def sites(pages, links, seed=0):
    """Most links stay within a site of 50 pages, which makes PageRank slow to settle."""
    random = np.random.default_rng(seed)
    sources, anywhere = random.integers(pages, size=(2, links))
    return sources, np.where(
        random.random(links) < 0.98, sources // 50 * 50 + anywhere % 50, anywhere
    )


@pytest.mark.parametrize("method", ["default", "power"])
@pytest.mark.parametrize(
    ("links", "teleport", "expected"),
    [
        ("ab ac ad", None, [0.20619, 0.26460, 0.26460, 0.26460]),
        ("12 23 31 22", None, [0.26592, 0.48006, 0.25402]),
        ("ab ab ac ba ca", None, [0.48649, 0.25676, 0.25676]),
        ("12", {2: 1}, [0, 1]),
    ],
    ids=["dangling", "self-link", "repeated link", "teleport"],
)
def test_worked_examples_hold(links, teleport, expected, method):
    scores = graph_of(links).pagerank(teleport=teleport, method=method)
    assert scores == pytest.approx(expected, abs=5e-6)


@settings(max_examples=150)
@given(
    seed=st.integers(0, 2**32),
    size=st.integers(1, 40),
    density=st.sampled_from([0, 0.5, 1, 2, 8]),
    damping=st.sampled_from([0, 0.5, 0.85, 0.99]),
    method=st.sampled_from(["default", "default", "power"]),
    block_work=st.sampled_from([10, 100, 10**6]),
    extras=st.sets(st.sampled_from(["weights", "teleport", "start"])),
)
def test_scores_are_the_dominant_eigenvector_from_any_start(
    seed, size, density, damping, method, block_work, extras
):
    random = np.random.default_rng(seed)
    sources, targets = random.integers(size, size=(2, int(size * density)))
    weights = random.integers(4, size=len(sources)) / 3 if "weights" in extras else None
    teleport, start = (
        random.multinomial(5, [1 / size] * size) if name in extras else None
        for name in ("teleport", "start")
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "BLOCK_WORK", block_work)
        patch.setattr(layout, "WINDOW", 4)
        graph = Graph.from_edges(sources, targets, weights, nodes=range(size))
    scores = graph.pagerank(
        damping=damping, method=method, teleport=teleport, start=start, threads=1
    )
    expected = dominant_eigenvector(
        google_matrix(size, sources, targets, weights, teleport, damping)
    )
    assert scores.min() >= 0
    assert scores.sum() == pytest.approx(1, abs=1e-14)
    assert np.abs(scores - expected).sum() < 1e-10 / (1 - damping)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("damping", [0.85, 0.99])
def test_a_long_ring_converges_in_either_direction(step, damping):
    pages = np.arange(500)
    graph = Graph.from_edges(pages, (pages + step) % 500)
    expected = damping ** (pages * step % 500)
    scores = graph.pagerank(trusted=[0], damping=damping)
    assert np.abs(scores - expected / expected.sum()).sum() < 1e-8


def test_a_fixed_count_gives_exactly_that_many_power_iterations():
    sources, targets = sites(100, 300)
    graph = Graph.from_edges(sources, targets, nodes=range(100))
    matrix = google_matrix(100, sources, targets)
    steps = [np.full(100, 0.01) @ np.linalg.matrix_power(matrix, count) for count in range(6)]
    scores, residuals = graph.solve_pagerank(iterations=5, tolerance=1)
    assert scores == pytest.approx(steps[-1], abs=1e-15)
    assert residuals == pytest.approx(np.abs(np.diff(steps, axis=0)).sum(axis=1))


@pytest.mark.skipif(not LDBC.exists(), reason="needs the LDBC validation graphs")
@pytest.mark.parametrize(("name", "iterations"), [("dir", 14), ("undir", 26)])
def test_power_iteration_matches_ldbc(name, iterations):
    rows = [line.split() for line in (LDBC / f"{name}-input").read_text().splitlines()]
    pairs = [(row[0], target) for row in rows for target in row[1:]]
    nodes, expected = np.loadtxt(LDBC / f"{name}-output").T
    graph = Graph.from_edges(*zip(*pairs, strict=True), nodes=nodes)
    assert graph.pagerank(iterations=iterations) == pytest.approx(expected, rel=1e-4)


def test_trusted_seeds_demote_a_link_farm():
    random = np.random.default_rng(0)
    honest = [(f"page{a}", f"page{b}") for a, b in random.integers(100, size=(800, 2))]
    farm = [f"farm{number}" for number in range(100)]
    comment_spam = [("page50", "casino")]
    links = honest + comment_spam + [(page, "casino") for page in farm]
    links += [("casino", page) for page in farm]
    graph = Graph.from_edges(*zip(*links, strict=True))
    plain, guarded = by_node(graph), by_node(graph, trusted=["page0", "page1", "page2"])
    assert max(plain, key=plain.get) == "casino"
    assert guarded["casino"] < np.median([guarded[f"page{number}"] for number in range(100)])


def test_the_default_solver_needs_far_fewer_iterations_and_a_warm_start_fewer_still():
    graph = Graph.from_edges(*sites(5_000, 40_000))
    power, cold = graph.solve_pagerank(method="power"), graph.solve_pagerank()
    warm = graph.solve_pagerank(start=graph.pagerank(tolerance=1e-8))
    assert len(warm.residuals) < len(cold.residuals) / 2 < len(power.residuals) / 4
    assert cold.residuals[-1] < 1e-10 <= min(cold.residuals[:-1])


def test_a_start_from_an_earlier_graph_may_name_nodes_that_have_gone():
    graph = graph_of("ab bc ca cb")
    assert graph.pagerank(start={"a": 0.4, "gone": 0.6}) == pytest.approx(graph.pagerank())


def test_scores_are_the_same_to_the_bit_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(layout, "BLOCK_WORK", 10_000)
    graph = Graph.from_edges(*sites(20_000, 200_000))
    alone = graph.pagerank(threads=1)
    assert all(np.array_equal(alone, graph.pagerank(threads=count)) for count in (2, 5))
    assert np.abs(alone - graph.pagerank(iterations=150, threads=1)).sum() < 1e-9


def test_neighbouring_blocks_are_never_swept_at_once(monkeypatch):
    pages = np.arange(7 * layout.WINDOW)
    monkeypatch.setattr(layout, "BLOCK_WORK", 1)
    graph = Graph.from_edges(pages, pages + layout.WINDOW)
    waves = [[rows.start // layout.WINDOW for rows in wave] for wave in graph._layout.waves]
    assert waves == [[0, 2, 4, 6], [1, 3, 5, 7]]


def test_a_tolerance_near_rounding_error_is_reached():
    graph = Graph.from_edges(*sites(20_000, 100_000))
    assert graph.solve_pagerank(tolerance=1e-15).residuals[-1] < 1e-15


@pytest.mark.parametrize("method", ["default", "power"])
def test_not_converging_is_an_error(method):
    with pytest.raises(NotConverged, match=r"after 3 iterations.*max_iterations"):
        graph_of("ab bc ca cb").pagerank(max_iterations=3, method=method)


def test_building_and_solving_take_under_16_bytes_an_edge():
    sources, targets = sites(100_000, 1_000_000)
    graph_of("ab").pagerank()
    tracemalloc.start()
    Graph.from_edges(sources, targets).pagerank()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 * len(sources)


@pytest.mark.parametrize(
    "ids",
    [
        [0, 1, 2],
        [-5, 7, 2**62],
        np.array([3, 100, 255], np.uint8),
        np.array([1, 2**60, 2**60 + 1], np.uint64),
        np.array([1.0, 2.0, 30.0]),
        np.array(["007", "7", "가"]),
        np.array([1, 2, 3], object),
    ],
)
def test_any_kind_of_id_gives_the_same_scores(ids):
    a, b, c = ids
    sources, targets = [a, b, c, b], [b, c, a, b]
    if isinstance(ids, np.ndarray):
        sources, targets = np.array(sources, ids.dtype), np.array(targets, ids.dtype)
    graph = Graph.from_edges(sources, targets)
    assert graph.nodes.tolist() == list(ids)
    assert graph.pagerank() == pytest.approx([0.26592, 0.48006, 0.25402], abs=5e-6)


def test_a_number_and_its_spelling_are_one_node():
    assert Graph.from_edges([7, "007"], ["7", 2**70]).nodes.tolist() == ["007", str(2**70), "7"]


def test_named_nodes_come_first_and_may_have_no_links():
    graph = Graph.from_edges(iter([9, 1, 9]), iter([1, 5, 1]), nodes=[40, 9, 40])
    assert (graph.nodes.tolist(), graph.edge_count) == ([40, 9, 1, 5], 2)
    assert graph.pagerank(teleport=[1, 0, 0, 0]).tolist() == [1, 0, 0, 0]


def test_an_empty_graph_has_no_scores():
    assert Graph.from_edges([], []).pagerank().shape == (0,)


@pytest.mark.parametrize("unit", [1e-320, 1e-50, 5e307])
def test_only_the_ratios_of_weights_matter(unit):
    expected = graph_of("aa ab ba", weights=[3, 1, 2]).pagerank()
    scaled = graph_of("aa ab ba", weights=[3 * unit, unit, 2 * unit])
    assert scaled.pagerank() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [3]), "2 sources and 1 targets"),
        (("ab", "cd"), "give a list of ids"),
        (([1, None], [2, 3]), "None is neither"),
        (([1.0, np.nan], [2, 3]), "nan is neither"),
        (([[1]], [[2]]), "string or a whole number"),
        ((np.eye(2, dtype=int), [1, 2]), "flat list"),
        (([1], [2], [-1]), "not negative"),
        (([1], [2], [np.nan]), "finite"),
        (([1], [2], [1, 2]), "give 1 numbers"),
        (([1], [2], ["heavy"]), "give numbers"),
    ],
)
def test_bad_edges_are_refused(arguments, message):
    with pytest.raises(InvalidRequest, match=message):
        Graph.from_edges(*arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"damping": 1}, "damping"),
        ({"tolerance": 0}, "tolerance"),
        ({"dampning": 0.5}, 'Did you mean "damping"'),
        ({"teleport": {"z": 1}}, '"z" is not a node'),
        ({"teleport": [0, 0]}, "at least one node"),
        ({"trusted": []}, "trusted: give some weight"),
        ({"trusted": "a"}, "give a list"),
        ({"trusted": ["a"], "teleport": [1, 1]}, "not both"),
        ({"start": [1]}, "start: give 2 numbers"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InvalidRequest, match=message):
        graph_of("ab").pagerank(**options)
