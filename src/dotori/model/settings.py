"""A collection's settings. A value of this type never changes: `configure` stores a new one."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Self

import Stemmer
from pydantic import Field, field_validator

from dotori.model.documents import patched
from dotori.model.errors import InvalidSettings, way_out
from dotori.model.event_settings import EventSettings
from dotori.model.learning import Learning
from dotori.model.options import Options
from dotori.model.page import PageSettings
from dotori.model.reranking import RecommendSettings, Reranking, Rule
from dotori.model.semantic import Semantic
from dotori.model.signals import Signals
from dotori.model.strategies import DefaultStrategies
from dotori.model.wording import Synonyms, Typos, Wording

FieldName = Annotated[str, Field(min_length=1)]
Weight = Annotated[float, Field(ge=0, le=1_000)]


class Settings(Options):
    error = InvalidSettings

    id_field: FieldName | None = None
    """Where a document with no `id` has its id."""
    title_field: FieldName | None = None
    """The field that is weighted and shown as the title. Unset, it is `title`."""
    url_field: FieldName | None = None
    image_field: FieldName | None = None

    weights: dict[FieldName, Weight] = Field(default_factory=dict)
    """BM25F's field weights, over the defaults. A field with weight 0 is not searched."""
    k1: Annotated[float, Field(ge=0, le=100)] = 1.2
    b: Annotated[float, Field(ge=0, le=1)] = 0.75
    proximity: Weight = 1.0
    """Scales the boost for query words that stand close together."""
    signals: Signals = Signals()
    synonyms: Synonyms = ()
    rejected_synonyms: tuple[tuple[Wording, Wording], ...] = ()
    """Pairs that are not proposed again."""
    typos: Typos = Typos()

    language: str = "english"
    """The Snowball stemmer for words outside Korean, Chinese and Japanese, or "none"."""
    user_words: tuple[Annotated[str, Field(min_length=1, max_length=200)], ...] = ()
    """Korean words that the analyser must keep whole, or split at the spaces given."""

    strategies: DefaultStrategies = DefaultStrategies()
    page: PageSettings = PageSettings()
    semantic: Semantic = Semantic()
    events: EventSettings = EventSettings()
    learning: Learning = Learning()
    recommend: RecommendSettings = RecommendSettings()
    search: Reranking = Reranking()
    rules: dict[FieldName, Rule] = Field(default_factory=dict)
    """By name, so that a change can add or remove one."""

    @field_validator("language")
    @classmethod
    def _has_stemmer(cls, language: str) -> str:
        known = ["none", *Stemmer.algorithms()]
        if language not in known:
            hint = way_out(language, known)
            raise ValueError(f'there is no stemmer for "{language}". Korean needs none.{hint}')
        return language

    @field_validator("user_words")
    @classmethod
    def _are_hangul(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        composed = tuple(" ".join(unicodedata.normalize("NFC", entry).split()) for entry in entries)
        for entry in composed:
            if not re.fullmatch("[가-힣 ]+", entry):
                raise ValueError(f'"{entry}" is not all Hangul. Other words need no entry.')
        return composed

    @property
    def title(self) -> str:
        return self.title_field or "title"

    @property
    def titles(self) -> tuple[str, ...]:
        """The title field, and those of its translations."""
        return self.title, f"{self.title}_ko", f"{self.title}_en"

    @property
    def url(self) -> str:
        return self.url_field or "url"

    @property
    def image(self) -> str:
        return self.image_field or "image"

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These settings with a merge patch applied. None puts a setting back to its default."""
        if not isinstance(changes, Mapping):
            raise InvalidSettings('Settings are a JSON object, such as {"k1": 1.5}.')
        return self.of(patched(self.model_dump(exclude_unset=True), changes))
