"""Dotori and its embedded peers behind one interface. Every search gives the top ten ids."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import bm25s
import Stemmer
import tantivy

import dotori
from benchmarks.corpora import Document

Faceted = tuple[list[str], int, dict[str, int]]
"""The ids, the total, and the documents on each shelf."""

FIRST_YEAR, END_YEAR = 2000, 2010


def bytes_in(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.is_file())


class Dotori:
    name = "Dotori"

    def __init__(self, folder: Path) -> None:
        self.collection = dotori.open(folder)
        # The peers keep no log of requests.
        self.search = partial(self.collection.search, strategy="bm25", log=False)

    def add(self, documents: list[Document]) -> None:
        self.collection.add(documents)

    def any_word(self, query: str) -> list[str]:
        return [hit.id for hit in self.search(query).hits]

    def every_word(self, query: str) -> list[str]:
        return [hit.id for hit in self.search(query, match="all").hits]

    def phrase(self, query: str) -> list[str]:
        return self.any_word(f'"{query}"')

    def faceted(self, query: str) -> Faceted:
        years = f"year >= {FIRST_YEAR} AND year < {END_YEAR}"
        found = self.search(query, filter=years, facets=["shelf"])
        return [hit.id for hit in found.hits], found.total, found.facets["shelf"]

    def index_bytes(self) -> int:
        return bytes_in((self.collection.folder / "index").iterdir())


class Tantivy:
    """With stored fields and positions, on as many threads as it chooses."""

    name = "tantivy-py"

    def __init__(self, folder: Path) -> None:
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("id", stored=True, tokenizer_name="raw")
        schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
        schema.add_text_field("shelf", stored=True, fast=True, tokenizer_name="raw")
        schema.add_integer_field("year", stored=True, fast=True)
        self.folder, self.schema = folder, schema.build()
        self.index = tantivy.Index(self.schema, str(folder))
        self.searcher = self.index.searcher()

    def add(self, documents: list[Document]) -> None:
        writer = self.index.writer(heap_size=1_000_000_000)
        for document in documents:
            writer.add_document(tantivy.Document(**document))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    def any_word(self, query: str) -> list[str]:
        return self._best(self.index.parse_query(query, ["text"]))

    def every_word(self, query: str) -> list[str]:
        return self._best(self.index.parse_query(query, ["text"], conjunction_by_default=True))

    def phrase(self, query: str) -> list[str]:
        return self.any_word(f'"{query}"')

    def faceted(self, query: str) -> Faceted:
        """It has no way to rank and aggregate in one pass."""
        years = f"year:[{FIRST_YEAR} TO {END_YEAR}}}"
        parsed = self.index.parse_query(f"+({query}) +{years}", ["text"])
        found = self.searcher.search(parsed, 10, count=True)
        by_shelf = {"shelves": {"terms": {"field": "shelf", "size": 1_000}}}
        shelves = self.searcher.aggregate(parsed, by_shelf)["shelves"]["buckets"]
        return self._ids(found), found.count, {s["key"]: s["doc_count"] for s in shelves}

    def index_bytes(self) -> int:
        """Without its stored documents, as Dotori's index is without the store."""
        return bytes_in(file for file in self.folder.iterdir() if file.suffix != ".store")

    def _best(self, query: tantivy.Query) -> list[str]:
        # Counting the matches would turn its pruning off.
        return self._ids(self.searcher.search(query, 10, count=False))

    def _ids(self, found: tantivy.SearchResult) -> list[str]:
        return [self.searcher.doc(address)["id"][0] for _, address in found.hits]


class Bm25s:
    """In memory only, with no documents and no positions."""

    name = "bm25s"

    def __init__(self, folder: Path) -> None:
        self.stemmer = Stemmer.Stemmer("english")
        self.model = bm25s.BM25(k1=1.2, b=0.75, backend="numba")

    def add(self, documents: list[Document]) -> None:
        texts = [document["text"] for document in documents]
        tokens = bm25s.tokenize(texts, stopwords=None, stemmer=self.stemmer, show_progress=False)
        self.model.index(tokens, show_progress=False)
        self.ids = [document["id"] for document in documents]

    def any_word(self, query: str) -> list[str]:
        terms = [self.stemmer.stemWords(query.split())]
        rows, _ = self.model.retrieve(terms, k=10, n_threads=1, show_progress=False)
        return [self.ids[row] for row in rows[0].tolist()]
