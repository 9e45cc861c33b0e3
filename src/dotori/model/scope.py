"""What one reader may see. Every read has a scope, which no option of a request can widen."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from dotori.model.conditions import Condition
from dotori.model.documents import SECTIONS, TEXT, Document


@dataclass(frozen=True, slots=True)
class Visible:
    """Some fields, with all that is nested in them. The id always shows."""

    names: frozenset[str] | None = None
    """None shows every field."""

    def __contains__(self, field: object) -> bool:
        if self.names is None or field == "id":
            return True
        name = TEXT if field == SECTIONS else str(field)
        return name in self.names or any(name.startswith(f"{outer}.") for outer in self.names)

    def project(self, document: Document, prefix: str = "") -> Document:
        if self.names is None:
            return document
        shown = {name: self._shown(prefix + name, value) for name, value in document.items()}
        return {name: value for name, value in shown.items() if value is not None}

    def _shown(self, field: str, value: Any) -> Any:
        if field in self:
            return value
        if isinstance(value, dict):
            return self.project(value, f"{field}.") or None
        if isinstance(value, list):
            return list(filter(None, (self._shown(field, item) for item in value))) or None
        return None


class Scope(NamedTuple):
    filter: Condition | None = None
    visible: Visible = Visible()
