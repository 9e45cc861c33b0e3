"""What a collection's owner does to let others in. It takes effect at once on a running server."""

from typing import Any

from dotori.collection import Collection
from dotori.model.access import Grant, Key, KeyRequest, NewKey
from dotori.store.keys import KeyStore, digest_of, new_secret


def create_key(collection: Collection, /, **options: Any) -> NewKey:
    request = KeyRequest.of(options)
    _check_scope(collection, request)
    with KeyStore(collection.folder) as keys:
        return keys.create(request)


def list_keys(collection: Collection) -> list[Key]:
    with KeyStore(collection.folder) as keys:
        return keys.keys()


def revoke_key(collection: Collection, id: str) -> None:
    with KeyStore(collection.folder) as keys:
        keys.revoke(id)


def reset_admin_key(collection: Collection) -> str:
    with KeyStore(collection.folder) as keys:
        keys.set_admin_digest(digest_of(secret := new_secret("admin")))
    return secret


def publish(collection: Collection, /, **options: Any) -> Grant:
    """Open the search page, and the public actions, to requests with no key."""
    grant = Grant.of(options)
    _check_scope(collection, grant)
    with KeyStore(collection.folder) as keys:
        keys.publish(grant)
    return grant


def unpublish(collection: Collection) -> None:
    with KeyStore(collection.folder) as keys:
        keys.unpublish()


def _check_scope(collection: Collection, grant: Grant) -> None:
    """A bad filter is refused now, and not at each visitor's search."""
    collection.view(filter=grant.filter, fields=grant.fields).search(limit=0)
