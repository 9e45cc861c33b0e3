"""Stored sets of relevance judgments, which the console's playground fills."""

from contextlib import closing
from typing import Annotated

from fastapi import Body, Path
from pydantic import BaseModel, Field, StringConstraints

from dotori.model.experiments import Name
from dotori.model.reranking import Id
from dotori.server.access.caller import Caller
from dotori.server.access.guards import Manager
from dotori.server.routing import new_router
from dotori.store.judgments import Judged, JudgmentStore

MAX_JUDGED_LENGTH = 500

router = new_router("Judgments")

SetName = Annotated[Name, Path(alias="set")]
Query = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_JUDGED_LENGTH)
]
Grade = Annotated[int, Field(ge=0, le=3, strict=True)]
Changes = Annotated[
    dict[Query, dict[Id, Grade | None] | None], Body(examples=[{"laptop": {"A-1": 3, "B-7": 0}}])
]


class SetSize(BaseModel):
    name: str
    queries: int
    judgments: int


class JudgmentSets(BaseModel):
    sets: list[SetSize]


class JudgmentSet(BaseModel):
    grades: Judged
    """For each query's text, the grade of each judged document."""


@router.get("/judgments")
def list_judgment_sets(caller: Manager) -> JudgmentSets:
    with _store(caller) as store:
        return JudgmentSets(sets=[SetSize(**size._asdict()) for size in store.sets()])


@router.get("/judgments/{set}")
def get_judgment_set(caller: Manager, name_of_set: SetName) -> JudgmentSet:
    with _store(caller) as store:
        return JudgmentSet(grades=store.get(name_of_set))


@router.patch("/judgments/{set}", status_code=204)
def judge(caller: Manager, name_of_set: SetName, changes: Changes) -> None:
    """Grade documents for queries, from 0 to 3. A null removes a grade, or a whole query."""
    with _store(caller) as store:
        store.change(name_of_set, changes)


@router.delete("/judgments/{set}", status_code=204)
def delete_judgment_set(caller: Manager, name_of_set: SetName) -> None:
    with _store(caller) as store:
        store.delete(name_of_set)


def _store(caller: Caller) -> closing[JudgmentStore]:
    return closing(JudgmentStore(caller.collection.folder))
