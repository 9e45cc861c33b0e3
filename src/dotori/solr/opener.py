"""Follow the manifest, and keep what one snapshot can pass on to the next."""

from dotori.index.segments.segment import LoadVersions
from dotori.solr.generations import Generations
from dotori.solr.manifest import Manifest, parse_manifest
from dotori.solr.mirrors import Mirrors
from dotori.solr.shards import Shards, incomplete_answers
from dotori.solr.snapshot import SolrSnapshot
from dotori.solr.words import WordList, WordLists


class Opener:
    def __init__(
        self, generations: Generations, words: WordLists, load_versions: LoadVersions
    ) -> None:
        self._generations = generations
        self._words = words
        self._load_versions = load_versions
        self._mirrors = Mirrors()
        self._latest: tuple[bytes | None, SolrSnapshot] | None = None

    def snapshot(self) -> SolrSnapshot:
        """The latest state that any server has published."""
        content = self._generations.manifest()
        if incomplete_answers.get() is not None:
            # What it learns of some shards must not be remembered as true of all.
            return self._open(parse_manifest(content), Mirrors())
        if (latest := self._latest) is None or latest[0] != content:
            latest = self._latest = content, self._open(parse_manifest(content), self._mirrors)
        return latest[1]

    def _open(self, manifest: Manifest, mirrors: Mirrors) -> SolrSnapshot:
        def word_lists() -> list[WordList]:
            listing = manifest.words
            while (lists := self._words.load(listing)) is None:
                if listing == (listing := self.snapshot().manifest.words):
                    return []
            return lists

        shards = Shards(self._generations, manifest.collection)
        return SolrSnapshot(manifest, shards, self._load_versions, word_lists, mirrors)
