"""Where a collection lives in Solr. Each rebuild makes a generation, and an alias names the latest.

A generation's manifest is kept in the store, so that every server sees one state.
"""

import io
import logging
import secrets
import zipfile
from collections.abc import Mapping
from contextlib import closing
from importlib.resources import files
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from dotori.model.errors import StorageError, Unavailable
from dotori.solr.client import WRITE_PATIENCE, Client, Reply
from dotori.store.cluster import Cluster
from dotori.store.shared import SharedState

log = logging.getLogger("dotori")

DEFAULT_COPIES = 2


class Site(NamedTuple):
    client: Client
    cluster: Cluster
    prefix: str
    """Of its names in Solr. It tells apart the namesakes of several databases."""

    @classmethod
    def of(cls, cluster: Cluster, store_identity: str) -> "Site":
        return cls(Client(cluster.index), cluster, f"dotori_{cluster.name}.{store_identity[:8]}.")

    def manage(self, action: str, **parameters: Any) -> Reply:
        asked = {"action": action, **parameters}
        if action.startswith("LIST") or action == "CLUSTERSTATUS":
            return self.client.post("admin/collections", asked)
        return self.client.post("admin/collections", asked, patience=WRITE_PATIENCE)

    def collections(self) -> list[str]:
        return [name for name in self.manage("LIST")["collections"] if name.startswith(self.prefix)]

    def remove(self, kind: str = "", kept: str = "") -> None:
        """Delete every generation, or those of one kind other than the one that is kept."""
        for alias, target in self.manage("LISTALIASES")["aliases"].items():
            if alias.startswith(self.prefix + kind) and target != kept:
                self.manage("DELETEALIAS", name=alias)
        for name in self.collections():
            if name.startswith(self.prefix + kind) and name != kept:
                self.manage("DELETE", name=name)

    def close(self) -> None:
        self.client.close()


def drop(cluster: Cluster, store_identity: str) -> None:
    """Delete all that a collection has in Solr."""
    if cluster.index:
        with closing(Site.of(cluster, store_identity)) as site:
            site.remove()


class Generations:
    """Of one kind of index. A manifest is a JSON object whose `collection` names its generation."""

    def __init__(self, site: Site, state: SharedState, kind: str) -> None:
        self.site = site
        self.alias = site.prefix + kind
        self._state = state
        self._kind = kind
        self._entry = f"solr.{kind}"

    def manifest(self) -> bytes | None:
        return self._state.get(self._entry)

    def create(self, schema: str, blanks: Mapping[str, str] = {}) -> str:
        """An empty generation, which nobody reads until it is published."""
        cluster, name = self.site.cluster, f"{self.alias}.{secrets.token_hex(4)}"
        status = self.site.manage("CLUSTERSTATUS", includeAll=False, liveNodes=True)
        nodes = len(status["cluster"]["live_nodes"])
        layout = {
            "numShards": cluster.shards or nodes,
            "replicationFactor": cluster.replicas or min(DEFAULT_COPIES, nodes),
            "collection.configName": self._uploaded(schema, blanks),
        }
        if failure := self.site.manage("CREATE", name=name, **layout).get("failure"):
            raise Unavailable(f"Solr could not create {name}: {failure}. Check its nodes.")
        return name

    def publish(self, manifest: bytes, following: bytes | None) -> None:
        """A writer that has lost its lock unawares must not take the index back in time."""
        now = self._state.change(self._entry, lambda old: manifest if old == following else old)
        if now != manifest:
            raise Unavailable("Another server has taken over the indexing. Try again.")

    def swap(self, manifest: bytes) -> None:
        if name := _collection_of(manifest):
            self.site.manage("CREATEALIAS", name=self.alias, collections=name)
        self._state.put(self._entry, manifest)

    def sweep(self) -> None:
        """Remove what earlier generations and crashes left. Nobody else may be building one."""
        try:
            self.site.remove(self._kind, kept=_collection_of(self.manifest()))
        except StorageError as error:
            log.warning("An old index stays in Solr until the next rebuild. %s", error)

    def forget(self, name: str | None = None) -> None:
        """Withdraw the manifest: whichever it is, or only that of one generation."""
        self._state.change(
            self._entry, lambda old: None if name in (None, _collection_of(old)) else old
        )

    def _uploaded(self, schema: str, blanks: Mapping[str, str]) -> str:
        """A config set is named after its content, so collections share it and none changes."""
        sources = {"schema.xml": schema, "solrconfig.xml": "solrconfig.xml", "gap.txt": "gap.txt"}
        folder = files("dotori.solr") / "config"
        texts = {name: (folder / source).read_text("utf-8") for name, source in sources.items()}
        for blank, value in blanks.items():
            texts["schema.xml"] = texts["schema.xml"].replace(blank, value)
        name = f"dotori.{xxh3_64_hexdigest(orjson.dumps(texts))}"
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for file, text in texts.items():
                archive.writestr(file, text)
        upload = {"action": "UPLOAD", "name": name, "overwrite": True}
        self.site.client.post("admin/configs", upload, packed.getvalue())
        return name


def _collection_of(manifest: bytes | None) -> str:
    name: str = orjson.loads(manifest)["collection"] if manifest else ""
    return name
