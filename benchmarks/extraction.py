"""How well and how fast main text is extracted, beside the peers that are installed.

    ./dev bench extraction ARTICLES [--half first|second] [--worst N]

ARTICLES is Zyte's article extraction benchmark: ground-truth.json and html/*.html.gz. Its measure
is the F1 of the mean precision and the mean recall of each page's word 4-grams.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from dotori.extract import extract_html


class Article(NamedTuple):
    name: str
    url: str
    content: bytes
    body: str


def dotori(article: Article) -> str:
    return extract_html(article.content, article.url, "utf-8").text


def trafilatura(article: Article) -> str:
    from trafilatura import extract

    return extract(article.content.decode(), fast=True, include_comments=False) or ""


def resiliparse(article: Article) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(article.content.decode(), main_content=True, alt_texts=False)


def read_articles(folder: Path) -> list[Article]:
    truth = json.loads((folder / "ground-truth.json").read_bytes())
    return [
        Article(
            name,
            entry["url"],
            gzip.decompress((folder / "html" / f"{name}.html.gz").read_bytes()),
            entry["articleBody"],
        )
        for name, entry in sorted(truth.items())
    ]


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, 1)))


def precision_and_recall(found: str, wanted: str) -> tuple[float, float]:
    """An empty result scores 0 on both, which is a little stricter than Zyte's script."""
    ours, theirs = shingles(found), shingles(wanted)
    shared = (ours & theirs).total()
    return shared / ours.total(), shared / theirs.total()


def measure(extract: Callable[[Article], str], articles: list[Article], worst: int) -> None:
    extract(articles[0])
    start = time.process_time()
    texts = [extract(article) for article in articles]
    rate = len(articles) / (time.process_time() - start)
    scores = [precision_and_recall(text, a.body) for text, a in zip(texts, articles, strict=True)]
    precision, recall = map(fmean, zip(*scores, strict=True))
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{extract.__name__:12} {f1:6.3f} {precision:9.3f} {recall:6.3f} {rate:8.0f}")
    ranked = sorted(zip(scores, articles, strict=True), key=lambda pair: sum(pair[0]))
    for (precision, recall), article in ranked[:worst]:
        print(f"  {article.name[:8]:17} {precision:9.3f} {recall:6.3f}  {article.url[:60]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--half", choices=["first", "second"], help="keep the other half unseen")
    parser.add_argument("--worst", type=int, default=0, help="list Dotori's worst pages")
    arguments = parser.parse_args()
    articles = read_articles(arguments.articles)
    if arguments.half:
        articles = articles[arguments.half == "second" :: 2]
    print(f"{len(articles):<4} pages       F1 precision recall  pages/s")
    measure(dotori, articles, arguments.worst)
    for peer in (trafilatura, resiliparse):
        if find_spec(peer.__name__):
            measure(peer, articles, 0)


if __name__ == "__main__":
    main()
