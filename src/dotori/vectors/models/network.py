"""A tokenizer and a graph, ready to run."""

import os
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

from dotori.model.semantic import ModelUnavailable
from dotori.vectors.models.files import SAFETENSORS, TOKENIZER, ModelFiles

CONVERSION_FORMAT = 1
"""Raise this when the converted graph changes."""

Input = TypeVar("Input")
Output = TypeVar("Output")


class Network:
    """Runs one text at a time. In a batch, 8-bit scales would make each depend on the others."""

    def __init__(self, files: ModelFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._name = files.name
        try:
            self._tokenizer = Tokenizer.from_file(files.folder / TOKENIZER).compile()
            self._session = onnxruntime.InferenceSession(
                _graph(files), options, ["CPUExecutionProvider"]
            )
        except ModelUnavailable:
            raise
        except Exception as error:  # These libraries' errors have no common root.
            raise ModelUnavailable(
                f"The model in {files.folder} cannot be loaded ({error}). Get a new copy of it."
            ) from error
        self._inputs = [input.name for input in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        positions = files.json("config.json").get("max_position_embeddings", 512)
        self.max_tokens: int = positions - positions % 8
        """RoBERTa's 514 positions hold 512 tokens."""

    def run(self, text: str | tuple[str, str], max_tokens: int) -> NDArray[np.float32]:
        from tokenizers import Truncation

        cut = Truncation(min(max_tokens, self.max_tokens))
        tokens = self._tokenizer.encode(text, padding=None, truncation=cut)
        known = {
            "input_ids": tokens.ids,
            "token_type_ids": tokens.type_ids,
            "attention_mask": tokens.attention_mask,
            "position_ids": range(len(tokens)),
        }
        try:
            feed = {name: np.array([known[name]], np.int64) for name in self._inputs}
            return np.asarray(self._session.run([self._output], feed)[0][0], np.float32)
        except Exception as error:
            raise ModelUnavailable(f"{self._name} does not run as a text model: {error}") from error


def on_every_core(work: Callable[[Input], Output], inputs: Sequence[Input]) -> list[Output]:
    if len(inputs) == 1:
        return [work(inputs[0])]
    threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
    with ThreadPoolExecutor(threads, "dotori-model") as pool:
        return list(pool.map(work, inputs))


def network_of(files: ModelFiles) -> Network:
    """All of a process's collections share one copy."""
    return _loaded(files.name, _stamp(files.weights))


@lru_cache(maxsize=4)
def _loaded(name: str, stamp: str) -> Network:
    return Network(ModelFiles(name))


def _stamp(weights: Path) -> str:
    status = weights.stat()
    facts = (CONVERSION_FORMAT, weights.resolve(), status.st_size, status.st_mtime_ns)
    return xxh3_64_hexdigest(repr(facts).encode())


def _graph(files: ModelFiles) -> Path:
    if files.weights.name != SAFETENSORS:
        return files.weights
    root = os.environ.get("DOTORI_CACHE_DIR") or user_cache_path("dotori")
    path = Path(root, "models", f"{_stamp(files.weights)}.onnx")
    if not path.exists():
        from dotori.vectors.models.conversion import convert

        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{secrets.token_hex(4)}")
        unfinished.write_bytes(
            convert(files.weights, files.json("config.json")).SerializeToString()
        )
        unfinished.replace(path)
    return path
