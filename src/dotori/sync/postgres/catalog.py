"""Check that a table can be replicated, before anything is made on its server."""

from typing import NamedTuple

from sqlalchemy import TableClause

from dotori.model.errors import InvalidRequest
from dotori.sync.columns import Columns
from dotori.sync.source import Source

_FAMILY = """
    WITH RECURSIVE family (oid) AS (
        SELECT CAST(CAST(:table AS regclass) AS oid)
        UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid
    )
    SELECT oid, CAST(CAST(oid AS regclass) AS text) AS name, relkind AS kind, ARRAY(
        SELECT CAST(attname AS text) FROM pg_attribute
        WHERE attrelid = oid AND attgenerated = '' AND (relreplident = 'f' OR EXISTS (
            SELECT FROM pg_index WHERE indrelid = oid AND indimmediate
            AND attnum = ANY (indkey[0 : indnkeyatts - 1])
            AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END
        ))
    ) AS identity
    FROM family JOIN pg_class USING (oid) ORDER BY oid
"""
_TYPES = """
    SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
    WHERE attrelid = CAST(:table AS regclass) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
"""
_PUBLISHED = """
    SELECT ARRAY(
        SELECT pg_class.oid FROM pg_publication_tables AS published
        JOIN pg_namespace ON nspname = schemaname
        JOIN pg_class ON relname = tablename AND relnamespace = pg_namespace.oid
        WHERE pubname = :name AND to_jsonb(published) ->> 'rowfilter' IS NULL
    ) FROM pg_publication
    WHERE pubname = :name AND pubinsert AND pubupdate AND pubdelete AND pubtruncate
    AND NOT pubviaroot
"""


class Relation(NamedTuple):
    """A table as the catalogue has it now. The log tells of no change to any of this."""

    name: str
    """Quoted for SQL."""
    members: list[int]
    """The tables that hold its rows: itself, its partitions and its heirs."""
    types: dict[str, str]


def check_server(source: Source) -> None:
    if not source.is_postgres:
        raise InvalidRequest("Only PostgreSQL can be replicated. Poll this database with --cursor.")
    if source.ask("SHOW wal_level")[0][0] != "logical":
        raise InvalidRequest(
            f"{source.address} does not log enough for replication. Run ALTER SYSTEM SET "
            "wal_level = logical and restart it, or poll it with --cursor."
        )


def relation_of(source: Source, columns: Columns) -> Relation:
    assert isinstance(columns.origin, TableClause)
    name = ".".join(quoted(part) for part in (columns.origin.schema, columns.origin.name) if part)
    members = [member for member in source.ask(_FAMILY, table=name) if member.kind != "p"]
    for member in members:
        if member.kind != "r":
            raise InvalidRequest(
                f"{member.name} is not a plain table, so it cannot be replicated. "
                "Poll it with --cursor."
            )
        # Publishing a table that has no identity would also make its users' updates fail.
        if not set(columns.key) <= set(member.identity):
            raise InvalidRequest(
                f"PostgreSQL would not log the {', '.join(columns.key)} of a row that is deleted "
                f"from {member.name}. Take the ids from its primary key, or run: "
                f"ALTER TABLE {member.name} REPLICA IDENTITY FULL"
            )
    types = {row.attname: row.format_type for row in source.ask(_TYPES, table=name)}
    return Relation(name, [member.oid for member in members], types)


def is_published(source: Source, publication: str, relation: Relation) -> bool:
    """Whether the publication exists, and tells of every change to the table."""
    found = source.ask(_PUBLISHED, name=publication)
    return any(set(relation.members) <= set(tables) for (tables,) in found)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
