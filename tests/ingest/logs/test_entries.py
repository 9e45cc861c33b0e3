import io
from datetime import datetime

import pytest

from dotori.ingest.logs import read_entries
from dotori.ingest.logs.lines import MAX_LINE_LENGTH

TEN = "2024-03-05T10:00:00"


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return list(read_entries(io.BytesIO(content), 0, 1, datetime(2024, 6, 1)))


@pytest.mark.parametrize(
    ("line", "timestamp", "level"),
    [
        ("2024-03-05 10:00:00,123 - app - WARNING - slow", f"{TEN}.123", "WARN"),
        ("2024-03-05T10:00:00.123456789Z\tinfo: up", f"{TEN}.123+00:00", "INFO"),
        ("[ERROR] [2024-03-05 10:00:00 +0900] down", f"{TEN}+09:00", "ERROR"),
        ("2024/03/05 10:00:00 [error] 7#7: no file", TEN, "ERROR"),
        ("2024-03-05 10:00:00.5 KST [7] FATAL:  no role", f"{TEN}.500+09:00", "FATAL"),
        ("2024. 3. 5. 오후 10:00:00 시작", "2024-03-05T22:00:00", None),
        ('::1 - al [05/Mar/2024:10:00:00 -0700] "GET /ERROR" 200', f"{TEN}-07:00", None),
        ("[Tue Mar 05 10:00:00.250 2024] [core:notice] up", f"{TEN}.250", "INFO"),
        ("Mar  5 10:00:00 host sshd[1]: no error in 2020-01-01 00:00:00", TEN, None),
        ("Dec 31 23:59:59 host cron: run", "2023-12-31T23:59:59", None),
        ("05-Mar-2024 10:00:00.000 SEVERE [main] down", TEN, "ERROR"),
        ("Mar 05, 2024 12:30:00 AM app run", "2024-03-05T00:30:00", None),
        ("E0305 10:00:00.000000 7 main.go:1] down", TEN, "ERROR"),
        ("03/25/2024 10:00:00 up", "2024-03-25T10:00:00", None),
        ("05.03.2024 10:00:00 up", TEN, None),
        ('level=debug time="2024-03-05T10:00:00Z" msg=x', f"{TEN}+00:00", "DEBUG"),
        ("1709632800.000 TCP_MISS/200", f"{TEN}+00:00", None),
        ('{"msg": "ERROR?", "level": 30, "time": 1709632800000}', f"{TEN}+00:00", "INFO"),
        ("\x1b[31m2024-03-05 10:00:00 \x1b[1mERROR\x1b[0m red", TEN, "ERROR"),
        ("2024-03-05\xa010:00:00 INFO one\0 zero", TEN, "INFO"),
        ("2024-13-45 10:00:00 nonsense", None, None),
    ],
)
def test_common_formats_give_their_time_and_level(line, timestamp, level):
    (entry,) = read(line)
    assert (entry.timestamp, entry.level) == (timestamp, level)


def test_a_stack_trace_stays_with_its_entry_even_if_it_mentions_a_time():
    trace = f"{TEN} ERROR no\n\tat pay\n\nCaused by: token expired at {TEN}"
    found = read(f"\n{trace}\n\n{TEN} INFO yes\n")
    assert [(entry.line, entry.text) for entry in found] == [(2, trace), (7, f"{TEN} INFO yes")]


def test_without_times_each_unindented_line_is_an_entry():
    assert [entry.text for entry in read("a\rb\r  c\r")] == ["a", "b\n  c"]


def test_a_stray_byte_spoils_no_other_line():
    assert read(b"bad \x81\xff\n" + "한글".encode())[1].text == "한글"


def test_an_overlong_line_is_cut_and_says_so():
    long, short = read("x" * (MAX_LINE_LENGTH + 5) + "\nnext")
    assert (len(long.text), short.text, short.line) == (MAX_LINE_LENGTH, "next", 2)
    assert "cut" in long.warning
