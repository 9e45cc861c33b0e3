"""Keep a collection equal to a table or a query of a SQL database."""

from importlib.util import find_spec

from dotori.model.errors import MissingDependency

if find_spec("sqlalchemy") is None:
    raise MissingDependency("Syncing needs SQLAlchemy. Run: pip install 'dotori[sync]'")

from dotori.sync.managing import drop, status
from dotori.sync.report import SyncReport, SyncStatus
from dotori.sync.request import SyncRequest
from dotori.sync.running import check, passes

__all__ = ["SyncReport", "SyncRequest", "SyncStatus", "check", "drop", "passes", "status"]
