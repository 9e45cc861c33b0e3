"""Put keyword scores and cosines on one scale, so that a weight can blend them."""

import numpy as np
from numpy.typing import NDArray

RRF_K = 60

Scores = NDArray[np.float64]


def keyword_share(scores: Scores, best: float, ideal: float) -> Scores:
    """Scaled by the best hit alone, a document with one word in five could count as perfect."""
    return scores / max((best * ideal) ** 0.5 or best, 1e-12)


def meaning_share(cosines: Scores, best: float, mean: float) -> Scores:
    """0 at the collection's mean cosine. As for keywords, the scale is part best, part ideal."""
    scale = ((best - mean) * (1 - mean)) ** 0.5 if mean < min(best, 1) else 1 - mean
    return np.fmax(cosines - mean, 0) / max(scale, 1e-6)


def reciprocal_ranks(count: int) -> Scores:
    return 1 / (RRF_K + np.arange(1.0, count + 1))
