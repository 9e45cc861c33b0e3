"""The ids and URLs of files. A file has one id, by whichever path it is added."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from dotori.extract.urls import resolve
from dotori.ingest.folders.scan import shown
from dotori.model.errors import InvalidRequest, UnreadableFile
from dotori.store.sources import Root, Sources, stamp_of
from dotori.tables.text import decode

KEPT_IN_URLS = "/!$&'()*+,:;=@"


class Names:
    """Registers `path` as a root, and names the files below any root."""

    def __init__(self, sources: Sources, path: Path, base_url: str | None) -> None:
        if base_url:
            base_url = _checked(base_url)
        _follow_move(sources, path)
        self._roots = {root.path: root for root in sources.roots()}
        root = self._roots.get(path) or Root(path, self._new_name(path))
        if base_url is not None:
            root = root._replace(base_url=base_url or None)
        self._roots[path] = root
        sources.save(roots=[root])

    def roots_of(self, path: Path) -> Iterator[Root]:
        """The innermost first."""
        return (self._roots[place] for place in (path, *path.parents) if place in self._roots)

    def name(self, path: Path) -> str:
        # The rotated copy of a log that was added alone lies under no root.
        root = next(self.roots_of(path), None) or Root(path, _readable(path.name))
        return "/".join([root.name, *map(_readable, path.parts[len(root.path.parts) :])])

    def id_and_url(self, path: Path) -> tuple[str, str]:
        for root in self.roots_of(path):
            if root.base_url:
                parts = path.parts[len(root.path.parts) :] or [path.name]
                url = root.base_url + quote("/".join(map(_readable, parts)), KEPT_IN_URLS)
                return url, url
        return self.name(path), path.as_uri()

    def _new_name(self, path: Path) -> str:
        """The shortest end of the path under which no other root has ids."""
        if any(self.roots_of(path)):
            return self.name(path)
        taken = [f"{root.name}/" for root in self._roots.values()]
        for start in range(len(path.parts) - 1, 0, -1):
            name = "/".join(map(_readable, path.parts[start:])) + "/"
            if not any(name.startswith(other) or other.startswith(name) for other in taken):
                return name.removesuffix("/")
        return _readable(path.as_posix())


def _readable(name: str) -> str:
    """macOS spells Hangul as separate letters, and a zip from Windows leaves names in CP949."""
    if shown(name) != name:
        try:
            name = decode(os.fsencode(name))
        except UnreadableFile:
            name = shown(name)
    return unicodedata.normalize("NFC", name)


def _checked(base_url: str) -> str:
    url = resolve("file:///", base_url) or ""
    if not url.startswith("http") or "?" in url or "#" in url:
        raise InvalidRequest(
            f'"{base_url}" cannot be a base URL. Give the address of the folder, '
            "such as https://example.com/docs/."
        )
    return url.removesuffix("/") + "/"


def _follow_move(sources: Sources, path: Path) -> None:
    """If most files of a vanished root are at `path`, untouched, it was moved there."""
    roots = [root.path for root in sources.roots()]
    if any(root.is_relative_to(path) or path.is_relative_to(root) for root in roots):
        return
    for old in roots:
        if not os.path.lexists(old):
            stamps = {
                path / record.path.relative_to(old): record.stamp
                for records in (sources.logs(), sources.files())
                for record in records
                if record.stamp and record.path.is_relative_to(old)
            }
            if sum(map(_is_untouched, stamps, stamps.values())) > len(stamps) / 2:
                sources.move(old, path)
                return


def _is_untouched(path: Path, stamp: str) -> bool:
    with suppress(OSError):
        # A move alters the change time, which comes last.
        return stamp_of(path.stat()).split(":")[:-1] == stamp.split(":")[:-1]
    return False
