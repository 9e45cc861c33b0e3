"""Whether experiments mislead: false winners, power, and whole runs with simulated users.

    ./dev bench experiments DATA_FOLDER [--runs N] [--users N]

The simulations go through the analysis that reports use. The whole runs use the public interface.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import dotori
from dotori.evaluate.judgments import read_qrels
from dotori.evaluate.queries import read_queries
from dotori.experiments.analysis import Measure, analyse, analyse_preferences
from dotori.experiments.verdicts import Design
from dotori.stats.estimates import share_of

DAYS = 14
POPULATION = 100_000
USERS_PER_ARM = 1_000
ARMS = {"a": 1.0, "b": 1.0}
FIXED, SEQUENTIAL = Design(ARMS), Design(ARMS, min_effect=0.2, sequential=True)
Z_FOR_POWER = 1.96 + 0.84
LOOK_EVERY = 50


def population(random: np.random.Generator) -> np.ndarray:
    """By user and day, the totals so far of requests, clicks, revenue and one team's clicks."""
    activity = random.lognormal(-1.2, 1.3, (POPULATION, 1))
    requests = random.poisson(activity, (POPULATION, DAYS))
    clicks = random.binomial(requests, random.beta(2, 4, (POPULATION, 1)))
    revenue = random.binomial(clicks, 0.06) * random.lognormal(3, 1, clicks.shape)
    daily = requests, clicks, revenue, random.binomial(clicks, 0.5)
    return np.stack(daily, axis=2).cumsum(axis=1, dtype=float)


def winners(arms: dict[str, np.ndarray], designs: list[Design]) -> Iterator[tuple[str, Design]]:
    """The tests that name a winner on one day. Only users who have come by then count."""
    seen = {arm: totals[:, totals[0] > 0] for arm, totals in arms.items()}
    users = {arm: totals.shape[1] for arm, totals in seen.items()}
    requests, clicks, revenue, _ = ({a: t[row] for a, t in seen.items()} for row in range(4))
    bought = {arm: np.sign(values) for arm, values in revenue.items()}
    by_request = {a: share_of(clicks[a].sum(), int(requests[a].sum())) for a in arms}
    measures = [
        Measure.of("Conversion, z-test", bought, is_share=True),
        Measure.of("Revenue, Welch's test", revenue),
        Measure.of("Click rate, delta method", clicks, requests),
    ]
    naive = Measure("Click rate by request (not offered)", "z", by_request)
    _, clicked, _, won = seen["a"][:, clicks["a"] > 0]
    for design in designs:
        for measure in measures if design.sequential else [*measures, naive]:
            if analyse(design, users, measure).winner:
                yield measure.name, design
        if analyse_preferences(design, users["a"], won / clicked).winner:
            yield "Interleaving", design


def false_winners(people: np.ndarray, runs: int, random: np.random.Generator) -> None:
    fixed, sequential = Counter(), Counter()
    for _ in range(runs):
        drawn = people[random.integers(POPULATION, size=(2, USERS_PER_ARM))].transpose(2, 0, 3, 1)
        fooled = set()
        for day, totals in enumerate(drawn, start=1):
            designs = [SEQUENTIAL, FIXED] if day == DAYS else [SEQUENTIAL]
            for name, design in winners(dict(zip(ARMS, totals, strict=True)), designs):
                if design.sequential:
                    fooled.add(name)
                else:
                    fixed[name] += 1
        sequential.update(fooled)
    print(f"| False winners in {runs:,} A/A runs | Fixed horizon | Sequential, a look each day |")
    print("|---|---|---|")
    for name in sorted(fixed):
        looking = "" if "not offered" in name else f"{sequential[name] / runs:.1%}"
        print(f"| {name} | {fixed[name] / runs:.1%} | {looking} |")


def power(people: np.ndarray, runs: int, random: np.random.Generator) -> None:
    revenue = people[people[:, -1, 0] > 0, -1, 2]

    def conversion_of(n: int, lift: float) -> Measure:
        a, b = random.binomial(n, [0.04, 0.04 * (1 + lift)])
        return Measure("", "z", {"a": share_of(a, n), "b": share_of(b, n)})

    def revenue_of(n: int, lift: float) -> Measure:
        """The lift is added to each user's, so that both arms have the stated deviation."""
        a, b = random.choice(revenue, (2, n))
        return Measure.of("", {"a": a, "b": b + lift * revenue.mean()})

    cases = {
        "Conversion of 4%": (conversion_of, 0.04, None, 0.15),
        "Revenue": (revenue_of, revenue.mean(), revenue.std(), 0.2),
    }
    print(
        "\n| Metric | Lift | Test | Users per arm | Power, planned at 80% |\n|---|---|---|---|---|"
    )
    for name, (draw, baseline, deviation, lift) in cases.items():
        for test in ("fixed", "sequential"):
            design = Design(ARMS, min_effect=lift, sequential=test == "sequential")
            options = {"deviation": deviation, "sequential": design.sequential}
            n = dotori.sample_size(baseline, lift, **options).users_per_arm
            users = dict.fromkeys(ARMS, n)
            wins = sum(analyse(design, users, draw(n, lift)).winner == "b" for _ in range(runs))
            print(f"| {name} | {lift:.0%} | {test} | {n:,} | {wins / runs:.1%} |")


def whole_run(
    shop: dotori.Collection,
    queries: dict[str, str],
    appeal: Callable[[str, str], float],
    users: int,
    **plan: object,
) -> str:
    """A user looks at rank r with chance 1 / r, and then clicks with the hit's appeal."""
    random, name = np.random.default_rng(0), f"run{len(list(shop.experiments))}"
    shop.experiments.start(name, sequential=True, min_effect=0.1, salt="benchmark", **plan)
    topics, events, decided = list(queries), [], None
    for user in range(1, users + 1):
        for topic in random.choice(topics, random.geometric(0.6)):
            results = shop.search(queries[topic], user=user, syntax="plain")
            click = {"type": "click", "user": user, "request_id": results.request_id}
            for rank, hit in enumerate(results, start=1):
                if random.random() < appeal(topic, hit.id) / rank:
                    events.append(click | {"item": hit.id})
        if user == users or (user % LOOK_EVERY == 0 and not decided):
            shop.track(events)
            events.clear()
            decided = decided or (user if shop.experiments.report(name).winner else None)
    report = shop.experiments.stop(name)
    z = list(report.metrics[report.metric].arms.values())[1].against_control.z
    needed = f"{users * (Z_FOR_POWER / z) ** 2:,.0f}" if report.winner else ""
    outcome = report.winner or "none", f"{z:+.1f}", f"{decided:,}" if decided else "never", needed
    return " | ".join([f"{users:,}", *outcome])


def end_to_end(source: Path, users: int) -> None:
    qrels = read_qrels(source / "qrels.tsv")
    queries = {id: q for id, q in read_queries(source / "queries.jsonl").items() if id in qrels}
    appeals = {
        "By relevance": lambda topic, id: 0.8 if qrels[topic].get(id, 0) > 0 else 0.05,
        "Random": lambda topic, id: 0.3,
    }
    # Interleaving takes two searches for each request, and needs fewer users.
    methods = {"A/B": users, "Interleaving": users // 2}
    with tempfile.TemporaryDirectory() as folder, dotori.open(folder) as shop:
        shop.load(source / "corpus.jsonl.gz")
        arms = ["tfidf", "bm25"]
        judged = shop.evaluate(source / "queries.jsonl", source / "qrels.tsv", strategy=arms)
        truth = (f"{arm} {judged.strategies[arm].metrics['ndcg@10']:.3f}" for arm in arms)
        print(f"\nOn {source.name}, nDCG@10 is: {', '.join(truth)}.\n")
        print("| Clicks | Method | Users | Winner | z | First verdict at | Users for 80% power |")
        print("|---|---|---|---|---|---|---|")
        for clicks, appeal in appeals.items():
            for method, count in methods.items():
                plan = {"arms": arms, "interleave": method == "Interleaving"}
                row = whole_run(shop, queries, appeal, count, **plan)
                print(f"| {clicks} | {method} | {row} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=2_000)
    parser.add_argument("--users", type=int, default=3_000)
    arguments = parser.parse_args()
    random = np.random.default_rng(0)
    people = population(random)
    false_winners(people, arguments.runs, random)
    power(people, arguments.runs, random)
    end_to_end(arguments.data / "search/cacm", arguments.users)


if __name__ == "__main__":
    main()
