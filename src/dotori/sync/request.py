"""What a caller asks of a sync."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from dotori.model.options import Options
from dotori.model.settings import FieldName

Seconds = Annotated[float, Field(ge=0, le=86_400 * 365)]


class SyncRequest(Options):
    """The URL travels apart from this, so that no copy of a request holds a password."""

    table: FieldName | None = None
    """A table or a view, with its schema before a dot if need be."""
    query: FieldName | None = None
    columns: tuple[FieldName, ...] = ()
    """The columns to keep. Unset, all are."""
    where: FieldName | None = None
    """A condition in SQL. A row that stops meeting it loses its document."""
    name: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    """Tells a collection's syncs apart. Unset, it is the table's name, or "query"."""

    id_field: tuple[FieldName, ...] = ()
    """Unset, the primary key."""
    id_prefix: str = ""
    title_field: FieldName | None = None
    url_field: FieldName | None = None
    image_field: FieldName | None = None

    cursor: FieldName | None = None
    """A column that grows whenever a row changes. Unset, each pass reads every row."""
    overlap: Seconds = 10
    """How long to keep looking behind the cursor for transactions that commit late."""
    reconcile: Seconds = 60
    """The time between comparisons of all ids and cursors, while following."""
    replicate: bool = False
    publication: FieldName | None = None
    """One that exists already. Unset, the sync makes its own."""

    full: bool = False
    """Begin by reading every row again."""
    follow: bool = False
    interval: Annotated[Seconds, Field(gt=0)] = 1

    @field_validator("columns", "id_field", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value or ()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if bool(self.table) == bool(self.query):
            raise ValueError("Give either a table or a query to sync")
        if self.replicate and self.query:
            raise ValueError("Replication follows a table. Narrow it with `columns` and `where`")
        if self.replicate and self.cursor:
            raise ValueError("Replication needs no cursor. Give one of the two")
        if self.publication and not self.replicate:
            raise ValueError("A publication is for replication. Give `replicate` too")
        return self

    @property
    def label(self) -> str:
        return self.name or self.table or "query"
