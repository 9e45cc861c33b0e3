"""Find the files below a path, and say what was left out."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from dotori.ingest.folders.ignore import Rules, is_ignored, rules_above, rules_in
from dotori.ingest.folders.kinds import SUMMARISED, kind_of
from dotori.model.errors import Problem
from dotori.model.protocols import Progress
from dotori.store.sources import SourceFile

HIDDEN = (".", "~$")
"""Office keeps a lock file, ~$name.docx, beside each open document."""
EXAMPLES = 5
ADVICE = {
    "table": "tables left out ({}). Add each by its name, to load its rows as documents.",
    "link": "symbolic links to other places left out ({}). Add what they point to.",
    "unknown": "files of other kinds left out ({}). If one is text, add it by its name.",
}


class Found(NamedTuple):
    path: Path
    kind: str
    status: os.stat_result


class Scan:
    def __init__(self, root: Path, collection: Path, progress: Progress) -> None:
        self.files: list[Found] = []
        self.problems: list[Problem] = []
        self._root = root
        self._collection = collection
        self._unreadable: set[Path] = set()
        self._empty: dict[Path, str] = {}
        """Each empty folder, with its device."""
        self._left_out: dict[str, Counter[str]] = {kind: Counter() for kind in ADVICE}
        if root.is_dir():
            self._walk(progress)
        else:
            kind = kind_of(root)
            self.files.append(Found(root, "text" if kind in SUMMARISED else kind, root.stat()))

    def blind_spot(self, file: SourceFile) -> Path | None:
        """The folder that may hide a file that was not found: it is unreadable, or unmounted."""
        for place in (file.path, *file.path.parents):
            if place in self._unreadable:
                return place
            # An unmounted disk leaves an empty folder, on another device.
            if place in self._empty and (place == self._root or self._empty[place] != file.device):
                return place
        return None

    def _walk(self, progress: Progress) -> None:
        waiting = [(self._root, rules_above(self._root))]
        while waiting:
            folder, rules = waiting.pop()
            try:
                rules = rules_in(folder, rules)
                entries = list(os.scandir(folder))
                if not entries:
                    self._empty[folder] = str(folder.stat().st_dev)
            except OSError as error:
                self._cannot_read(folder, error)
                continue
            for entry in entries:
                try:
                    if self._visit(entry, rules):
                        waiting.append((Path(entry), rules))
                except OSError as error:
                    self._cannot_read(Path(entry), error)
            progress("Finding files", len(self.files), None)
        self.files.sort(key=lambda found: str(found.path))
        for kind, counts in self._left_out.items():
            if counts:
                self.problems.append(Problem(shown(self._root), ADVICE[kind].format(_list(counts))))

    def _visit(self, entry: os.DirEntry[str], rules: Rules) -> bool:
        """Note a file, or tell that it is a folder to enter."""
        path, is_folder = Path(entry), entry.is_dir(follow_symlinks=False)
        if entry.name.startswith(HIDDEN) or is_ignored(path, is_folder, rules):
            return False
        if entry.is_symlink() or (is_folder and os.name == "nt" and path.resolve() != path):
            if not Path(os.path.realpath(path)).is_relative_to(self._root):
                self._left_out["link"][shown(path.relative_to(self._root))] += 1
            return False
        if entry.is_file():
            kind = kind_of(path)
            if kind == "table":
                self._left_out[kind][shown(path.relative_to(self._root))] += 1
            elif kind == "unknown":
                self._left_out[kind][shown(path.suffix.lower()) or "no suffix"] += 1
            else:
                self.files.append(Found(path, kind, path.stat()))
        return is_folder and path != self._collection

    def _cannot_read(self, path: Path, error: OSError) -> None:
        self._unreadable.add(path)
        self.problems.append(Problem(shown(path), f"it cannot be read: {error.strerror}."))


def shown(path: Path | str) -> str:
    """A path for a message, even if its name is not valid Unicode."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _list(counts: Counter[str]) -> str:
    common = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    items = [name if count == 1 else f"{name} × {count:,}" for name, count in common[:EXAMPLES]]
    rest = sum(count for _, count in common[EXAMPLES:])
    return ", ".join(items) + (f" and {rest:,} more" if rest else "")
