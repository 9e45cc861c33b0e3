"""Reduced rank extrapolation: from a cycle of sweeps, a guess at where they are heading.

The guess is the mix of the cycle's scores whose changes cancel best. Errors that fade slowly are
mostly local, such as a site that few links leave, so each window of rows gets its own mix.
"""

import numpy as np
from numpy.typing import NDArray

from dotori.graph.kernels import Floats
from dotori.graph.layout import WINDOW

Changes = NDArray[np.float32]

_BATCH = 8 * WINDOW


def extrapolate(scores: Floats, history: Changes) -> None:
    """Move `scores`, to which each sweep of the cycle added one row of `history`."""
    room = np.empty((len(history), _BATCH))
    for start in range(0, len(scores), _BATCH):
        batch = scores[start : start + _BATCH]
        changes = room[:, : len(batch) + -len(batch) % WINDOW]
        changes[:, : len(batch)] = history[:, start : start + _BATCH]
        changes[:, len(batch) :] = 0
        windows = changes.reshape(len(history), -1, WINDOW).swapaxes(0, 1)
        # The scores after one sweep are the latest scores, less the changes of all later sweeps.
        undone = np.cumsum(_best_mixes(windows), axis=1)[:, np.newaxis, :-1]
        batch -= (undone @ windows[:, 1:]).ravel()[: len(batch)]


def _best_mixes(windows: Floats) -> Floats:
    """For each window, the weights that sum to 1 and make the mix of its changes smallest."""
    # In one piece, NumPy would pick a routine for symmetric products that is slower at this size.
    products = np.concatenate([windows @ half.mT for half in np.array_split(windows, 2, 1)], axis=2)
    scales = 1 / (np.linalg.diagonal(products) ** 0.5 + 1e-50)[:, :, np.newaxis]
    # Changes soon become nearly parallel. The small ridge keeps rounding errors out of the mix.
    cosines = products * scales * scales.mT + 1e-12 * np.eye(windows.shape[1])
    mixes = (np.linalg.solve(cosines, scales) * scales)[:, :, 0]
    return np.asarray(mixes / mixes.sum(axis=1, keepdims=True))
