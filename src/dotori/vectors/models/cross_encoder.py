"""A model that reads a query and a passage together, and says how well they match."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.model.semantic import ModelUnavailable
from dotori.vectors.models.files import ModelFiles
from dotori.vectors.models.network import network_of, on_every_core

MAX_TOKENS = 384


class CrossEncoder:
    def __init__(self, model: str) -> None:
        self._network = network_of(ModelFiles(model))
        if self._network.run(("a question", "an answer"), MAX_TOKENS).size > 2:
            raise ModelUnavailable(
                f"{model} is not a cross-encoder. Try cross-encoder/ms-marco-MiniLM-L6-v2."
            )

    def logits(self, query: str, passages: Sequence[str]) -> NDArray[np.float64]:
        return np.array(on_every_core(lambda passage: self._logit(query, passage), passages))

    def _logit(self, query: str, passage: str) -> float:
        first, *second = self._network.run((query, passage), MAX_TOKENS).ravel().tolist()
        # A model with two outputs scores "irrelevant" first.
        return float(second[0] - first if second else first)
