"""The zip file of an office document, read within limits."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from dotori.extract.dates import iso_date
from dotori.extract.extracted import one_line
from dotori.model.errors import UnreadableFile

MAX_XML_BYTES = 64 * 2**20
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How the old binary formats start, and so do encrypted Word and PowerPoint files."""
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, ParseError, LookupError),
    *(ValueError, OverflowError, RuntimeError),
)


class Relationship(NamedTuple):
    kind: str
    target: str
    """The name of a part, or the address of a hyperlink."""


class Package:
    """Its XML has local names alone, as namespaces differ between versions of a format."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._allowance = MAX_XML_BYTES
        self.names = set(archive.namelist())

    def part(self, name: str) -> Element:
        entry = self._archive.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        self._allowance -= entry.file_size
        if self._allowance < 0:
            raise UnreadableFile(f"it unpacks to more than {MAX_XML_BYTES >> 20} MB. Split it up.")
        parser = XMLParser(target=_Builder())
        with self._archive.open(entry) as stream:
            parser.feed(stream.read(entry.file_size))
        root: Element = parser.close()
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        return root

    def optional(self, name: str) -> Element:
        return self.part(name) if name in self.names else Element("absent")

    def relationships(self, name: str) -> dict[str, Relationship]:
        """What a part refers to, by id. The name "" stands for the package itself."""
        folder, file = posixpath.split(name)
        found = {}
        for entry in self.optional(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = entry.get("Target", "")
            if entry.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            kind = entry.get("Type", "").rpartition("/")[2]
            found[entry.get("Id", "")] = Relationship(kind, target)
        return found

    def related(self, name: str, *kinds: str) -> list[str]:
        return [target for kind, target in self.relationships(name).values() if kind in kinds]

    def properties(self) -> dict[str, str | None]:
        """What Word and PowerPoint record about a document, under the names of `Extracted`."""
        core = self.optional("docProps/core.xml")
        return {
            "title": one_line(core.findtext("title")) or None,
            "description": one_line(core.findtext("description")) or None,
            # The date of creation is often a template's, years before the text was written.
            "modified": iso_date(core.findtext("modified")),
        }


class _Builder(TreeBuilder):
    def doctype(self, *declaration: object) -> NoReturn:
        # No office format has one, and its entities could expand past the size limit.
        raise ParseError


@contextmanager
def open_package(content: bytes, suffix: str) -> Iterator[Package]:
    if content.startswith(COMPOUND_FILE):
        raise UnreadableFile(
            f"it is encrypted, or in an older format. Save it as {suffix} without a password."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield Package(archive)
    except DAMAGE as error:
        raise UnreadableFile(f"it is damaged, or not a {suffix} file. Save it again.") from error
