"""nDCG@10 of `keyword` and `bm25` on judged sets, and how many clean words get respelled.

    ./dev bench relevance DATA_FOLDER [--work FOLDER]

Every set gets the default settings. With --work, the collections are kept for the next run.
"""

import argparse
import json
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import dotori


def respelled_share(collection: dotori.Collection, queries: Path) -> float:
    changed = total = 0
    for line in queries.read_text(encoding="utf-8").splitlines():
        query = json.loads(line)["text"]
        words = query.split()
        corrected = (collection.search(query, syntax="plain").corrected or query).split()
        kept = sum(
            block.size
            for block in SequenceMatcher(None, words, corrected, False).get_matching_blocks()
        )
        changed, total = changed + len(words) - kept, total + len(words)
    return changed / total


def measure(source: Path, folder: Path) -> str:
    with dotori.open(folder) as collection:
        if not len(collection):
            collection.load(source / "corpus.jsonl.gz")
        queries = source / "queries.jsonl"
        report = collection.evaluate(
            queries, source / "qrels.tsv", strategy=["bm25", "keyword"], limit=10
        )
        bm25, keyword = (report.strategies[name].metrics["ndcg@10"] for name in ("bm25", "keyword"))
        share = respelled_share(collection, queries)
        return f"| {source.name} | {len(collection):,} | {bm25:.3f} | {keyword:.3f} | {share:.2%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    print("| Set | Documents | bm25 | keyword | Words respelled |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for source in sorted((arguments.data / "search").glob("*/")):
            print(measure(source, (arguments.work or Path(scratch)) / source.name), flush=True)


if __name__ == "__main__":
    main()
