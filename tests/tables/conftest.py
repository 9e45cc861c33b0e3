from typing import NamedTuple

import pytest

from dotori.tables import ReadOptions, open_table


class Reading(NamedTuple):
    records: list
    rows: list
    problems: list
    notes: str


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read a file, after saving `content` to it if that is given."""
    monkeypatch.chdir(tmp_path)

    def run(content, name="t.csv", **options):
        path = (tmp_path / name).relative_to(tmp_path)
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = open_table(path, ReadOptions.of(options))
        problems = []
        found = list(table.records(problems.append))
        rows, records = [row for row, _ in found], [fields for _, fields in found]
        return Reading(records, rows, list(map(str, problems)), "\n".join(table.notes))

    return run
