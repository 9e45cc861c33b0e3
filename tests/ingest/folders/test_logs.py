import gzip
import random

import pytest

from dotori.ingest.folders import load_files, logs


def entries(*numbers):
    return "".join(f"2024-03-05 10:00:{number:02} INFO event {number}\n" for number in numbers)


def test_each_entry_is_a_document(collection, write, load):
    failure = "2024-03-05 10:00:02 ERROR failed\nTraceback:\n  line 7\nKeyError"
    assert load(write({"app.log": entries(1) + failure})) == (2, 0, 0, 0)
    assert collection.get("app.log:2") == {
        "id": "app.log:2",
        "type": "log",
        "path": "app.log",
        "line": 2,
        "timestamp": "2024-03-05T10:00:02",
        "date": "2024-03-05T10:00:02",
        "level": "ERROR",
        "text": failure,
    }


def test_a_second_run_reads_on_from_the_last_entry(write, load, monkeypatch):
    load(path := write({"app.log": entries(1, 2, 3)}))
    offsets, real = [], logs.read_entries
    monkeypatch.setattr(logs, "read_entries", lambda *a: offsets.append(a[1]) or real(*a))
    assert load(path) == (0, 0, 3, 0)
    assert load(write({"app.log": entries(1, 2, 3, 4)})) == (1, 0, 3, 0)
    assert offsets == [len(entries(1, 2))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_log_read_at_any_moments_ends_as_one_read_at_the_end(collection, write, encoding):
    texts = [
        f"2024-03-05 10:00:{n:02} WARN 결제에 실패했습니다" + "\n  at pay" * n for n in range(4)
    ]
    content = "".join(f"{text}\n" for text in texts).replace("\n", "\r\n").encode(encoding)
    for end in [*sorted(random.Random(1).sample(range(len(content)), 25)), len(content)]:
        load_files(collection, write({"app.log": content[:end]}))
    assert [collection.get(f"app.log:{line}")["text"] for line in (1, 2, 4, 7)] == texts
    assert len(collection) == 4


@pytest.mark.parametrize("added", ["logs", "logs/app.log"])
@pytest.mark.parametrize("rotated", ["app.log.1", "app.log-20240305.gz", "app.2024-03-05.log"])
def test_rotation_loses_and_repeats_nothing(collection, write, load, tmp_path, added, rotated):
    write({"logs/app.log": entries(1, 2)})
    load(tmp_path / added)
    old = entries(1, 2, 3).encode()
    write({f"logs/{rotated}": gzip.compress(old) if rotated.endswith(".gz") else old})
    write({"logs/app.log": entries(4, 5, 6)})
    assert load(tmp_path / added) == (4, 0, 2, 0)
    assert load(tmp_path / added) == (0, 0, 6, 0)
    assert len(collection) == 6


def test_truncation_keeps_the_earlier_entries(collection, write, load):
    for content in (entries(1, 2), "", entries(3)):
        load(write({"app.log": content}))
    assert collection.get("app.log:1")["text"].endswith("event 1")
    assert collection.get("app.log~2:1")["text"].endswith("event 3")


def test_logs_that_start_alike_stay_apart(collection, write, load):
    load(write({"logs/a.log": entries(1)}))
    load(write({"logs/b.log": entries(1, 2), "logs/a.log": entries(1, 3)}))
    assert collection.get("logs/a.log:2")["text"].endswith("event 3")
    assert len(collection) == 4


def test_a_binary_log_and_an_ambiguous_date_are_reported(collection, write):
    folder = write({"logs/1.log": b"\x07\0\0\x01", "logs/a.log": "01/02/2024 10:00:00 up\n"})
    reasons = " ".join(map(str, load_files(collection, folder).problems))
    assert "1.log: it is a binary log" in reasons
    assert "a.log, line 1: a date such as" in reasons
    assert "timestamp" not in collection.get("logs/a.log:1")
