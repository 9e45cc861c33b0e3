import pytest

from tests.sync.databases import counts, documents

UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
POSTGRES_VALUES = [
    ("numeric(8, 2)", "12.5", 12.5),
    ("numeric(8, 2)", "12", 12),
    ("numeric", "123456789012345678901234567890", "123456789012345678901234567890"),
    ("numeric", "NaN", None),
    ("real", "0.1", 0.1),
    ("float8", "Infinity", None),
    ("bigint", "9007199254740993", 9007199254740993),
    ("boolean", "no", False),
    ("date", "2024-02-29", "2024-02-29"),
    ("date", "0044-03-15 BC", "0044-03-15 BC"),
    ("timestamp", "2024-01-31 15:05:00.25", "2024-01-31T15:05:00.250000"),
    ("timestamptz", "2024-01-31 09:00+09", "2024-01-31T00:00:00+00:00"),
    ("timestamptz", "infinity", "infinity"),
    ("time", "15:05", "15:05:00"),
    ("interval", "1 day 30 seconds", 86_430),
    (
        "jsonb",
        '{"size": {"kg": 1.5}, "tags": ["가", null]}',
        {"size": {"kg": 1.5}, "tags": ["가", None]},
    ),
    ("json", '"12"', "12"),
    ("jsonb", "[123456789012345678901234567890]", ["123456789012345678901234567890"]),
    ("text[]", '{a,"b,c",NULL}', ["a", "b,c", None]),
    ("numeric[]", "{{1.5,2},{3,4}}", [[1.5, 2], [3, 4]]),
    ("date[]", "{2024-01-31,infinity}", ["2024-01-31", "infinity"]),
    ("uuid", UUID.upper(), UUID),
    ("bytea", r"\x00ff", None),
    ("inet", "192.0.2.1", "192.0.2.1"),
    ("int4range", "[1,5)", "[1, 5)"),
    ("point", "(1,2)", "(1,2)"),
    ("mood", "glad", "glad"),
    ("mood[]", "{glad,sad}", ["glad", "sad"]),
    ("amount", "7.25", 7.25),
    ("text", "", ""),
    ("text", None, None),
]
POSTGRES_KEYS = [
    ("uuid", UUID, UUID),
    ("numeric(8, 2)", "1.5", "1.5"),
    ("numeric(8, 2)", "100", "100"),
    ("bytea", r"\x00ff", "00ff"),
    ("timestamptz", "2024-01-31 09:00+09", "2024-01-31T00:00:00+00:00"),
    ("char(4)", "가'", "가'  "),
    ("real", "0.1", "0.1"),
    ("mood", "glad", "glad"),
]


@pytest.fixture
def typed(postgresql):
    name = postgresql.url.rpartition("/")[2]
    postgresql.run(
        "CREATE TYPE mood AS ENUM ('glad', 'sad')",
        "CREATE DOMAIN amount AS numeric",
        f"ALTER DATABASE {name} SET TimeZone TO 'Asia/Seoul'",
        f"ALTER DATABASE {name} SET DateStyle TO 'German'",
    )
    return postgresql


@pytest.mark.parametrize("way", [{}, {"cursor": "id"}, {"replicate": True}], ids=str)
def test_every_way_gives_the_same_documents(collection, typed, way):
    kinds, written, expected = zip(*POSTGRES_VALUES, strict=True)
    columns = ", ".join(f"c{at} {kind}" for at, kind in enumerate(kinds))
    values = {f"c{at}": value for at, value in enumerate(written)}
    insert = f"INSERT INTO things VALUES (:id, :{', :'.join(values)})"
    typed.run(f"CREATE TABLE things (id integer PRIMARY KEY, {columns})")
    for id in (1, 2):
        typed.run(insert, id=id, **values)
        report = collection.sync(typed.url, table="things", **way)
    fields = {f"c{at}": value for at, value in enumerate(expected) if value is not None}
    assert list(collection) == [{"id": "1"} | fields, {"id": "2"} | fields]
    assert report.notes == ['"c22" holds bytes, which JSON cannot, so it was left out.']
    assert report.unchanged == (0 if "replicate" in way else 1)


@pytest.mark.parametrize("way", [{"cursor": "id"}, {"replicate": True}], ids=str)
@pytest.mark.parametrize(("kind", "key", "id"), POSTGRES_KEYS)
def test_a_key_of_any_type_names_one_document(collection, typed, way, kind, key, id):
    typed.run(f"CREATE TABLE things (id {kind} PRIMARY KEY)")
    collection.sync(typed.url, table="things", **way)
    typed.run("INSERT INTO things VALUES (:key)", key=key)
    collection.sync(typed.url, table="things", **way)
    assert counts(collection.sync(typed.url, table="things", **way, overlap=0)) == (0, 0, 0)
    assert list(documents(collection)) == [id]
    typed.run("DELETE FROM things")
    assert counts(collection.sync(typed.url, table="things", **way)) == (0, 0, 1)


def test_sqlite_values_follow_their_declared_types_if_they_fit(collection, sqlite):
    sqlite.run(
        """CREATE TABLE things (
            code blob PRIMARY KEY, price decimal(8, 2), data json, sold boolean, at datetime, any
        )""",
        """INSERT INTO things VALUES
        (x'00ff', 12.5, '{"tags": ["가"]}', 1, '2024-01-31 15:05:00', x'00'),
        (x'01', 'ask us', '{oops', 2, 1706713500, 9e999)""",
    )
    for _ in range(2):
        collection.sync(sqlite.url, table="things", cursor="at")
    assert list(collection) == [
        {
            "id": "00ff",
            "price": 12.5,
            "data": {"tags": ["가"]},
            "sold": True,
            "at": "2024-01-31T15:05:00",
        },
        {"id": "01", "price": "ask us", "data": "{oops", "sold": 2, "at": 1706713500},
    ]
