"""Turn the links between files into the `links` and `anchors` of their documents."""

import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

import orjson
from xxhash import xxh3_64_hexdigest

from dotori.extract import Extracted
from dotori.extract.anchors import anchor_texts
from dotori.extract.urls import resolve
from dotori.model.documents import ANCHORS, LINKS
from dotori.model.protocols import Destination, OnProblem
from dotori.store.sources import FileLinks, Sources

COMPLETIONS = ("", "/index.html", "/index.htm", "/index.md", "/README.md", ".html", ".md")
"""What web servers and repository browsers add to an address to find its file."""


def file_links(extracted: Extracted, root_url: str) -> FileLinks:
    """The links that may lead to other files. `root_url` is the folder that "/" stands for."""
    top, root = resolve(root_url, "/") or "", _address(root_url) + "/"
    found = set()
    for link in extracted.links:
        if not (link.nofollow or extracted.nofollow):
            found.add((address := _address(link.url), link.text))
            if link.url.startswith(top) and not f"{address}/".startswith(root):
                found.add(((root + address[len(top) :]).removesuffix("/"), link.text))
    return sorted(found)


def relink(destination: Destination, sources: Sources, on_problem: OnProblem) -> None:
    """Update the documents whose links, out or in, are not as they were last written."""
    files = {file.id: file for file in sources.files() if file.digest}
    edges = list(_edges(sources, {_address(file.url): file.id for file in files.values()}))
    anchors = anchor_texts(edges)
    targets: dict[str, set[str]] = {}
    for source, target, _ in edges:
        targets.setdefault(source, set()).add(target)
    changes, linked = [], []
    for id, file in files.items():
        fields = {LINKS: sorted(targets.get(id, ())) or None, ANCHORS: anchors.get(id)}
        if (linkage := xxh3_64_hexdigest(orjson.dumps(fields))) != file.linkage:
            linked.append(file._replace(linkage=linkage))
            document = destination.get(id)
            if document and any(document.get(name) != value for name, value in fields.items()):
                changes.append({"id": id} | fields)
    if changes:
        destination.update(changes, on_problem=on_problem)
    sources.save(files=linked)
    sources.mark_linked()


def _edges(sources: Sources, ids: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    reached = {
        address.removesuffix(completion): id
        for completion in reversed(COMPLETIONS)
        for address, id in ids.items()
        if address.endswith(completion)
    }
    for source, links in sources.links():
        for address, text in links:
            if (target := reached.get(address, source)) != source:
                yield source, target, text


def _address(url: str) -> str:
    """One spelling for all URLs of a file."""
    path = url.partition("#")[0].partition("?")[0].removesuffix("/")
    return unicodedata.normalize("NFC", unquote(path))
