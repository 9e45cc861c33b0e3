"""The one setting that cannot be kept in the store: where the store is."""

import os
import re
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

import orjson
from pydantic import Field, field_validator

from dotori.model.errors import InvalidSettings, StorageError
from dotori.model.options import Options

CLUSTER_FILE = "cluster.json"

_PASSWORD = re.compile(r"://[^/@]*:[^@]*@|[?&](ssl)?password=")


class Cluster(Options):
    error = InvalidSettings

    name: str
    """The collection's name in PostgreSQL and in Solr."""
    store: str
    """PostgreSQL's URL."""
    index: tuple[str, ...]
    """The URLs of Solr's nodes. With none, the index is in the folder, and only it may be used."""
    shards: Annotated[int, Field(ge=1)] | None = None
    replicas: Annotated[int, Field(ge=1)] | None = None

    @field_validator("name")
    @classmethod
    def _is_plain(cls, name: str) -> str:
        if not re.fullmatch("[a-z][a-z0-9_]{0,47}", name):
            raise ValueError("use up to 48 of a-z, 0-9 and _, and start with a letter")
        return name

    @field_validator("store")
    @classmethod
    def _is_postgres(cls, url: str) -> str:
        if not url.startswith(("postgresql://", "postgres://")) or not url.isprintable():
            raise ValueError("give a URL such as postgresql://dotori@db.example.com/search")
        if _PASSWORD.search(unquote(url)):
            raise ValueError("leave the password out, and put it in PGPASSWORD or ~/.pgpass")
        return url

    @field_validator("index")
    @classmethod
    def _are_nodes(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        for url in urls:
            if not url.startswith(("http://", "https://")):
                raise ValueError("give URLs such as http://solr.example.com:8983/solr")
            if _PASSWORD.search(url):
                raise ValueError("leave the password out, since settings are not secret")
        return tuple(url.rstrip("/") for url in urls)

    @property
    def schema_name(self) -> str:
        return f"dotori_{self.name}"


def is_clustered(folder: Path) -> bool:
    return (folder / CLUSTER_FILE).exists()


def cluster_of(folder: Path) -> Cluster | None:
    """None for an embedded collection."""
    path = folder / CLUSTER_FILE
    try:
        return Cluster.of(orjson.loads(path.read_text("utf-8-sig")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StorageError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, InvalidSettings) as error:
        raise InvalidSettings(f"{path} does not name a cluster. {error}") from None


def point(folder: Path, cluster: Cluster) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    text = cluster.model_dump_json(indent=2, exclude_none=True)
    with (draft := folder / f"{CLUSTER_FILE}.new").open("w", encoding="utf-8") as file:
        print(text, file=file, flush=True)
        os.fsync(file.fileno())
    draft.replace(folder / CLUSTER_FILE)


def create(folder: Path, cluster: Cluster) -> None:
    """Make an empty collection in PostgreSQL, and point a folder at it."""
    from dotori.store.postgres import Schema

    Schema(cluster).create()
    point(folder, cluster)


def drop(cluster: Cluster) -> None:
    from dotori.store.postgres import Schema

    Schema(cluster).drop()
