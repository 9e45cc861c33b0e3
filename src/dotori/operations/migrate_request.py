"""What a caller asks of a migration, and is told of it."""

import re
from dataclasses import dataclass
from typing import Any, Self

from pydantic import field_validator, model_validator

from dotori.model.options import Options, UserPath
from dotori.store.cluster import Cluster


class MigrateRequest(Options):
    folder: UserPath
    store: str | None = None
    index: tuple[str, ...] | None = None
    name: str | None = None
    """Unset, it is made from the folder's name."""
    shards: int | None = None
    replicas: int | None = None
    embedded: bool = False

    @field_validator("index", mode="before")
    @classmethod
    def _one_or_several(cls, urls: Any) -> Any:
        return urls.split(",") if isinstance(urls, str) else urls

    @model_validator(mode="after")
    def _has_one_destination(self) -> Self:
        given = self.model_dump(exclude={"folder", "embedded"}, exclude_none=True)
        if bool(given) if self.embedded else not {"store", "index"} <= set(given):
            raise ValueError("Give either --store and --index, or --embedded")
        return self

    def cluster(self) -> Cluster:
        name = self.name or re.sub("[-. ]", "_", self.folder.resolve().name.lower())
        return Cluster.of({**self.model_dump(exclude={"folder", "embedded"}), "name": name})


@dataclass(frozen=True)
class MigrateReport:
    store: str | None
    """Where the collection is now. None if it is embedded."""
    documents: int
    moved: bool
    """False if it was there already, or is new."""
