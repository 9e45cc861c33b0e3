"""Every database that a collection may have, for whatever must copy them all."""

from collections.abc import Mapping, Sequence

from dotori.store import (
    documents,
    embeddings,
    experiments,
    frontier,
    judgments,
    keys,
    sources,
    syncs,
    tasks,
)
from dotori.store.events import schema as events
from dotori.store.sql import Migration

DATABASES: Mapping[str, Sequence[Migration]] = {
    documents.STORE_FILE: documents.MIGRATIONS,
    embeddings.EMBEDDINGS_FILE: embeddings.MIGRATIONS,
    events.EVENTS_FILE: events.MIGRATIONS,
    experiments.EXPERIMENTS_FILE: experiments.MIGRATIONS,
    frontier.FRONTIER_FILE: frontier.MIGRATIONS,
    judgments.JUDGMENTS_FILE: judgments.MIGRATIONS,
    keys.ACCESS_FILE: keys.MIGRATIONS,
    sources.SOURCES_FILE: sources.MIGRATIONS,
    syncs.SYNCS_FILE: syncs.MIGRATIONS,
    tasks.TASKS_FILE: tasks.MIGRATIONS,
}
