"""The .gitignore files that apply in a folder."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wcmatch import glob

GIT_GLOBS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX


class Rule(NamedTuple):
    depth: int
    """How many parts the path of its folder has."""
    matches: Callable[[str], bool]
    ignores: bool
    folders_only: bool


Rules = tuple[Rule, ...]
"""In order of precedence: the innermost file first, and its last line first."""


def rules_in(folder: Path, inherited: Rules) -> Rules:
    if not (file := folder / ".gitignore").is_file():
        return inherited
    lines = os.fsdecode(file.read_bytes()).removeprefix("\ufeff").splitlines()
    patterns = [line for line in map(str.rstrip, lines) if line.strip("!/") and line[0] != "#"]
    return (*(_rule(folder, pattern) for pattern in reversed(patterns)), *inherited)


def rules_above(root: Path) -> Rules:
    """Those of the repository around a folder, unless they ignore the folder itself."""
    lineage = [root, *root.parents]
    height = next((n for n, top in enumerate(lineage) if (top / ".git").exists()), 0)
    rules: Rules = ()
    for folder in reversed(lineage[:height]):
        rules = rules_in(folder.parent, rules)
        if is_ignored(folder, True, rules):
            return ()
    return rules


def is_ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    parts = path.parts
    for rule in rules:
        if (is_folder or not rule.folders_only) and rule.matches("/".join(parts[rule.depth :])):
            return rule.ignores
    return False


def _rule(folder: Path, line: str) -> Rule:
    pattern = line.removeprefix("!").removesuffix("/")
    # A pattern with no slash matches at any depth.
    pattern = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
    matches = glob.compile(pattern, flags=GIT_GLOBS).match
    return Rule(len(folder.parts), matches, not line.startswith("!"), line.endswith("/"))
