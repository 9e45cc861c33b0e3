"""The bandit that tries out new items, against an even split, on Upworthy's headline tests.

    ./dev bench bandit --data FOLDER [--rounds 20] [--tests N]

Each test is replayed with as many impressions as it really had. A headline's logged impressions
are an urn of clicks and misses, drawn with replacement, since the bandit needs more of the good
ones than were logged. The bandit learns only between rounds, as it does when serving. "Best
headline" knows the logged rates, noise and all, so it is a ceiling that nothing could reach.
"""

import argparse
import csv
import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np

from dotori.recommend.bandit import Bandit


def read_tests(data: Path) -> list[np.ndarray]:
    """For each test, a row of impressions and clicks for each headline."""
    tests = defaultdict(list)
    with gzip.open(data / "experiments/upworthy/arms.csv.gz", "rt") as text:
        for row in csv.DictReader(text):
            if int(row["impressions"]):
                tests[row["test_id"]].append((int(row["impressions"]), int(row["clicks"])))
    return [np.array(arms) for arms in tests.values()]


def replay(arms: np.ndarray, rounds: int, chance: np.random.Generator) -> tuple[int, int, int]:
    """The clicks of an even split, of the bandit, and of the best headline alone."""
    impressions, clicks = chance.permutation(arms).T  # The file has the best first.
    rates, per_round = clicks / impressions, impressions.sum() // rounds
    shown, won = np.zeros((2, len(rates)), np.int64)
    for _ in range(rounds):
        bandit = Bandit(shown, won, int(chance.integers(2**32)))
        views = chance.multinomial(per_round, bandit.probabilities(np.arange(len(rates))))
        shown, won = shown + views, won + chance.binomial(views, rates)
    even = chance.multinomial(shown.sum(), np.full(len(rates), 1 / len(rates)))
    return chance.binomial(even, rates).sum(), won.sum(), chance.binomial(shown.sum(), rates.max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--tests", type=int)
    options = parser.parse_args()
    chance = np.random.default_rng(0)
    tests = read_tests(options.data)[: options.tests]
    clicks = np.array([replay(arms, options.rounds, chance) for arms in tests])
    even = clicks[:, 0]
    print(f"{len(tests):,} tests, {options.rounds} rounds each\n")
    print("| Policy | Clicks | Over an even split | Tests in which it earns more |")
    print("|---|---|---|---|")
    for name, earned in zip(["Even split", "Dotori", "Best headline"], clicks.T, strict=True):
        lift, share = earned.sum() / even.sum() - 1, np.mean(earned > even)
        versus = " | " if name == "Even split" else f"{lift:+.1%} | {share:.0%}"
        print(f"| {name} | {earned.sum():,} | {versus} |")


if __name__ == "__main__":
    main()
