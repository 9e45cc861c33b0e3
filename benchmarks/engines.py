"""Dotori and its peers behind one interface: add documents, then give a query's top ten ids."""

from collections.abc import Callable
from pathlib import Path

import bm25s
import Stemmer
import tantivy

import dotori
from benchmarks.corpora import Document

Search = Callable[[str], list[str]]


def build_dotori(documents: list[Document], folder: Path) -> Search:
    collection = dotori.open(folder)
    collection.add(documents)
    return lambda query: [hit.id for hit in collection.search(query, strategy="bm25").hits]


def build_tantivy(documents: list[Document], folder: Path) -> Search:
    """With stored fields and positions, on as many threads as it chooses."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
    index = tantivy.Index(schema.build(), str(folder))
    writer = index.writer(heap_size=1_000_000_000)
    for document in documents:
        writer.add_document(tantivy.Document(**document))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> list[str]:
        # Counting the matches would turn its pruning off.
        hits = searcher.search(index.parse_query(query, ["text"]), 10, count=False).hits
        return [searcher.doc(address)["id"][0] for _, address in hits]

    return search


def build_bm25s(documents: list[Document], folder: Path) -> Search:
    """In memory only, with no documents and no positions."""
    stemmer = Stemmer.Stemmer("english")
    texts = [document["text"] for document in documents]
    model = bm25s.BM25(k1=1.2, b=0.75, backend="numba")
    tokens = bm25s.tokenize(texts, stopwords=None, stemmer=stemmer, show_progress=False)
    model.index(tokens, show_progress=False)
    ids = [document["id"] for document in documents]

    def search(query: str) -> list[str]:
        terms = [stemmer.stemWords(query.split())]
        rows, _ = model.retrieve(terms, k=10, n_threads=1, show_progress=False)
        return [ids[row] for row in rows[0].tolist()]

    return search


ENGINES = {"Dotori": build_dotori, "tantivy-py": build_tantivy, "bm25s": build_bm25s}
