"""Decide how a collection is embedded, from a request, its settings and its language."""

import re
from collections.abc import Iterable
from typing import Any

from dotori.model.documents import ANCHORS, HEADINGS, LINKS, Document
from dotori.model.semantic import EmbedRequest
from dotori.model.settings import Settings
from dotori.vectors.manifest import FUNCTION, Recipe
from dotori.vectors.models.encoders import (
    ENGLISH_MODEL,
    MULTILINGUAL_MODEL,
    Conventions,
    conventions_of,
)

_OF_ONE_MODEL = (*Conventions._fields, "weight")
_LETTERS = re.compile(r"[^\W\d_]+")
# Function words that English has, and its neighbours in the Latin alphabet lack, and the reverse.
_ENGLISH = re.compile("the|and|of|with|for|that|this|are|from|to")
_FOREIGN = re.compile(
    "und|der|das|mit|ist|het|een|voor|les|des|pour|avec|une|et|el|los|las|para|con|del|que|una|em"
    "|il|di|che|och|att|og|ja|na|nie|ve|bir|dan|yang"
)


def requested_changes(request: EmbedRequest, settings: Settings) -> dict[str, Any]:
    """The changes to `settings.semantic`. Another model starts from its own conventions."""
    changes = request.model_dump(exclude_unset=True, exclude={"off"})
    if function := request.function:
        name = request.model or getattr(function, "__qualname__", type(function).__qualname__)
        changes["model"] = FUNCTION + name.removeprefix(FUNCTION)
    elif request.vector_field and request.vector_field != settings.semantic.vector_field:
        # Nothing says that the model in use is the one that made these vectors.
        changes.setdefault("model", None)
    current = settings.semantic.model
    if current and changes.get("model", current) != current:
        return dict.fromkeys(_OF_ONE_MODEL) | changes
    return changes


def default_model(settings: Settings, sample: Iterable[Document]) -> str:
    """The English model is smaller, and better at English. It knows no other language."""
    recipe = reading_recipe(settings)
    texts = (recipe.split(document).texts() for document in sample)
    words = [word for each in texts for word in _LETTERS.findall(" ".join(each[:1]).lower())]
    unusual = sum(not word.isascii() for word in words)
    english, foreign = (sum(map(bool, map(p.fullmatch, words))) for p in (_ENGLISH, _FOREIGN))
    is_english = unusual < 0.02 * len(words) and foreign <= max(english / 10, len(words) / 100)
    return ENGLISH_MODEL if is_english and settings.language == "english" else MULTILINGUAL_MODEL


def text_recipe(settings: Settings) -> Recipe:
    """This downloads the model if need be."""
    wanted = settings.semantic
    is_model = wanted.model and not wanted.model.startswith(FUNCTION)
    conventions = conventions_of(wanted.model or "") if is_model else Conventions()
    chosen = wanted.model_dump(include=set(Conventions._fields), exclude_none=True)
    source = {"model": wanted.model, "vector_field": wanted.vector_field}
    return reading_recipe(settings).model_copy(update=conventions._asdict() | chosen | source)


def reading_recipe(settings: Settings) -> Recipe:
    """Which text is read, with no model yet."""
    wanted = settings.semantic
    unsearched = (field for field, weight in settings.weights.items() if not weight)
    addresses = ("id", settings.id_field, settings.url, settings.image, LINKS)
    # A passage is read with its own heading, and anchors change whenever another page does.
    others = (HEADINGS, ANCHORS, wanted.vector_field, wanted.image_vector_field)
    skipped = sorted({*unsearched, *filter(None, (*addresses, *others))})
    return Recipe(title=settings.title, fields=wanted.fields, skipped=tuple(skipped))
