"""List every public name. `python -m tests.surface.listing` adds the new ones to `promised.txt`."""

import ast
import asyncio
import inspect
import pkgutil
import re
import sys
from collections import defaultdict
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

from fastapi.routing import iter_route_contexts
from pydantic import BaseModel
from typer.main import get_command

import dotori
from dotori.cli import application
from dotori.mcp import server_for
from dotori.model.options import Options
from dotori.model.strategies import RECOMMENDERS, STRATEGIES
from dotori.server.app import create_api

PROMISED = Path(__file__).with_name("promised.txt")

OPTIONS = {
    "migrate": "operations.migrate_request:MigrateRequest",
    "analyze_experiment": "experiments.files:AnalysisRequest",
    "sample_size": "stats.power:SizeRequest",
    "pagerank": "graph.request:PageRankRequest",
    "solve_pagerank": "graph.request:PageRankRequest",
    "search": "model.requests:SearchRequest",
    "suggest": "model.requests:SuggestRequest",
    "recommend": "model.recommending:RecommendRequest",
    "recommend_all": "model.recommending:RecommendRequest",
    "similar": "model.recommending:SimilarRequest",
    "bought_together": "model.recommending:BoughtTogetherRequest",
    "buy_again": "model.recommending:BuyAgainRequest",
    "predict_ratings": "model.recommending:RatingsRequest",
    "load": "ingest:LoadRequest",
    "track": "ingest.events.files:TrackRequest",
    "crawl": "crawl:CrawlRequest",
    "sync": "sync:SyncRequest",
    "embed": "model.semantic:EmbedRequest",
    "train": "learn.request:TrainingRequest",
    "evaluate": "evaluate:EvaluationRequest",
    "simulate": "simulate:SimulationRequest",
    "analytics": "model.insights:AnalyticsRequest",
    "proposals": "model.insights:LogRequest",
    "start": "model.experiments:Plan",
    "backup": "operations:BackupRequest",
    "export": "operations:ExportRequest",
}
"""The request type behind each function's `**options`."""

_PROTOCOLS = {"__iter__", "__len__", "__contains__", "__enter__"}


def surface():
    """Pairs of a place and a name in it. `0=x` is positional, and `x!` is required."""
    commands = _command_line(get_command(application()), "dotori")
    return {*_python(), *commands, *_http(), *_mcp(), *_environment()}


def promised():
    lines = (line.partition(": ") for line in PROMISED.read_text("utf-8").splitlines())
    return {(place, name) for place, _, names in lines for name in names.split()}


def _python():
    """The package's names, and those of all that can be reached through them."""
    # The client's twins of these are held equal to them in tests/client/test_surface.py.
    waiting = [getattr(dotori, name) for name in dotori.__all__ if name != "RemoteCollection"]
    seen = {dotori.RemoteCollection, dotori.DotoriError}
    yield from (("python dotori", name) for name in dotori.__all__)
    while waiting:
        if (each := waiting.pop()) in seen:
            continue
        seen.add(each)
        if inspect.isclass(each):
            yield from _members(each, waiting)
        else:
            yield from _parameters(f"dotori.{each.__name__}", each, waiting)
    yield from (("search strategies", name) for name in STRATEGIES)
    yield from (("recommend strategies", name) for name in RECOMMENDERS)
    yield from (("error codes", code) for code in _codes(dotori.DotoriError))


def _members(kind, waiting):
    place = f"python {kind.__name__}"
    if issubclass(kind, BaseModel):
        fields = {name: field.annotation for name, field in kind.model_fields.items()}
    else:
        fields = get_type_hints(kind, localns=_names_in(kind.__module__))
    for name, annotation in (_set_by_constructor(kind) | fields).items():
        if not name.startswith("_"):
            yield from ((place, each) for each in _with_choices(name, annotation))
            waiting += _our_classes(annotation)
    ours = [each for each in kind.__mro__ if _is_ours(each) and each is not Options]
    defined = {name for each in ours for name in vars(each)}
    for name in defined - {*fields, "model_config", "error"}:
        if name in _PROTOCOLS:
            yield place, name
        elif not name.startswith("_"):
            yield place, name
            member = inspect.getattr_static(kind, name)
            if inspect.isroutine(member) and callable(getattr(member, "__func__", member)):
                yield from _parameters(f"{kind.__name__}.{name}", getattr(kind, name), waiting)
            elif isinstance(member, property):
                waiting += _our_classes(_result_of(member.fget))


def _parameters(place, function, waiting):
    place, parameters = f"python {place}()", inspect.signature(function).parameters
    named = [each for each in parameters.values() if each.name != "self"]
    for number, each in enumerate(named):
        if each.kind is each.VAR_KEYWORD:
            request = pkgutil.resolve_name(f"dotori.{OPTIONS[function.__name__]}")
            for name, field in request.model_fields.items():
                required = "!" * (field.is_required() and name not in parameters)
                choices = _with_choices(name + required, field.annotation)
                yield from ((place, choice) for choice in choices if choice not in parameters)
                waiting += _our_classes(field.annotation, Options)
        else:
            position = f"{number}=" * (each.kind is not each.KEYWORD_ONLY)
            yield place, position + each.name + "!" * (each.default is each.empty)
    waiting += _our_classes(_result_of(function))


def _with_choices(name, annotation):
    choices = (get_args(part) for part in _parts(annotation) if get_origin(part) is Literal)
    return [name, *(f"{name.rstrip('!')}={choice}" for listed in choices for choice in listed)]


def _our_classes(annotation, base=object):
    kinds = filter(inspect.isclass, (get_origin(part) or part for part in _parts(annotation)))
    return [each for each in kinds if _is_ours(each) and issubclass(each, base)]


def _is_ours(kind):
    return kind.__module__.startswith("dotori.")


def _parts(annotation):
    return [annotation, *(part for inner in get_args(annotation) for part in _parts(inner))]


def _result_of(function):
    return get_type_hints(function, _names_in(function.__module__)).get("return")


def _set_by_constructor(kind):
    if "__init__" not in vars(kind) or is_dataclass(kind):
        return {}
    hints = get_type_hints(kind.__init__, _names_in(kind.__init__.__module__))
    tree = ast.parse(inspect.getsource(kind.__init__).lstrip())
    stored = (node for node in ast.walk(tree) if isinstance(getattr(node, "ctx", 0), ast.Store))
    names = [node.attr for node in stored if ast.unparse(node).startswith("self.")]
    return {name: hints.get(name) for name in names}


@cache
def _names_in(module_name):
    """With those that the module imports only for type checkers."""
    names = dict(vars(module := sys.modules[module_name]))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return names


def _environment():
    sources = (path.read_text("utf-8") for path in Path(dotori.__file__).parent.rglob("*.py"))
    return {("environment", name) for text in sources for name in re.findall(r"DOTORI_\w+", text)}


def _codes(error):
    return {error.code}.union(*map(_codes, filter(_is_ours, error.__subclasses__())))


def _command_line(command, place):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument{arguments.index(each)}"] if each in arguments else each.opts
        yield from ((place, name + "!" * each.required) for name in names + each.secondary_opts)
    for name, inner in getattr(command, "commands", {}).items():
        yield place, name
        yield from _command_line(inner, f"{place} {name}")


def _http():
    app = create_api()
    api = app.openapi()
    for route in iter_route_contexts(app.routes):
        if not (getattr(route, "include_in_schema", False) or route.path.startswith("/docs/")):
            yield "pages", route.path
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            place = f"{method.upper()} {path}"
            for each in operation.get("parameters", ()):
                if each["in"] != "path":
                    yield place, each["name"] + "!" * each.get("required", False)
            yield from ((place, f"body={name}") for name in _schemas(operation.get("requestBody")))
            for status, reply in operation["responses"].items():
                if status.startswith("2"):
                    yield from ((place, f"{status}={name}") for name in _schemas(reply))
    for name, schema in api["components"]["schemas"].items():
        yield from _properties(f"json {name}", schema)


def _schemas(body):
    content = (body or {}).get("content") or {"none": {}}
    named = {kind: each.get("schema", {}).get("$ref") for kind, each in content.items()}
    return [ref.rpartition("/")[2] if ref else kind for kind, ref in named.items()] if body else []


def _properties(place, schema):
    required = schema.get("required", ())
    return ((place, name + "!" * (name in required)) for name in schema.get("properties", ()))


def _mcp():
    class Empty:
        fields = ()

    for tool in asyncio.run(server_for(Empty(), "any").list_tools()):
        yield from _properties(f"mcp {tool.name}", tool.input_schema)


if __name__ == "__main__":
    by_place = defaultdict(list)
    for place, name in sorted(promised() | surface()):
        by_place[place].append(name)
    lines = (f"{place}: {' '.join(names)}\n" for place, names in by_place.items())
    PROMISED.write_text("".join(lines), "utf-8")
