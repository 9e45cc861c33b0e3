"""Which files of a collection's folder a backup holds, and which can be made again."""

from pathlib import Path

from dotori.indexing.link_ranks import RANKS_FILE
from dotori.model.page import PICTURES_FOLDER
from dotori.store.documents import STORE_FILE

DATABASE_SUFFIX = ".sqlite"
MODELS_FOLDER = "models"
BACKUPS_FOLDER = "backups"
KEPT_FOLDERS = (MODELS_FOLDER, PICTURES_FOLDER)
TASKS_FOLDER = "tasks"
SHARED_FOLDERS = (*KEPT_FOLDERS, TASKS_FOLDER)
"""A cluster keeps their files in its store."""
DERIVED = ("index", "vectors", RANKS_FILE)


def databases_in(folder: Path) -> list[Path]:
    """The store is last, since the others record what is already in it."""
    return sorted(folder.glob(f"*{DATABASE_SUFFIX}"), key=lambda path: path.name == STORE_FILE)


def files_below(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")


def is_backed_up(name: str) -> bool:
    """Whether a backup may hold a file of this name. No such name leads out of the folder."""
    first, *rest = parts = name.split("/")
    if {"", ".", ".."} & set(parts) or "\\" in name:
        return False
    return first in KEPT_FOLDERS if rest else first.endswith(DATABASE_SUFFIX)


def contents_of(folder: Path) -> list[Path]:
    """All that a restore replaces. Backups, and the user's own files, stay."""
    databases = [f"*{DATABASE_SUFFIX}{companion}" for companion in ("", "-wal", "-shm")]
    patterns = [*databases, *KEPT_FOLDERS, *DERIVED]
    return [path for pattern in patterns for path in folder.glob(pattern)]
