"""A method that a collection gains fails here until the client has it too."""

import inspect

import pytest

import dotori
from dotori.client.experiments import RemoteExperiments
from dotori.client.insight import RemoteSynonymReview
from dotori.client.view import RemoteView
from dotori.collection.experimenting import Experiments
from dotori.collection.insight import SynonymReview
from dotori.collection.view import View

TWINS = [
    (dotori.Collection, dotori.RemoteCollection),
    (View, RemoteView),
    (Experiments, RemoteExperiments),
    (SynonymReview, RemoteSynonymReview),
]
LOCAL_ONLY = {"sync", "sync_status", "drop_sync"}
"""They take a database's password, which must not be sent to a server and stored there."""
PROTOCOLS = {"__iter__", "__len__", "__contains__", "__bool__", "__enter__", "__exit__"}


def surface(kind):
    """Each public method's parameters, without their types. A property has None."""
    return {
        name: [p.replace(annotation=p.empty) for p in inspect.signature(member).parameters.values()]
        if callable(member)
        else None
        for name, member in inspect.getmembers(kind)
        if name in PROTOCOLS or not (name.startswith("_") or name in LOCAL_ONLY)
    }


@pytest.mark.parametrize(("local", "remote"), TWINS, ids=lambda kind: kind.__name__)
def test_the_client_has_every_public_method_with_the_same_parameters(local, remote):
    assert surface(remote) == surface(local)
