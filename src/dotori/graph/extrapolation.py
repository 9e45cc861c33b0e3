"""Reduced rank extrapolation: from a cycle of sweeps, a guess at where they are heading.

The guess is the mix of the cycle's scores whose changes cancel best. Errors that fade slowly are
mostly local, such as a site that few links leave, so each window of rows gets its own mix.
"""

import numpy as np
from numpy.typing import NDArray

from dotori.graph.kernels import Floats
from dotori.graph.layout import WINDOW

Changes = NDArray[np.float32]

_BATCH = 8
"""How many windows are widened to 64 bits at once. They stay in the cache."""


def extrapolate(scores: Floats, history: Changes) -> None:
    """Move `scores`, to which each sweep of the cycle added one row of `history`."""
    if missing := -len(scores) % WINDOW:
        history = np.pad(history, ((0, 0), (0, missing)))
    windows = history.reshape(len(history), -1, WINDOW).swapaxes(0, 1)
    batches = (windows[start : start + _BATCH] for start in range(0, len(windows), _BATCH))
    mixes = _best_mixes(np.concatenate(list(map(_products, batches))))
    # The scores after one sweep are the latest scores, less the changes of all later sweeps.
    undone = np.cumsum(mixes, axis=1)[:, np.newaxis, :-1].astype(np.float32)
    scores -= (undone @ windows[:, 1:]).ravel()[: len(scores)]


def _products(windows: Changes) -> Floats:
    """For each window, the dot product of every two sweeps' changes."""
    wide, half = windows.astype(np.float64, order="C"), windows.shape[1] // 2
    # In one piece, NumPy would pick a routine for symmetric products that is slow on some machines.
    return np.concatenate([wide @ wide[:, :half].mT, wide @ wide[:, half:].mT], axis=2)


def _best_mixes(products: Floats) -> Floats:
    """For each window, the weights that sum to 1 and make the mix of its changes smallest."""
    scales = 1 / (np.linalg.diagonal(products) ** 0.5 + 1e-50)[:, :, np.newaxis]
    # Changes soon become nearly parallel. The small ridge keeps rounding errors out of the mix.
    cosines = products * scales * scales.mT + 1e-12 * np.eye(products.shape[1])
    mixes = (np.linalg.solve(cosines, scales) * scales)[:, :, 0]
    return np.asarray(mixes / mixes.sum(axis=1, keepdims=True))
