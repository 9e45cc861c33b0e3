"""What a task needs that is not in its row: an uploaded file, or secret options.

They are files, so that no listing or backup holds them, and go when the task ends.
"""

import re
import time
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import orjson

from dotori.model.errors import NotFound
from dotori.operations.disk import durable, explained, sync_folder
from dotori.operations.layout import TASKS_FOLDER
from dotori.store.shared import files_of
from dotori.store.tasks import Task

SECRETS_FILE = "secrets.json"
UPLOAD_FOLDER = "upload"

ABANDONED_SECONDS = 86_400


class Attachments:
    def __init__(self, collection: Path) -> None:
        self._folder = collection / TASKS_FOLDER
        self._files = files_of(collection)

    def save_secrets(self, id: str, options: dict[str, Any]) -> None:
        self._save(self._folder / id / SECRETS_FILE, [orjson.dumps(options)])

    def save_upload(self, id: str, name: str, content: Iterable[bytes]) -> Path:
        self._save(path := self.upload_folder(id) / name, content)
        return path

    def upload_folder(self, id: str) -> Path:
        return self._folder / id / UPLOAD_FOLDER

    def fetch(self, id: str) -> None:
        """On a cluster, another machine may have saved them."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._files.fetch_below(self._folder / id)

    def evict(self, id: str) -> None:
        """On a cluster, leave no copy on a machine that may never learn of the task's end."""
        self._files.evict(self._folder / id)

    def options_of(self, task: Task) -> dict[str, Any]:
        """With the secrets in place of their masks."""
        if not task.has_secrets:
            return task.options
        try:
            secrets = self._folder / (task.schedule or task.id) / SECRETS_FILE
            return dict(orjson.loads(self._files.read(secrets)))
        except FileNotFoundError:
            raise NotFound(
                "The task's secret options are gone, since backups leave them out. "
                f"{'Schedule' if task.schedule else 'Submit'} it again."
            ) from None

    def discard(self, id: str) -> None:
        self._files.remove(self._folder / id)

    def sweep(self, in_use: Collection[str]) -> None:
        """Discard what crashes left. A recent folder may be an upload that has no task yet."""
        for folder, changed in self._files.entries(self._folder).items():
            is_unused = re.fullmatch("[0-9a-f]{12}", folder.name) and folder.name not in in_use
            if is_unused and changed < time.time() - ABANDONED_SECONDS:
                self.discard(folder.name)

    def _save(self, path: Path, content: Iterable[bytes]) -> None:
        with explained(f"{self._folder} cannot be written"):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            path.parent.mkdir(parents=True)
            with durable(path) as file:
                file.writelines(content)
            self._files.publish(path, path)
            for folder in path.parents:
                if folder.is_relative_to(self._folder.parent):
                    sync_folder(folder)
