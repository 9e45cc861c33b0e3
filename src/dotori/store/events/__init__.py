"""Events and logged requests, in a database of their own so that they never hold up documents."""

from dotori.store.events.requests import RequestLog
from dotori.store.events.shown import Shown
from dotori.store.events.store import EventStore
from dotori.store.events.writing import Batch

__all__ = ["Batch", "EventStore", "RequestLog", "Shown"]
