"""What to evaluate."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, Tag

from dotori.model.options import Options, UserPath
from dotori.model.reranking import Id, checked_id

MAX_LIMIT = 10_000


def _as_grades(value: Any) -> Any:
    return (
        dict.fromkeys(map(checked_id, value), 1) if isinstance(value, list | tuple | set) else value
    )


def _several(value: Any) -> Any:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


Rank = Annotated[int, Field(ge=1, le=MAX_LIMIT)]
Grades = Annotated[dict[Id, float], BeforeValidator(_as_grades)]

_File = Annotated[UserPath, Tag("file")]
_file_or_mapping = Discriminator(lambda value: "mapping" if isinstance(value, Mapping) else "file")
QueriesSource = Annotated[_File | Annotated[dict[Id, str], Tag("mapping")], _file_or_mapping]
QrelsSource = Annotated[_File | Annotated[dict[Id, Grades], Tag("mapping")], _file_or_mapping]


class EvaluationRequest(Options):
    queries: QueriesSource
    """A file, or the text of each query by its id."""
    qrels: QrelsSource
    """A file, or for each query's id the grade of each judged document, or the relevant ids."""
    strategy: Annotated[tuple[str, ...], Field(min_length=1), BeforeValidator(_several)] = (
        "default",
    )
    """One or several. The others are compared with the first."""
    k: Annotated[tuple[Rank, ...], Field(min_length=1), BeforeValidator(_several)] = (10,)
    """One or several cut-offs, for precision, recall and nDCG."""
    limit: Rank = 1_000
    """How many hits MRR and MAP look at. It rises to the largest `k`."""
    tune: bool = False
    """Whether first to choose the vectors' weight from these judgments, and save it."""
