"""Which addresses belong to a crawl."""

import fnmatch
import re
from collections.abc import Iterable
from urllib.parse import unquote

from dotori.crawl.urls import folder_of, normalized, path_of, site_of


class Pattern:
    """Matches as in robots.txt: `*` is any text, and `$` is the end.

    A full URL or a path matches from its start, and anything else anywhere in path and query.
    """

    def __init__(self, pattern: str) -> None:
        if not pattern.strip():
            raise ValueError("a pattern is empty")
        self.site = None
        if full := re.fullmatch(r"(https?://[^/]*)(.*)", pattern, re.IGNORECASE | re.DOTALL):
            if "*" in full[1] or not (root := normalized(full[1])):
                raise ValueError(f'name one whole host in "{pattern}", or give only a path')
            self.site, pattern = site_of(root), full[2] or "/"
        self.anchored = pattern.startswith("/")
        glob = pattern[:-1] if pattern.endswith("$") else f"{pattern}*"
        glob = re.sub(r"[?\[]", r"[\g<0>]", unquote(glob))
        self._regex = re.compile(fnmatch.translate(glob if self.anchored else f"*{glob}"))

    def matches(self, url: str) -> bool:
        return self.site in (None, site_of(url)) and bool(self._regex.match(unquote(path_of(url))))


class Scope:
    """The start URLs' folders. An included path reaches beyond them, and a full URL off site."""

    def __init__(
        self, starts: Iterable[str], include: Iterable[str] = (), exclude: Iterable[str] = ()
    ) -> None:
        self.starts = set(starts)
        """These are in scope whatever the patterns say."""
        self._include = [Pattern(pattern) for pattern in include]
        self._exclude = [Pattern(pattern) for pattern in exclude]
        self._folders: dict[str, set[str]] = {}
        for url in self.starts:
            self._folders.setdefault(site_of(url), set()).add(folder_of(url))
        self.sites = {*self._folders, *(pattern.site for pattern in self._include if pattern.site)}

    def __contains__(self, url: str) -> bool:
        if url in self.starts:
            return True
        if site_of(url) not in self.sites or any(pattern.matches(url) for pattern in self._exclude):
            return False
        in_folder = path_of(url).startswith(tuple(self._folders.get(site_of(url), ())))
        if not self._include:
            return in_folder
        return any(
            pattern.matches(url) and (in_folder or pattern.anchored) for pattern in self._include
        )

    def is_home(self, url: str) -> bool:
        """Whether this is the top of a site or of a start folder."""
        return path_of(url) == "/" or path_of(url) in self._folders.get(site_of(url), ())
