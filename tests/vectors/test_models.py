import json
import os
from pathlib import Path

import numpy as np
import pytest

from dotori import DotoriError
from dotori.vectors.models.cross_encoder import CrossEncoder
from dotori.vectors.models.encoders import (
    ENGLISH_MODEL,
    conventions_of,
    embedded,
    model_function,
    unit,
)
from dotori.vectors.models.files import ModelFiles

# What sentence-transformers gives in 32 bits. Embeddings are in thousandths.
REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text("utf-8"))
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def embed(name, texts):
    usage = conventions_of(name)
    function = model_function(name, usage.pooling, usage.passage_tokens)
    return embedded(function, [usage.query_prefix + text for text in texts])


@pytest.fixture
def folder(model, tmp_path):
    """A local copy of the English model."""
    files = ModelFiles(model(ENGLISH_MODEL))
    for source in (files.weights, files.folder / "tokenizer.json"):
        (tmp_path / source.name).symlink_to(source)
    return tmp_path


@pytest.mark.parametrize("name", REFERENCE["embeddings"])
def test_embeddings_agree_with_sentence_transformers(model, name):
    expected = unit(np.array([row.split() for row in REFERENCE["embeddings"][name]], float))
    cosines = (embed(model(name), REFERENCE["texts"]) * expected).sum(axis=1)
    # The English model comes in its publisher's own 8 bits, which blur the Korean that it lacks.
    assert (cosines > [0.99, 0.97 if name == ENGLISH_MODEL else 0.99, 0.99]).all()


def test_the_cross_encoder_agrees_with_sentence_transformers(model):
    logits = CrossEncoder(model(RERANKER)).logits(REFERENCE["query"], REFERENCE["passages"])
    assert logits == pytest.approx(REFERENCE["logits"], abs=0.5)


def test_an_embedding_model_is_no_reranker(model):
    with pytest.raises(DotoriError, match="not a cross-encoder"):
        CrossEncoder(model(ENGLISH_MODEL))


def test_a_vector_does_not_depend_on_the_texts_beside_it(model):
    alone, together = (embed(model(ENGLISH_MODEL), t) for t in (["oak"], ["oak", "elm " * 900, ""]))
    assert (alone[0] == together[0]).all()


def test_a_folder_has_its_own_pooling_and_prefixes(folder):
    plain = embed(str(folder), ["oak"])
    assert (plain == embed(ENGLISH_MODEL, ["oak"])).all()
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert (embed(str(folder), ["oak"]) @ plain.T).item() < 0.9
    prompts = '{"prompts": {"query": "Q: ", "document": "D: "}}'
    (folder / "config_sentence_transformers.json").write_text(prompts)
    assert conventions_of(str(folder))[:3] == ("cls", "Q: ", "D: ")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model_quantized.onnx", None, "not a model that Dotori can run"),
        ("model_quantized.onnx", "version https://git-lfs", "cannot be loaded"),
        ("tokenizer.json", "{", "cannot be loaded"),
        ("config.json", "{", "config.json cannot be read"),
        ("modules.json", '[{"type": "models.Dense"}]', "layer after its pooling"),
    ],
)
def test_a_broken_folder_is_explained(folder, name, content, message):
    (folder / name).unlink(missing_ok=True)
    if content:
        (folder / name).write_text(content)
    with pytest.raises(DotoriError, match=message):
        embed(str(folder), ["oak"])


def test_with_no_network_the_message_says_what_to_do_and_keywords_work(cli, quick_cli, tmp_path):
    (tmp_path / "trees.jsonl").write_text('{"id": "1", "title": "The oak"}\n')
    quick_cli("add", "trees", "trees.jsonl")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    failed = cli("embed", "trees", env=offline)
    assert failed.returncode == 1
    assert f"hf download {ENGLISH_MODEL}" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert json.loads(quick_cli("search", "trees", "oak", "--json").stdout)["total"] == 1
