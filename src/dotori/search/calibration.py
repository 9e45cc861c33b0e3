"""Find how much a model's vectors should count in one collection, with no judgments.

A sentence is taken out of each of some documents, from both indexes, and searched for. The weight
is the one that best finds each sentence's document.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from dotori.analysis import analyzer_for
from dotori.index.embedded import EmbeddedIndex
from dotori.indexing.embedder import Embedder
from dotori.model.documents import Document, encode
from dotori.model.protocols import Store
from dotori.model.requests import MAX_QUERY_LENGTH, SearchRequest
from dotori.model.retrieval import Retrieval, Snapshot
from dotori.model.scope import Scope, Visible
from dotori.model.settings import Settings
from dotori.model.strategies import KEYWORD
from dotori.query.interpreter import Interpreter
from dotori.query.synonyms import Thesaurus
from dotori.ranking.fusion import Scores, keyword_share, meaning_share
from dotori.ranking.weights import scoring_for
from dotori.search.keyword import KeywordRanking
from dotori.search.trials import held_out, without
from dotori.store.documents import DocumentStore

SAMPLE_DOCUMENTS = 2_000
SAMPLE_PASSAGES = 20_000
FEWEST_TRIALS = 50
UNCALIBRATED = 0.5
WEIGHTS = np.linspace(0, 1, 21)
LEAST_WEIGHT = 0.05
"""Even a poor model keeps a little, to answer the queries that keywords cannot."""
_NEAR_TIE = 0.02


def sample_of(snapshot: Snapshot, store: Store, count: int) -> list[Document]:
    keys = np.random.default_rng(0).permutation(snapshot.keys_passing(None))[:count]
    _, sequences = snapshot.identify(snapshot.candidates(keys, np.zeros(len(keys))))
    versions = store.versions(sequences)
    return [versions[sequence] for sequence in sequences if sequence in versions]


def calibrated_weight(sample: list[Document], settings: Settings, embedder: Embedder) -> float:
    documents, splits, room = [], [], SAMPLE_PASSAGES
    for document in sample:
        if room > 0 and (split := embedder.recipe.split(document)).spans:
            documents.append(document)
            splits.append(split)
            room -= len(split.spans)
    if len(trials := held_out(splits)) < FEWEST_TRIALS:
        return UNCALIBRATED
    texts = [split.texts() for split in splits]
    for place, sentence in trials:
        documents[place] = without(documents[place], sentence)
        texts[place] = [text.replace(sentence, "") for text in texts[place]]
    passages = np.array(embedder.passage_vectors([t for each in texts for t in each], keep=False))
    firsts = np.cumsum([0, *map(len, texts[:-1])])
    queries = embedder.query_vectors([sentence for _, sentence in trials])

    merits = []
    with _keyword_search(documents, settings) as keyword_shares:
        for (place, sentence), query in zip(trials, queries, strict=True):
            cosines = (passages @ query).astype(np.float64)
            meaning = meaning_share(
                np.maximum.reduceat(cosines, firsts), cosines.max(), cosines.mean()
            )
            blends = np.outer(1 - WEIGHTS, keyword_shares(sentence)) + np.outer(WEIGHTS, meaning)
            merits.append(_soft_reciprocal_rank(blends, place))
    return _discounted_best(np.mean(merits, axis=0))


def _discounted_best(merits: Scores) -> float:
    """The best weight, scaled down by how far vectors alone fall short of keywords alone.

    Real queries share more words with their answers than a sentence that was taken out does. So
    the trials flatter the vectors, and a weak model has the most to lose by that.
    """
    weight = WEIGHTS[merits.argmax()] * min(merits[-1] / merits[0], 1)
    return round(float(np.clip(weight, LEAST_WEIGHT, 1 - LEAST_WEIGHT)), 2)


def _soft_reciprocal_rank(scores: Scores, answer: int) -> Scores:
    """A near tie counts as half a loss. That steadies the choice from a few hundred trials."""
    leads = (scores - scores[:, [answer]]) / np.maximum(scores.max(axis=1, keepdims=True), 1e-12)
    losses = (1 + np.tanh(leads / (2 * _NEAR_TIE))) / 2
    ranks: Scores = 0.5 + losses.sum(axis=1)
    return 1 / ranks


@contextmanager
def _keyword_search(
    documents: Sequence[Document], settings: Settings
) -> Iterator[Callable[[str], Scores]]:
    """Index some documents apart, and give each one's share of a query's keyword score."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(DocumentStore(Path(folder))) as store,
        closing(EmbeddedIndex(Path(folder, "index"), store)) as index,
    ):
        store.configure(settings.model_dump(include={"language", "user_words"}))
        store.put([encode(document) for document in documents])
        index.rebuild()
        snapshot, scoring = index.snapshot(), scoring_for(settings, KEYWORD, Visible())
        blank = Retrieval({}, None, scoring)
        thesaurus = Thesaurus(settings.synonyms, analyzer_for(*snapshot.analysis))

        def shares(query: str) -> Scores:
            request = SearchRequest(query=query[:MAX_QUERY_LENGTH], syntax="plain", typos=False)
            interpreter = Interpreter(snapshot, request, Scope(), blank, KEYWORD, thesaurus)
            plan, retrieval, matches, _, _ = interpreter.interpret(settings.typos)
            ranking = KeywordRanking(
                snapshot, plan, retrieval, matches, settings.proximity, None, Visible()
            )
            found, scores = ranking.top(len(documents)), np.zeros(len(documents))
            # A new store numbers its keys from 1, in the order given.
            scores[found.keys - 1] = found.scores
            return keyword_share(scores, scores.max(), ranking.ideal_score())

        yield shares
