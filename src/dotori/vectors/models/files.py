"""Find a model's files: in a folder, in Hugging Face's cache, or else by downloading them."""

import logging
from os.path import isdir
from pathlib import Path
from typing import Any

import orjson

from dotori.model.semantic import ModelUnavailable

log = logging.getLogger("dotori")

SAFETENSORS = "model.safetensors"
TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "model.onnx", "onnx/model.onnx")
"""The graphs that run as they are, fastest first."""
CONVERTIBLE = ("bert", "roberta", "xlm-roberta")
"""The architectures that need no graph. Ours, with 8-bit weights, beats a 32-bit one."""

_DESCRIPTIONS = ["*config*.json", "modules.json", TOKENIZER]


class ModelFiles:
    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = Path(name) if isdir(name) else _cached(name) or _download(name)  # noqa: PTH112
        weights = _weights_in(self.folder)
        if not weights or not (self.folder / TOKENIZER).is_file():
            raise ModelUnavailable(
                f"{name} is not a model that Dotori can run. It needs {TOKENIZER}, and either "
                f"model.onnx, or config.json and {SAFETENSORS} for a BERT or RoBERTa model."
            )
        self.weights = weights

    def json(self, name: str) -> Any:
        """One of the model's descriptions. A missing one is empty."""
        return _json(self.folder / name)


def _json(path: Path) -> Any:
    try:
        return orjson.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except (OSError, ValueError) as error:
        raise ModelUnavailable(f"{path} cannot be read ({error}). Replace it.") from None


def _preferred_weights(folder: Path) -> tuple[str, ...]:
    if _json(folder / "config.json").get("model_type") in CONVERTIBLE:
        return (*WEIGHTS[:3], SAFETENSORS, *WEIGHTS[3:])
    return WEIGHTS


def _weights_in(folder: Path) -> Path | None:
    return next(filter(Path.is_file, map(folder.joinpath, _preferred_weights(folder))), None)


def _cached(name: str) -> Path | None:
    """A model that is already here never waits for the network."""
    from huggingface_hub import try_to_load_from_cache

    try:
        tokenizer = try_to_load_from_cache(name, TOKENIZER)
    except ValueError:
        raise ModelUnavailable(
            f'"{name}" is neither a folder nor a Hugging Face name, such as intfloat/e5-small-v2.'
        ) from None
    if isinstance(tokenizer, str) and _weights_in(folder := Path(tokenizer).parent):
        return folder
    return None


def _download(name: str) -> Path:
    from huggingface_hub import errors, list_repo_files, snapshot_download

    try:
        offered = list_repo_files(name)
        log.warning("Downloading the model %s. This happens once.", name)
        folder = Path(snapshot_download(name, allow_patterns=_DESCRIPTIONS))
        # The weights come last, so a cache that has them has everything.
        for weights in filter(offered.__contains__, _preferred_weights(folder)):
            return Path(snapshot_download(name, allow_patterns=[weights, f"{weights}_data"]))
        return folder
    except errors.RepositoryNotFoundError:
        raise ModelUnavailable(
            f'There is no folder "{name}", and Hugging Face has no such model that you may read. '
            "Check the name. For a private or gated model, set HF_TOKEN."
        ) from None
    except Exception as error:  # The hub's HTTP client, and so its errors, change by version.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(
            f"The model {name} could not be downloaded ({cause}). Check the network and the name. "
            f"Or run `hf download {name} --local-dir FOLDER` on a connected machine, copy the "
            "folder here, and pass it as the model. Keyword search works without it."
        ) from error
