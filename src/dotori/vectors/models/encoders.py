"""Turn texts into vectors, by a model or by the user's own function."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.errors import InvalidRequest
from dotori.model.semantic import EmbeddingFunction, ModelUnavailable, Pooling
from dotori.vectors.models.files import ModelFiles
from dotori.vectors.models.network import network_of, on_every_core

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

PASSAGE_TOKENS = 256
"""Longer passages blur their subjects together, and cost more for each word."""

_POOLING_FLAGS: dict[str, Pooling] = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_lasttoken": "last",
}
_HANGUL = re.compile("[가-힣]")
_FULL_STOP = re.compile(r"[.?!](?!\S)")
_BGE_QUERY = "Represent this sentence for searching relevant passages: "
# These families give their prefixes only in the prose of their model cards.
_PREFIXES = {
    r"\be5-(small|base|large)(?!.*instruct)|\bkoe5\b": ("query: ", "passage: "),
    r"\bbge-(small|base|large)-en": (_BGE_QUERY, ""),
    r"\bnomic-embed-text": ("search_query: ", "search_document: "),
}


class Conventions(NamedTuple):
    """How a model's authors say to use it."""

    pooling: Pooling = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""
    passage_tokens: int = PASSAGE_TOKENS


def conventions_of(model: str) -> Conventions:
    files = ModelFiles(model)
    if any(module["type"].endswith(".Dense") for module in files.json("modules.json")):
        raise ModelUnavailable(
            f"{model} has a layer after its pooling, which Dotori does not run. "
            "Choose another model, or pass its `encode` method as `function`."
        )
    name = files.name.lower().rpartition("/")[2]
    flags = files.json("1_Pooling/config.json")
    stated = flags.get("pooling_mode", "").removesuffix("token")
    poolings = [way for flag, way in _POOLING_FLAGS.items() if flags.get(flag) or way == stated]
    query, passage = next((p for key, p in _PREFIXES.items() if re.search(key, name)), ("", ""))
    prompts = files.json("config_sentence_transformers.json").get("prompts") or {}
    trained_on = files.json("sentence_bert_config.json").get("max_seq_length") or PASSAGE_TOKENS
    return Conventions(
        next(iter(poolings), "cls" if name.startswith("bge-") and not flags else "mean"),
        prompts.get("query") or query,
        prompts.get("passage") or prompts.get("document") or passage,
        min(trained_on, PASSAGE_TOKENS),
    )


def model_function(model: str, pooling: Pooling, max_tokens: int) -> EmbeddingFunction:
    network = network_of(ModelFiles(model))
    return lambda texts: on_every_core(
        lambda text: _pooled(network.run(text, max_tokens), pooling), texts
    )


def steadied(model: str, function: EmbeddingFunction) -> EmbeddingFunction:
    """Work around a fault of the multilingual default, which learned from whole sentences.

    It gives many Korean phrases nearly one vector, whatever they say, unless they get a full stop.
    """

    def ended(text: str) -> str:
        return f"{text}." if _HANGUL.search(text) and not _FULL_STOP.search(text) else text

    is_affected = "paraphrase-multilingual-minilm" in model.lower()
    return (lambda texts: function(list(map(ended, texts)))) if is_affected else function


def _pooled(tokens: NDArray[np.float32], pooling: Pooling) -> Any:
    if tokens.ndim == 1:
        return tokens
    if pooling in ("cls", "last"):
        return tokens[0 if pooling == "cls" else -1]
    return tokens.max(axis=0) if pooling == "max" else tokens.mean(axis=0)


def embedded(function: EmbeddingFunction, texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector for each text."""
    answer = function(list(texts))
    try:
        vectors = np.asarray(answer, np.float32)
    except (TypeError, ValueError):
        vectors = np.empty(0, np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
        raise InvalidRequest(
            f"Given {len(texts):,} texts, the embedding function must return as many vectors of "
            f"one length. It returned {answer!r:.80}."
        )
    if not np.isfinite(vectors).all():
        raise InvalidRequest("The embedding function returned NaN or infinity.")
    return unit(vectors)


def unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """Each vector at length 1. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-30), np.float32)
