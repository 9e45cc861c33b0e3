"""What the text index in Solr is now. Every request reads it from the store."""

import orjson

from dotori.analysis.analyzer import VERSION as ANALYSIS_VERSION
from dotori.index.manifest import Recipe
from dotori.model.options import Options
from dotori.solr.shards import GenerationLost

FORMAT = 1
"""Raise this when the schema or the entries change. An index in another format is rebuilt."""

VERSIONS = FORMAT, ANALYSIS_VERSION
MAX_FIELDS = 1_000
"""Lucene pays for each field in every segment, and a query for each that it searches."""


class Manifest(Options):
    collection: str
    recipe: Recipe
    versions: tuple[int, int] = VERSIONS
    sequence: int = 0
    """Solr shows the store up to this change, and perhaps further."""
    size: int = 0
    last_key: int = 0
    fields: tuple[str, ...] = ()
    averages: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
    """The mean length of each field that has had text."""
    average: float = 1.0
    """Of whole documents."""
    measured_at: int = 0
    """The sequence number of the averages."""
    words: tuple[tuple[str, int], ...] = ()
    """The name and size of each list of words."""
    ranks: str = ""
    """The digest of the PageRank that Solr holds."""
    stamp: str = ""


def parse_manifest(content: bytes | None) -> Manifest:
    if not content or tuple(orjson.loads(content)["versions"]) != VERSIONS:
        raise GenerationLost("Solr has no index of this collection yet. Try again.")
    return Manifest.model_validate_json(content)
