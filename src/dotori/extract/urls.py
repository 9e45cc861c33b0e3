"""Resolve links as a browser does."""

from contextlib import suppress

SCHEMES = ("http:", "https:", "file:")


def resolve(base: str, reference: str | None) -> str | None:
    """The absolute URL, or None if it is malformed or names no page, as mailto: does."""
    from ada_url import join_url

    if reference is not None:
        with suppress(ValueError):
            url = join_url(base, reference)
            return url if url.startswith(SCHEMES) else None
    return None
