"""Whether users fell into the arms as planned. If not, some were lost, and not at random."""

from collections.abc import Sequence


def split_p_value(counts: Sequence[int], weights: Sequence[float]) -> float:
    """Pearson's chi-squared test of the counts against the planned weights."""
    from scipy.special import chdtrc

    if not (total := sum(counts)):
        return 1.0
    expected = [total * weight / sum(weights) for weight in weights]
    statistic = sum((seen - due) ** 2 / due for seen, due in zip(counts, expected, strict=True))
    return float(chdtrc(len(counts) - 1, statistic))
