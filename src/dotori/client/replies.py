"""The library's own types, from the JSON that the server made of them."""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from dotori.model.documents import Document
from dotori.model.explanation import Explanation
from dotori.results import Hit, Results, Understanding
from dotori.results.passages import Passage

Reply = TypeVar("Reply")


def typed(kind: type[Reply], reply: Any) -> Reply:
    return cast(Reply, _adapter(kind).validate_python(reply))  # type: ignore[arg-type]


def results_of(reply: dict[str, Any]) -> Results:
    values = reply.get("facet_values", {})
    facets = {
        field: dict(zip(values.get(field, counts), counts.values(), strict=True))
        for field, counts in reply["facets"].items()
    }
    understood = Understanding(reply["corrected"], tuple(reply["dropped"]))
    results = Results(list(map(SentHit, reply["hits"])), lambda: reply["total"], facets, understood)
    results.request_id, results.partial = reply["request_id"], reply.get("partial", False)
    return results


class SentHit(Hit):
    """All of it came in the reply, so nothing is left to compute."""

    def __init__(self, sent: dict[str, Any]) -> None:
        self._sent = sent
        self.id, self.score, self.highlights = sent["id"], sent["score"], sent["highlights"]
        for name in ("reason", "reason_kind", "reason_item", "sponsored"):
            setattr(self, name, sent.get(name, getattr(Hit, name)))
        self.explanation = _explanation(sent["explanation"]) if "explanation" in sent else None
        self.passage = Passage(**sent["passage"]) if "passage" in sent else None

    @property
    def document(self) -> Document:
        return cast(Document, self._sent["document"])

    @property
    def title(self) -> str | None:
        return self._sent.get("title")

    @property
    def url(self) -> str | None:
        return self._sent.get("url")

    @property
    def image(self) -> str | None:
        return self._sent.get("image")

    @property
    def lines(self) -> list[int]:
        return list(self._sent.get("lines", ()))

    def to_dict(self) -> dict[str, Any]:
        return dict(self._sent)


def _explanation(node: dict[str, Any]) -> Explanation:
    details = {name: n for name, n in node.items() if name not in ("name", "value", "children")}
    children = tuple(map(_explanation, node["children"]))
    return Explanation(node["name"], node["value"], children, details)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
