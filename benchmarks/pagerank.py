"""PageRank against igraph, NetworKit and a SciPy power iteration: the part `pagerank` of `speed`.

Every side starts from the same two int64 arrays of distinct edges, and may use every core.

build  From those arrays to the side's own graph. For SciPy that is the transition matrix as CSR.
solve  From that graph to a score for each node. Nothing is kept from one solve to the next.
error  The L1 distance to a power iteration that ran until it changed by under 1e-14.

igraph (PRPACK) has no tolerance to set, so its error is the goal. Each other side gets the loosest
tolerance, within a factor of two, that meets the goal. Times are the best of three rounds, in turn.
"""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import networkit
import numpy as np
from scipy import sparse

from benchmarks.scoreboard import Result
from dotori.graph import Graph

DAMPING = 0.85
ROUNDS = 3
FINEST_GOAL = 1e-12
"""The reference cannot tell smaller errors apart."""


class Edges(NamedTuple):
    sources: np.ndarray
    targets: np.ndarray
    nodes: int


class Side(NamedTuple):
    build: Callable[[Edges], Any]
    solve: Callable[[Any, float], Any]


def build_dotori(edges: Edges) -> Graph:
    return Graph.from_edges(edges.sources, edges.targets, nodes=np.arange(edges.nodes))


def build_igraph(edges: Edges) -> igraph.Graph:
    return igraph.Graph(edges.nodes, np.column_stack(edges[:2]), directed=True)


def build_networkit(edges: Edges) -> networkit.Graph:
    graph = networkit.Graph(edges.nodes, directed=True)
    graph.addEdges((edges.sources, edges.targets))
    return graph


def solve_networkit(graph: networkit.Graph, tolerance: float) -> list[float]:
    sinks = networkit.centrality.SinkHandling.DistributeSinks
    ranking = networkit.centrality.PageRank(graph, DAMPING, tolerance, distributeSinks=sinks)
    ranking.norm = networkit.centrality.Norm.L1_NORM
    return ranking.run().scores()


def build_scipy(edges: Edges) -> sparse.csr_array:
    chances = DAMPING / np.bincount(edges.sources)[edges.sources]
    places = edges.targets.astype(np.int32), edges.sources.astype(np.int32)
    return sparse.csr_array((chances, places), shape=(edges.nodes, edges.nodes))


def solve_scipy(transitions: sparse.csr_array, tolerance: float) -> np.ndarray:
    scores = np.full(transitions.shape[0], 1 / transitions.shape[0])
    for _ in range(1_000):
        previous, scores = scores, transitions @ scores
        scores += (1 - scores.sum()) / len(scores)
        previous -= scores
        if np.abs(previous, out=previous).sum() < tolerance:
            break
    return scores


SIDES = {
    "Dotori": Side(build_dotori, lambda graph, tolerance: graph.pagerank(tolerance=tolerance)),
    "igraph": Side(build_igraph, lambda graph, _: graph.pagerank(damping=DAMPING)),
    "NetworKit": Side(build_networkit, solve_networkit),
    "SciPy": Side(build_scipy, solve_scipy),
}


def synthetic_web(within_site: float, pages: int = 1_000_000, links: int = 10_000_000) -> Edges:
    """Heavy-tailed degrees and site sizes. A tenth of the pages have no links."""
    random = np.random.default_rng(2000)
    drawn = links * 5 // 4
    activity = random.lognormal(0, 1, pages) * (random.random(pages) > 0.1)
    sources = np.repeat(np.arange(pages), random.multinomial(drawn, activity / activity.sum()))
    anywhere = random.permutation(pages)[(pages * random.random(drawn) ** 2).astype(int)]
    ends = np.cumsum(np.ceil(random.lognormal(4, 1.5, pages)).astype(int))
    starts = np.concatenate([[0], ends[ends < pages], [pages]])
    sites = np.searchsorted(starts, sources, side="right") - 1
    nearby = starts[sites] + (np.diff(starts)[sites] * random.random(drawn) ** 2).astype(int)
    targets = np.where(random.random(drawn) < within_site, nearby, anywhere)
    pairs = np.sort(sources * pages + targets)
    distinct = pairs[np.diff(pairs, prepend=-1) > 0]
    return Edges(*np.divmod(np.sort(random.choice(distinct, links, replace=False)), pages), pages)


def cnr_2000(folder: Path) -> Edges:
    pairs = np.loadtxt(folder / "cnr-2000" / "edges.tsv.gz", np.int64, skiprows=1)
    return Edges(*pairs.T.copy(), int(pairs.max()) + 1)


GRAPHS: dict[str, Callable[[Path], Edges]] = {
    "cnr-2000": cnr_2000,
    "within sites": lambda _: synthetic_web(within_site=0.9),
    "no locality": lambda _: synthetic_web(within_site=0),
}


def distance(scores: Any, reference: Any) -> float:
    return float(np.abs(np.subtract(scores, reference)).sum())


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    wall, processor = time.perf_counter(), time.process_time()
    function(*arguments)
    return time.perf_counter() - wall, time.process_time() - processor


def calibrate(side: Side, graph: Any, reference: np.ndarray, goal: float) -> tuple[float, float]:
    """The loosest tolerance that meets the goal, and the error that it gives."""
    tolerance = 4 * goal * goal / distance(side.solve(graph, goal), reference)
    while (error := distance(side.solve(graph, tolerance), reference)) > goal:
        tolerance /= 2
    return tolerance, error


def bytes_per_edge(edges: Edges) -> float:
    """The peak of building and solving. Dotori's kernels cannot allocate, so this sees it all."""
    tracemalloc.start()
    build_dotori(edges).pagerank()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / len(edges.sources)


def compare(graph: str, edges: Edges) -> Iterator[Result]:
    graphs = {name: side.build(edges) for name, side in SIDES.items()}
    reference = solve_scipy(graphs["SciPy"], 1e-14)
    by_igraph = graphs["igraph"].pagerank(damping=DAMPING)
    settings = {"igraph": (0.0, distance(by_igraph, reference))}
    goal = max(settings["igraph"][1], FINEST_GOAL)
    for name in SIDES.keys() - settings.keys():
        settings[name] = calibrate(SIDES[name], graphs[name], reference, goal)
    build, solve = dict.fromkeys(SIDES, np.inf), dict.fromkeys(SIDES, (np.inf, np.inf))
    for _ in range(ROUNDS):
        for name, side in SIDES.items():
            build[name] = min(build[name], timed(side.build, edges)[0])
            solve[name] = min(solve[name], timed(side.solve, graphs[name], settings[name][0]))

    print(f"{graph}: {edges.nodes:,} nodes, {len(edges.sources):,} edges")
    print(f"  {'':10}{'build s':>9}{'solve s':>9}{'its CPU s':>11}{'error':>10}")
    for name in SIDES:
        wall, processor = solve[name]
        print(f"  {name:10}{build[name]:9.3f}{wall:9.3f}{processor:11.3f}{settings[name][1]:10.1e}")
    apart = distance(graphs["Dotori"].pagerank(), by_igraph)
    print(f"  L1 distance to igraph, at the default tolerance: {apart:.1e}")
    print(f"  peak memory beyond the input: {bytes_per_edge(edges):.1f} bytes an edge")
    solving = {name: wall for name, (wall, _) in solve.items()}
    yield Result.of(f"PageRank, {graph}: solve", "s", solving)
    in_all = {name: build[name] + solving[name] for name in SIDES}
    yield Result.of(f"PageRank, {graph}: build and solve", "s", in_all)


def check_ldbc(folder: Path) -> None:
    for name, iterations in (("dir", 14), ("undir", 26)):
        text = (folder / "ldbc" / "pr" / f"{name}-input").read_text()
        rows = [list(map(int, line.split())) for line in text.splitlines()]
        pairs = np.array([(row[0], target) for row in rows for target in row[1:]])
        nodes, expected = np.loadtxt(folder / "ldbc" / "pr" / f"{name}-output").T
        scores = Graph.from_edges(*pairs.T, nodes=nodes).pagerank(iterations=iterations)
        worst = np.abs(scores / expected - 1).max()
        print(f"LDBC {name}: off by {worst:.1e} at most, {'passes' if worst < 1e-4 else 'FAILS'}")


def measure(folder: Path) -> Iterator[Result]:
    """`folder` holds cnr-2000/edges.tsv.gz and ldbc/pr/."""
    check_ldbc(folder)
    for name, make in GRAPHS.items():
        yield from compare(name, make(folder))
