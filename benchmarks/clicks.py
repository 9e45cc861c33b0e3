"""Learning from clicks and from judgments, and what the ranker costs.

    ./dev bench clicks DATA_FOLDER [--only PART...] [--searches 20000] [--documents 1000000]

learning   Simulated users search the logged queries, and `train` runs once. Every fifth query of
           cranfield, and scifact's test queries, are never searched. "Raw clicks" trains on the
           same log as if every position were looked at, and is served if its own check passes.
rounds     The same number of searches in four rounds, with a training after each, and swaps on.
position   Users click by position alone, with five seeds.
mq2008     The ranker's trees on LETOR's own features and folds.
cost       `default` with a ranker, against `keyword`, on synthetic documents. --taste trains the
           recommenders too, which takes far longer, and also times a user who has a history.
"""

import argparse
import gzip
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

import dotori
from benchmarks import corpora
from benchmarks.timing import milliseconds_each
from dotori.evaluate.judgments import read_qrels
from dotori.evaluate.queries import read_queries
from dotori.insights import evidence
from dotori.learn import RANKER
from dotori.learn.report import RankerReport
from dotori.learn.search import from_clicks, from_judgments
from dotori.learn.search.from_judgments import Judged
from dotori.learn.search.trees import fit_general
from dotori.learn.versions import Versions

SETS = ("cranfield", "scifact")
ROUNDS = 4
# LETOR's script, which gave the published figures, does not discount the second position.
DISCOUNTS = {
    "LETOR's discount": 1 / np.log2([2, 2, 3, 4, 5]),
    "trec_eval's": 1 / np.log2([2, 3, 4, 5, 6]),
}

Scorer = Callable[[dict[str, np.ndarray]], np.ndarray]
Judgments = tuple[dict[str, str], dict[str, dict[str, float]]]


def judgments(source: Path) -> tuple[Judgments, Judgments]:
    """Those that users search for, and those that they never do."""

    def read(suffix: str) -> Judgments:
        queries = read_queries(source / f"queries{suffix}.jsonl")
        return queries, read_qrels(source / f"qrels{suffix}.tsv")

    if (source / "qrels-train.tsv").exists():
        return read("-train"), read("")
    queries, qrels = read("")
    unseen = {id: queries.pop(id) for id in list(queries)[4::5]}
    return (queries, qrels), (unseen, qrels)


@contextmanager
def loaded(source: Path) -> Iterator[dotori.Collection]:
    with tempfile.TemporaryDirectory() as folder, dotori.open(folder) as collection:
        collection.load(source / "corpus.jsonl.gz")
        yield collection


def row(name: str, collection: dotori.Collection, *parts: Judgments) -> None:
    cells = []
    for part in parts:
        results = collection.evaluate(*part, strategy=["keyword", "default"], limit=10).strategies
        before, after = (result.metrics["ndcg@10"] for result in results.values())
        cells.append(f"{before:.3f} | {after:.3f} ({after / before - 1:+.1%})")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def heading() -> None:
    print("\n| nDCG@10 | Logged, before | After | Unseen, before | After |\n|---|---|---|---|---|")


def learning(arguments: argparse.Namespace) -> None:
    curves = {}
    heading()
    for name in SETS:
        logged, unseen = judgments(source := arguments.data / "search" / name)
        with loaded(source) as collection:
            played = collection.simulate(*logged, searches=arguments.searches, seed=arguments.seed)
            report = collection.train().ranker
            curves |= {"Simulated": played.examination, name: report.examination}
            row(name, collection, logged, unseen)
            if report.version:
                collection.rollback("ranker")
            train_ranker_alone(collection, curve=np.ones(1))
            row(f"{name}, raw clicks", collection, logged, unseen)
    print(f"\n| Examination | {' | '.join(map(str, range(1, 11)))} |\n{'|---' * 11}|")
    for name, curve in curves.items():
        print(f"| {name} | {' | '.join(f'{chance:.2f}' for chance in curve[:10])} |")


def train_ranker_alone(
    collection: dotori.Collection, curve: np.ndarray | None = None
) -> RankerReport:
    parts = collection._parts
    log = evidence(parts.behaviour.requests)
    keys = parts.store.keys_of(list({id for shown in log for id in shown.items}))
    ranker, report = from_clicks.train(log, keys, None, curve=curve)
    if ranker:
        with (versions := Versions(collection.folder, RANKER)).changing():
            versions.promote(ranker, report)
    return report


def rounds(arguments: argparse.Namespace) -> None:
    heading()
    for name in SETS:
        logged, unseen = judgments(source := arguments.data / "search" / name)
        with loaded(source) as collection:
            collection.configure({"learning": {"swaps": 0.2}})
            for seed in range(arguments.seed, arguments.seed + ROUNDS):
                collection.simulate(*logged, searches=arguments.searches // ROUNDS, seed=seed)
                collection.train()
            row(f"{name}, {ROUNDS} rounds", collection, logged, unseen)


def position(arguments: argparse.Namespace) -> None:
    logged, _ = judgments(source := arguments.data / "search" / "cranfield")
    print("\n| Clicks by position alone | Estimated lift | Outcome |\n|---|---|---|")
    for seed in range(5):
        with loaded(source) as collection:
            collection.simulate(*logged, searches=arguments.searches, seed=seed, clicks="position")
            report = collection.train().ranker
            lift = f"{report.comparison.lift:+.1%} ± {report.comparison.margin:.1%}"
            print(f"| Seed {seed} | {lift} | {report.outcome} |", flush=True)


def letor(path: Path) -> list[Judged]:
    """With LETOR's gain of 2^grade - 1, and no score of Dotori's to start from."""
    rows: dict[int, list[list[float]]] = {}
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        grade, query, *values = (cell.rpartition(":")[2] for cell in line.split("#")[0].split())
        rows.setdefault(int(query), []).append([2 ** int(grade) - 1, *map(float, values)])
    judged = []
    for query, documents in rows.items():
        gains, *columns = np.array(documents).T
        features = {str(number): column for number, column in enumerate(columns)}
        judged.append(Judged(query, np.arange(len(gains)), features, gains))
    return judged


def pairwise_linear(training: list[Judged]) -> Scorer:
    """A RankSVM with a squared hinge, to tie these measures to the published figure."""
    gaps = []
    for _, _, features, gains in training:
        table = np.array(list(features.values())).T
        better, worse = np.nonzero(gains[:, None] > gains)
        gaps.append(table[better] - table[worse])
    pairs = np.concatenate(gaps)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        slack = (1 - pairs @ weights).clip(min=0)
        return slack @ slack + 100 * weights @ weights, 200 * weights - 2 * slack @ pairs

    weights = minimize(loss, np.zeros(pairs.shape[1]), jac=True, method="L-BFGS-B").x
    return lambda features: weights @ np.array(list(features.values()))


def lambdamart(training: list[Judged]) -> Scorer:
    trees = fit_general(from_judgments.lists_of(training))
    return lambda features: trees.scores(features | {"score": 0 * features["0"]})


def ndcg(gains: np.ndarray, scores: np.ndarray, discounts: np.ndarray) -> float:
    found, ideal = (gains[np.argsort(-by, kind="stable")][:5] for by in (scores, gains))
    return found @ discounts[: len(found)] / (ideal @ discounts[: len(ideal)] or 1)


def mq2008(arguments: argparse.Namespace) -> None:
    parts = [letor(path) for path in sorted((arguments.data / "experiments/mq2008").glob("S*.gz"))]
    print(f"\n| mq2008, NDCG@5 | {' | '.join(DISCOUNTS)} |\n|---|---|---|")
    for name, fit in (("Dotori", lambdamart), ("RankSVM", pairwise_linear)):
        folds = []
        for fold in range(5):
            *training, _, test = parts[fold:] + parts[:fold]
            scorer = fit([query for part in training for query in part if query.grades.any()])
            scored = [(query.grades, scorer(query.features)) for query in test]
            folds.append([fmean(ndcg(*s, each) for s in scored) for each in DISCOUNTS.values()])
        print(f"| {name} | {' | '.join(f'{mean:.3f}' for mean in np.mean(folds, axis=0))} |")


def cost(arguments: argparse.Namespace) -> None:
    documents = corpora.synthetic(arguments.documents)
    for number, document in enumerate(documents):
        title = " ".join(document["text"].split()[:5])
        document |= {"title": title, "price": number % 997, "date": f"{2000 + number % 26}-01-01"}
    with tempfile.TemporaryDirectory() as folder, dotori.open(folder) as collection:
        collection.add(documents)
        queries = {words: corpora.queries(documents, words, 100) for words in (2, 4, 8)}
        texts = dict(enumerate(query for some in queries.values() for query in some))
        # These users want the cheap hits, so both sets of trees are fitted, and run.
        found = {id: collection.search(text, log=False) for id, text in texts.items()}
        qrels = {id: [h.id for h in found[id] if h.document["price"] < 200] for id in texts}
        collection.simulate(texts, qrels, searches=6_000)
        report = collection.train().ranker if arguments.taste else train_ranker_alone(collection)
        assert report.generalizes and collection.models().ranker, report.message
        users = [None, next(collection.events())["user"]] if arguments.taste else [None]
        print(f"\n| {len(documents):,} documents, ms | keyword | default | Keyword queries added |")
        print("|---|---|---|---|")
        for words, some in queries.items():
            for user in users:
                search = partial(collection.search, user=user, log=False)
                jobs = {s: (partial(search, strategy=s), some) for s in ("keyword", "default")}
                plain, ranked = milliseconds_each(jobs).values()
                name = f"{words} words, with taste" if user else f"{words} words"
                print(f"| {name} | {plain:.2f} | {ranked:.2f} | {ranked / plain - 1:.1f} |")


PARTS = {part.__name__: part for part in (learning, rounds, position, mq2008, cost)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--searches", type=int, default=20_000)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--taste", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.only:
        PARTS[name](arguments)


if __name__ == "__main__":
    main()
