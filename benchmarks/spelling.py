"""Top-1 correction of real misspellings, against symspellpy with the same word counts.

    ./dev bench spelling DATA_FOLDER --debian FOLDER [--work FOLDER]

The English words are those of the Debian paragraphs (see speed.py), and the Korean ones those of
the two Korean search sets. A misspelling counts if the corpus has one of its right spellings.
Dotori answers through `search(...).corrected`. symspellpy gets Hangul both as syllables and as
jamo, and its better figure counts.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from symspellpy import SymSpell, Verbosity

import dotori
from benchmarks import corpora
from dotori.analysis.hangul import from_jamo, to_jamo

LISTS = {"norvig-testset1": "english", "wikipedia": "english", "ko-common-misspellings": "korean"}


def word_counts(collection: dotori.Collection) -> dict[str, int]:
    vocabulary = collection._parts.text_index.snapshot().vocabulary
    return {from_jamo(word): n for word, n in vocabulary.between("", "", 10**9).items()}


def symspell(counts: dict[str, int], spell: Callable[[str], str]) -> Callable[[str], str]:
    peer = SymSpell(max_dictionary_edit_distance=2)
    for word, count in counts.items():
        peer.create_dictionary_entry(spell(word), count)

    def correct(word: str) -> str:
        return from_jamo(peer.lookup(spell(word), Verbosity.TOP, include_unknown=True)[0].term)

    return correct


def misspellings(path: Path, known: dict[str, int]) -> dict[str, set[str]]:
    found = defaultdict(set)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["right"].lower() in known and row["wrong"].isalpha():
                found[row["wrong"].lower()].add(row["right"].lower())
    return found


def compare(collection: dotori.Collection, lists: list[Path], spellings: list[Callable]) -> None:
    def ours(word: str) -> str:
        return collection.search(word, limit=1).corrected or word

    counts = word_counts(collection)
    sides = [ours, *(symspell(counts, spell) for spell in spellings)]
    for path in lists:
        cases = misspellings(path, counts)
        mine, *theirs = (
            sum(fix(w) in right for w, right in cases.items()) / len(cases) for fix in sides
        )
        print(
            f"| {path.stem} | {len(counts):,} | {len(cases):,} | {mine:.1%} | {max(theirs):.1%} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--debian", type=Path, required=True)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    print("| List | Words known | Misspellings | Dotori | symspellpy |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for language, spellings in (("english", [str]), ("korean", [str, to_jamo])):
            with dotori.open((arguments.work or Path(scratch)) / language) as collection:
                if not len(collection) and language == "english":
                    collection.add(corpora.debian_paragraphs(arguments.debian))
                elif not len(collection):
                    for corpus in sorted(arguments.data.glob("search/ko-*/corpus.jsonl.gz")):
                        collection.load(corpus)
                names = [name for name in LISTS if LISTS[name] == language]
                compare(
                    collection, [arguments.data / f"spelling/{n}.tsv" for n in names], spellings
                )


if __name__ == "__main__":
    main()
