"""Typed requests that arrive in a URL's query string."""

from collections.abc import Collection
from functools import cache
from typing import Any, TypeVar
from urllib.parse import parse_qs

from fastapi import Request

from dotori.model.errors import InvalidRequest
from dotori.model.options import Options
from dotori.server.bodies import parse_json

Model = TypeVar("Model", bound=Options)


def from_query(model: type[Model], request: Request, **fixed: Any) -> Model:
    """A list is a repeated parameter, and an object is JSON. The URL cannot set what is `fixed`."""
    try:
        text = request.scope["query_string"].decode()
        given = parse_qs(text, keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise InvalidRequest("The URL's query is not UTF-8. Percent-encode it as such.") from None
    values: dict[str, Any] = {}
    for name, texts in given.items():
        types = _types(_schemas(model).get(name, {}))
        if "array" in types and not ("string" in types and len(texts) == 1):
            values[name] = [text for text in texts if text]
        elif len(texts) > 1:
            raise InvalidRequest(f'"{name:.60}" is given more than once. Give it one value.')
        elif "object" in types:
            values[name] = parse_json(texts[0], name)
        else:
            values[name] = texts[0]
    return model.of(values | fixed)


def query_parameters(model: type[Options], leave_out: Collection[str] = ()) -> dict[str, Any]:
    """A route's `openapi_extra`, which describes the model's fields as parameters."""
    return {
        "parameters": [
            {"name": name, "in": "query", "description": schema.get("description", "")}
            | _described(schema)
            for name, schema in _schemas(model).items()
            if name not in leave_out
        ]
    }


def _described(schema: dict[str, Any]) -> dict[str, Any]:
    if "object" in _types(schema):
        return {"content": {"application/json": {"schema": schema}}}
    return {"schema": schema}


@cache
def _schemas(model: type[Options]) -> dict[str, Any]:
    whole = model.model_json_schema()

    def inlined(schema: Any) -> Any:
        if isinstance(schema, dict) and "$ref" in schema:
            return inlined(whole["$defs"][schema["$ref"].rpartition("/")[2]])
        if isinstance(schema, dict):
            return {name: inlined(part) for name, part in schema.items()}
        return list(map(inlined, schema)) if isinstance(schema, list) else schema

    return {name: inlined(schema) for name, schema in whole["properties"].items()}


def _types(schema: dict[str, Any]) -> set[str]:
    return {choice.get("type") for choice in schema.get("anyOf", [schema])}
