"""Fit the ranker: first its weights, and then LightGBM's trees to what the weights get wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dotori.learn.examples import Example, Examples
from dotori.recommenders.arrays import Scores, frozen
from dotori.recommenders.features import FEATURES
from dotori.recommenders.ranker import Forest, Ranker

PRIOR_STRENGTH = 30.0
"""Pulls the weights toward the fixed blend, about as hard as this many requests would."""
CONTESTED = 60
"""Trees learn from this many of a request's best candidates. The rest seldom reach a list."""
TREES = 100
LIGHTGBM = {
    "objective": "lambdarank",
    "learning_rate": 0.08,
    # Random thresholds keep the trees from picking out the few items that were hot in a window.
    "extra_trees": True,
    "num_leaves": 16,
    "max_depth": 4,
    "min_data_in_leaf": 200,
    "lambda_l2": 50.0,
    "feature_fraction": 0.6,
    "max_bin": 63,
    "lambdarank_truncation_level": 20,
    "use_missing": False,
    "force_col_wise": True,
    "deterministic": True,
    # Its threads spin while they wait, which on a busy machine costs more than they gain.
    "num_threads": 1,
    "seed": 0,
    "verbosity": -1,
}

_WEIGHTED = np.array([not (n.endswith(".raw") or n.startswith("visitor.")) for n in FEATURES])
"""The others are on no fixed scale, or are the same for all candidates. Only trees use them."""


def fit_weights(examples: Examples) -> Ranker:
    """Maximise the likelihood of the hits under a softmax over each request's candidates."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    table, sizes = examples.table[_WEIGHTED], examples.sizes
    starts = np.cumsum(sizes) - sizes
    hits = np.add.reduceat(examples.hits, starts, dtype=np.float32)
    # A user with many hits counts for more than one with a single hit, but not in proportion.
    importance = np.sqrt(hits)
    observed = table @ (examples.hits * np.repeat(importance / hits, sizes))
    weights = Ranker.blend().weights.copy()
    prior = weights[_WEIGHTED]

    def loss(trial: Scores) -> tuple[float, Scores]:
        scores = trial.astype(np.float32) @ table
        peaks = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - np.repeat(peaks, sizes))
        totals = np.add.reduceat(odds, starts)
        expected = table @ (odds * np.repeat(importance / totals, sizes))
        away = trial - prior
        misfit = importance @ (peaks + np.log(totals, dtype=np.float64)) - trial @ observed
        return (
            misfit + PRIOR_STRENGTH * away @ away / 2,
            expected - observed + PRIOR_STRENGTH * away,
        )

    with threadpool_limits(1, "blas"):  # Between such short products, threads only spin.
        fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 40})
    weights[_WEIGHTED] = fitted.x
    return Ranker(frozen(weights))


def fit_trees(examples: Sequence[Example], base: Ranker) -> Ranker:
    import lightgbm

    tops = [_top(example, base) for example in examples]
    table, hits, sizes = Examples.of([top for top in tops if top.hits.any()] or tops)
    data = lightgbm.Dataset(table.T, hits, group=sizes, init_score=base.scores(table))
    return Ranker(base.weights, forest_of(lightgbm.train(LIGHTGBM, data, TREES)))


def _top(example: Example, base: Ranker) -> Example:
    best = np.argsort(-base.scores(example.table))[:CONTESTED]
    return Example(example.table[:, best], example.hits[best])


def forest_of(booster: Any) -> Forest:
    roots, depths = [], []
    nodes: list[tuple[int, float, int, float]] = []
    for tree in booster.dump_model()["tree_info"]:
        roots.append(first := len(nodes))
        queue = [(tree["tree_structure"], 0)]
        for node, depth in queue:  # Breadth first: the queue grows as it is read.
            if "leaf_value" in node:
                nodes.append((0, np.inf, len(nodes), node["leaf_value"]))
                continue
            threshold, left = _rounded_down(node["threshold"]), first + len(queue)
            nodes.append((node["split_feature"], threshold, left, node["internal_value"]))
            queue += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
        depths.append(queue[-1][1])
    features, thresholds, lefts, values = zip(*nodes, strict=True)
    return Forest(
        frozen(roots, np.int32),
        frozen(depths, np.int32),
        frozen(features, np.int32),
        frozen(thresholds),
        frozen(lefts, np.int32),
        frozen(values),
    )


def _rounded_down(threshold: float) -> float:
    """To single precision, in such a way that every feature value stays on its side."""
    single = np.float32(threshold)
    return float(np.nextafter(single, -np.inf) if float(single) > threshold else single)
