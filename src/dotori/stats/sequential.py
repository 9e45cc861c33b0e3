"""A test that stays valid however often one looks: the mixture sequential probability ratio test.

If nothing differs, the likelihood ratio, averaged over a normal prior on the effect, is a
martingale. So the chance that it ever reaches 1 / alpha is alpha at most. `information` is the
prior's variance over the estimate's, and grows with the users.
"""

from math import exp, log, log1p, sqrt

LEAST_INFORMATION = 0.25
"""Lets a gross effect show early. The boundary there is 5.6 errors, which chance does not reach."""


def p_value(z: float, information: float) -> float:
    log_ratio = (z * z * information / (1 + information) - log1p(information)) / 2
    return exp(-max(log_ratio, 0))


def boundary(alpha: float, information: float) -> float:
    """The z at which the p-value is alpha."""
    return sqrt((log1p(information) - 2 * log(alpha)) * (1 + information) / information)
