"""What a typo and a suggestion cost, against a clean query, on synthetic documents.

    ./dev bench typos [--documents 1000000] [--work FOLDER]

Each document's first five words are its title. A typo is one random edit of one word of a query,
which gives a word that no document holds. A suggestion is asked for a title's first 1 to 12
letters. Searches use the default strategy, and read the top ten ids.
"""

import argparse
import random
import string
import tempfile
from pathlib import Path

import dotori
from benchmarks import corpora
from benchmarks.timing import milliseconds_each

QUERIES = 500
QUERY_WORDS = 3


def mistyped(query: str, chance: random.Random) -> str:
    words = query.split()
    word = words[which := chance.randrange(len(words))]
    at, letter = chance.randrange(len(word) - 1), chance.choice(string.ascii_lowercase)
    head, tail = word[:at], word[at:]
    edits = [head + tail[1:], head + letter + tail, head + letter + tail[1:]]
    words[which] = chance.choice([*edits, head + tail[1] + tail[0] + tail[2:]])
    return " ".join(words)


def measure(collection: dotori.Collection, documents: list[corpora.Document]) -> None:
    chance = random.Random(0)
    clean = corpora.queries(documents, QUERY_WORDS, QUERIES)
    typos = [q for q in (mistyped(q, chance) for q in clean) if collection.search(q).corrected]
    starts = [chance.choice(documents)["text"][: chance.randint(1, 12)] for _ in range(QUERIES)]

    def search(query: str) -> list[str]:
        return [hit.id for hit in collection.search(query).hits]

    times = milliseconds_each(
        {
            f"A clean query of {QUERY_WORDS} words": (search, clean),
            "With one typo": (search, typos),
            "A suggestion": (collection.suggest, starts),
        }
    )
    print(f"| {len(collection):,} documents | ms | Against a clean query |\n|---|---|---|")
    for name, each in times.items():
        print(f"| {name} | {each:.2f} | {each / next(iter(times.values())):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    documents = corpora.synthetic(arguments.documents)
    with tempfile.TemporaryDirectory() as scratch, dotori.open(arguments.work or scratch) as opened:
        if not len(opened):
            pieces = ((document["id"], document["text"].split(" ", 5)) for document in documents)
            opened.add(
                {"id": id, "title": " ".join(w[:5]), "text": "".join(w[5:])} for id, w in pieces
            )
        measure(opened, documents)


if __name__ == "__main__":
    main()
