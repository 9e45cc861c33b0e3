"""Dotori and the search servers that are its peers, each on loopback behind one interface."""

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
import orjson

import dotori
from benchmarks.corpora import Document
from tests.cluster import programs
from tests.cluster.programs import LOOPBACK, give_to_server
from tests.cluster.servers import SOLR, Server, SolrNode
from tests.servers import ADMIN_KEY
from tests.servers import Server as DotoriServer

PACKAGES = ["opensearch=3.5.0", "meilisearch=1.5.1"]
PROGRAMS = programs.HOME / "peers"
HEAP = "2g"
NAME = "paragraphs"

Found = list[tuple[str, str]]
"""Each hit's id and highlighted text."""


def install() -> None:
    programs.install()
    programs.install(PACKAGES, PROGRAMS)


class SearchServer(Server):
    name: str
    search_path: str
    ready_path: str
    headers = {"Content-Type": "application/json"}  # noqa: RUF012

    def request(self, query: str) -> bytes:
        body = orjson.dumps(self.body(query))
        headers = self.headers | {"Host": LOOPBACK, "Content-Length": len(body)}
        lines = [f"POST {self.search_path} HTTP/1.1", *(f"{n}: {v}" for n, v in headers.items())]
        return "\r\n".join([*lines, "", ""]).encode() + body

    def search(self, query: str) -> Found:
        return self.found(self.call("POST", self.search_path, self.body(query)))

    def call(self, method: str, path: str, body: Any = None) -> Any:
        content = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
        url, options = f"http://{LOOPBACK}:{self.port}{path}", {"timeout": 900, "trust_env": False}
        reply = httpx.request(method, url, content=content, headers=self.headers, **options)
        return reply.raise_for_status().json()

    def _answers(self) -> bool:
        try:
            return self.call("GET", self.ready_path) is not None
        except httpx.HTTPError:
            return False


class Dotori(SearchServer):
    name, search_path, ready_path = "Dotori", f"/collections/{NAME}/search", "/ready"
    headers = SearchServer.headers | {"Authorization": f"Bearer {ADMIN_KEY}"}
    _process = None

    def start(self) -> None:
        dotori.open(self.folder / NAME).close()
        options = [f"--port={self.port}", f"--workers={os.cpu_count()}", "--no-access-log"]
        # In a session of its own, as the peers are, since Linux shares the cores out by session.
        self._process = DotoriServer(self.folder / NAME, *options, start_new_session=True)

    def stop(self) -> None:
        if self._process:
            self._process.stop()

    def add(self, documents: list[Document]) -> None:
        with dotori.open(self.folder / NAME) as collection:
            collection.add(documents)

    def body(self, query: str) -> Any:
        return {"query": query, "strategy": "keyword", "log": False}

    def found(self, reply: Any) -> Found:
        return [(hit["id"], hit["highlights"]["text"]) for hit in reply["hits"]]


class Solr(SearchServer):
    name, search_path, ready_path = "Solr", f"/solr/{NAME}/select", f"/solr/{NAME}/select?q=a"

    def add(self, documents: list[Document]) -> None:
        for batch in _batches(documents):
            self.call("POST", f"/solr/{NAME}/update", batch)
        self.call("POST", f"/solr/{NAME}/update", {"optimize": {"maxSegments": 1}})

    def body(self, query: str) -> Any:
        return {"query": query}

    def found(self, reply: Any) -> Found:
        ids = [hit["id"] for hit in reply["response"]["docs"]]
        return [(id, reply["highlighting"][id]["text"][0]) for id in ids]

    def _command(self) -> list:
        give_to_server(core := self.folder / NAME)
        shutil.copytree(Path(__file__).with_name("solr"), core / "conf", dirs_exist_ok=True)
        (core / "core.properties").touch()
        place = ["-p", str(self.port), "--solr-home", self.folder]
        return [SOLR / "bin/solr", "start", "-f", "--user-managed", "-m", HEAP, *place]

    def _environment(self) -> dict[str, str]:
        """That of the tests' nodes, without the flags that trade speed for a quick start."""
        quick = ("SOLR_OPTS", "GC_TUNE")
        return {name: v for name, v in SolrNode._environment(self).items() if name not in quick}


class OpenSearch(SearchServer):
    name, search_path = "OpenSearch", f"/{NAME}/_search?request_cache=false"
    ready_path = "/_cluster/health?wait_for_status=green"

    def add(self, documents: list[Document]) -> None:
        analysis = {
            "filter": {"stems": {"type": "snowball", "language": "English"}},
            "analyzer": {"default": {"tokenizer": "standard", "filter": ["lowercase", "stems"]}},
        }
        settings = {"number_of_replicas": 0, "queries.cache.enabled": False, "analysis": analysis}
        mappings = {"properties": {"text": {"type": "text", "index_options": "offsets"}}}
        self.call("PUT", f"/{NAME}", {"settings": settings, "mappings": mappings})
        for batch in _batches(documents):
            lines = (({"index": {"_id": d["id"]}}, {"text": d["text"]}) for d in batch)
            body = b"".join(orjson.dumps(line) + b"\n" for pair in lines for line in pair)
            assert not self.call("POST", f"/{NAME}/_bulk", body)["errors"]
        for step in ("_refresh", "_forcemerge?max_num_segments=1", "_refresh", "_flush"):
            self.call("POST", f"/{NAME}/{step}")

    def body(self, query: str) -> Any:
        tags = {"pre_tags": ["<mark>"], "post_tags": ["</mark>"], "encoder": "html"}
        passage = {"fragment_size": 240, "number_of_fragments": 1}
        return {
            "query": {"match": {"text": query}},
            "highlight": tags | {"fields": {"text": passage}},
        }

    def found(self, reply: Any) -> Found:
        return [(hit["_id"], hit["highlight"]["text"][0]) for hit in reply["hits"]["hits"]]

    def _command(self) -> list:
        # It writes beside its own files, so it runs from a copy of them.
        home = self.folder / "program"
        if not home.exists():
            shutil.copytree(PROGRAMS / "libexec/opensearch", home)
            for folder in ("", "config", "logs", "plugins"):
                give_to_server(home / folder)
        settings = {
            "discovery.type": "single-node",
            "network.host": LOOPBACK,
            "http.port": self.port,
            "transport.port": self.port + 100,
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        return [home / "bin/opensearch", *(f"-E{name}={v}" for name, v in settings.items())]

    def _environment(self) -> dict[str, str]:
        return {
            "OPENSEARCH_JAVA_HOME": str(PROGRAMS / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": f"-Xms{HEAP} -Xmx{HEAP}",
        }


class Meilisearch(SearchServer):
    name, search_path, ready_path = "Meilisearch", f"/indexes/{NAME}/search", "/health"

    def add(self, documents: list[Document]) -> None:
        settings = {"searchableAttributes": ["text"], "typoTolerance": {"enabled": False}}
        self._wait_for(self.call("PATCH", f"/indexes/{NAME}/settings", settings))
        self._wait_for(self.call("POST", f"/indexes/{NAME}/documents?primaryKey=id", documents))

    def body(self, query: str) -> Any:
        return {
            "q": f"{query} ",  # Without the space, it would also complete the last word.
            "limit": 10,
            "attributesToHighlight": ["text"],
            "attributesToCrop": ["text:40"],
            "highlightPreTag": "<mark>",
            "highlightPostTag": "</mark>",
        }

    def found(self, reply: Any) -> Found:
        return [(hit["id"], hit["_formatted"]["text"]) for hit in reply["hits"]]

    def _wait_for(self, task: Any) -> None:
        path = f"/tasks/{task['taskUid']}"
        while not (task := self.call("GET", path))["finishedAt"]:
            time.sleep(0.5)
        assert task["status"] == "succeeded", task

    def _command(self) -> list:
        place = [f"--db-path={self.folder}/data", f"--http-addr={LOOPBACK}:{self.port}"]
        options = ["--no-analytics", "--log-level=WARN", "--http-payload-size-limit=2GB"]
        return [PROGRAMS / "bin/meilisearch", *place, *options]


def _batches(documents: list[Document], size: int = 10_000) -> Iterator[list[Document]]:
    return (documents[start : start + size] for start in range(0, len(documents), size))
