"""Build an ONNX graph with 8-bit weights from the safetensors of a BERT or RoBERTa model.

The graph reads one text with no padding, so it needs no attention mask.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from dotori.model.semantic import ModelUnavailable

_RUNTIME = "com.microsoft"
_ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu"}
_WORDS = "embeddings.word_embeddings.weight"


def convert(weights: Path, config: Mapping[str, Any]) -> ModelProto:
    """An encoder gives a vector for each token, and a classifier gives its logits."""
    is_absolute = config.get("position_embedding_type", "absolute") == "absolute"
    if config["hidden_act"] not in _ACTIVATIONS or not is_absolute:
        raise ModelUnavailable(f"{weights} is an unusual BERT. Export it as model.onnx.")
    with safe_open(weights, "np") as tensors:
        return _Builder(tensors, config).model()


class _Builder:
    def __init__(self, tensors: Any, config: Mapping[str, Any]) -> None:
        self._tensors = tensors
        self._config = config
        self._names = {
            name.removeprefix("bert.").removeprefix("roberta."): name
            for name in list(tensors.keys())
        }
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> ModelProto:
        hidden = self._embeddings()
        for layer in range(self._config["num_hidden_layers"]):
            hidden = self._layer(f"encoder.layer.{layer}", hidden)
        if "classifier.weight" in self._names:
            hidden = self._classifier(hidden, "pooler.dense", "classifier")
        elif "classifier.out_proj.weight" in self._names:
            hidden = self._classifier(hidden, "classifier.dense", "classifier.out_proj")
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "token_type_ids", "position_ids")
        ]
        output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _embeddings(self) -> str:
        # The vocabulary is most of a multilingual model, so it is stored in 8 bits too.
        codes, scales = _quantized(self._tensor(_WORDS), 127)
        words = self._node("Cast", self._lookup(codes, "input_ids"), to=TensorProto.FLOAT)
        total = self._node("Mul", words, self._lookup(scales[:, None], "input_ids"))
        # RoBERTa counts positions from just after its padding id.
        first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        positions = self._tensor("embeddings.position_embeddings.weight")[first:]
        total = self._node("Add", total, self._lookup(positions, "position_ids"))
        types = self._tensor("embeddings.token_type_embeddings.weight")
        return self._add_and_norm("embeddings", total, self._lookup(types, "token_type_ids"))

    def _layer(self, name: str, hidden: str) -> str:
        parts = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        attended = self._node(
            "MultiHeadAttention",
            *(self._linear(part, hidden) for part in parts),
            num_heads=self._config["num_attention_heads"],
            domain=_RUNTIME,
        )
        attended = self._linear(f"{name}.attention.output.dense", attended)
        hidden = self._add_and_norm(f"{name}.attention.output", hidden, attended)
        wide = self._linear(f"{name}.intermediate.dense", hidden)
        wide = self._node(_ACTIVATIONS[self._config["hidden_act"]], wide, domain=_RUNTIME)
        narrow = self._linear(f"{name}.output.dense", wide)
        return self._add_and_norm(f"{name}.output", hidden, narrow)

    def _classifier(self, hidden: str, pooler: str, head: str) -> str:
        first_token = self._node("Gather", hidden, self._constant(np.array([0])), axis=1)
        return self._linear(head, self._node("Tanh", self._linear(pooler, first_token)))

    def _linear(self, name: str, value: str) -> str:
        # On processors without VNNI, weights beyond 7 bits overflow the runtime's 16-bit sums.
        codes, scales = _quantized(self._tensor(f"{name}.weight"), 64)
        weights = self._constant(codes.T), self._constant(scales)
        bias = self._constant(self._tensor(f"{name}.bias"))
        return self._node("DynamicQuantizeMatMul", value, *weights, "", bias, domain=_RUNTIME)

    def _add_and_norm(self, name: str, first: str, second: str) -> str:
        learned = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node(
            "LayerNormalization",
            self._node("Add", first, second),
            *map(self._constant, learned),
            epsilon=self._config["layer_norm_eps"],
        )

    def _lookup(self, table: NDArray[Any], ids: str) -> str:
        return self._node("Gather", self._constant(table), ids)

    def _tensor(self, name: str) -> NDArray[np.float32]:
        older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        stored = self._names.get(older) or self._names[name]
        return np.asarray(self._tensors.get_tensor(stored), np.float32)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name


def _quantized(rows: NDArray[np.float32], top: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers within ±top, and the scale of each row."""
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / top
    steps = rows / scales[:, None]
    return np.rint(steps, out=steps).astype(np.int8), scales
