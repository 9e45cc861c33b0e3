"""What links, anchors and headings add on a real site: MRR on the Python manual.

    ./dev bench manual usr/share/doc/python3.11/html [--work FOLDER]

The folder comes from Debian's python3.11-doc. Each top-level entry of the manual's own index is a
query, and the pages that it points to are its answers. The index pages are not crawled.
"""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from selectolax.lexbor import LexborHTMLParser

import dotori
from benchmarks.crawl import served

QUERIES = 2_000
WITHOUT = {
    "PageRank": {"signals": {"pagerank": 0}},
    "anchors": {"weights": {"anchors": 0}},
    "headings": {"weights": {"headings": 0}},
    "proximity": {"proximity": 0},
}


def index_entries(root: Path) -> dict[str, set[str]]:
    """An entry's text, without the remark in brackets that would often name its page."""
    answers = defaultdict(set)
    page = LexborHTMLParser((root / "genindex-all.html").read_text("utf-8"))
    for entry in page.css("table.indextable td > ul > li"):
        links = [child for child in entry.iter() if child.tag == "a"]
        query = re.sub(r"\s*\(.*", "", links[0].text()) if links else ""
        if re.search("[A-Za-z]{2}", query):
            answers[query].update((a.attributes["href"] or "").partition("#")[0] for a in links)
    return dict(random.Random(0).sample(sorted(answers.items()), QUERIES))


def mrr(collection: dotori.Collection, entries: dict[str, set[str]], strategy: str) -> float:
    def reciprocal_rank(query: str) -> float:
        hits = collection.search(query, syntax="plain", strategy=strategy, limit=100).hits
        ranks = (n for n, hit in enumerate(hits, 1) if hit.id.split("/", 3)[3] in entries[query])
        return 1 / next(ranks, float("inf"))

    return mean(map(reciprocal_rank, entries))


def measure(collection: dotori.Collection, entries: dict[str, set[str]]) -> None:
    figures = {name: mrr(collection, entries, name) for name in ("bm25", "keyword")}
    for name, changes in WITHOUT.items():
        collection.configure(changes)
        figures[f"keyword without {name}"] = mrr(collection, entries, "keyword")
        collection.configure(dict.fromkeys(changes))
    print(
        f"| {len(collection)} pages, {len(entries):,} queries | MRR | Against bm25 |\n|---|---|---|"
    )
    for name, figure in figures.items():
        print(f"| {name} | {figure:.3f} | {figure / figures['bm25'] - 1:+.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, dotori.open(arguments.work or scratch) as opened:
        if not len(opened):
            with served(arguments.root) as origin:
                opened.crawl(f"{origin}/index.html", exclude=["*genindex*", "*py-modindex*"])
        measure(opened, index_entries(arguments.root))


if __name__ == "__main__":
    main()
