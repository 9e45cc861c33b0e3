import pytest

from dotori.model.errors import UnreadableFile


@pytest.fixture
def column(read):
    """Read cells as one column, and give their values and the notes."""

    def run(cells, name="value", delimiter=",", **options):
        rows = "".join(f'x{delimiter}"{cell}"\n' for cell in cells)
        reading = read(f"other{delimiter}{name}\n{rows}", **options)
        return [record.get(name) for record in reading.records], reading.notes

    return run


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "-2", "", "4.0", "+5"], [1, -2, None, 4, 5]),
        (["12,900원", "₩1,000", "500 원", "\\3,000"], [12900, 1000, 500, 3000]),
        (["$1,299.00", "-$5.50", "($2)", "USD 3"], [1299, -5.5, -2, 3]),
        (["1.234,5 €", "1\u00a0234,5", "1,234"], [1234.5, 1234.5, 1.234]),
        (["1.5E+03", "1e-05", ".5", "１２"], [1500, 1e-05, 0.5, 12]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["TRUE", "false", "Yes", "no"], [True, False, True, False]),
    ],
)
def test_numbers_and_booleans_are_read_as_people_write_them(column, cells, values):
    found, _ = column(cells)
    assert (found, list(map(type, found))) == (values, list(map(type, values)))


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "007"],
        ["1", "2", "1E5"],
        ["8801234567890", "8801234567891"],
        ["1", "12345678901234567890"],
        ["+821012345678", "+821087654321"],
        ["71053", "22752", "21730", "85123A", "84406B"],
        ["1917", "Up", "Heat"],
        ["1.2.10", "1.3.11"],
        ["$5", "€5"],
        ["no", "NA", "KR"],
        ["1_000", "inf", "0x1F"],
    ],
)
def test_codes_and_words_stay_as_written(column, cells):
    assert column(cells)[0] == cells


@pytest.mark.parametrize("code", ["007", "1E5"])
def test_a_code_first_seen_at_row_50_000_makes_its_column_text(column, code):
    cells = [*map(str, range(50_000)), code]
    assert column(cells)[0] == cells


@pytest.mark.parametrize(
    "stray", ["2\x003", "-" + "9" * 25, "9" * 5_000], ids=["zero byte", "negative", "endless"]
)
def test_digits_that_are_no_number_stay_text_among_whole_numbers(column, stray):
    values, notes = column(["1", stray, "4"])
    assert values == [1, stray, 4]
    assert "stay text (1 in all)" in notes


def test_a_name_tells_long_quantities_from_barcodes(column):
    assert column(["1700000000000"], "created_at")[0] == [1_700_000_000_000]
    assert column(["8801234567890", "96385074", "96385075"], "바코드")[0][1] == "96385074"
    assert column(["1.10", "1.1"], "version")[0] == ["1.10", "1.1"]
    assert column(["1,200", "5"], "No. of pages")[0] == [1200, 5]


def test_a_stray_value_does_not_break_a_numeric_column(column):
    values, notes = column(["1", "가격문의", "3.5", "N/A", "#DIV/0!"])
    assert values == [1, "가격문의", 3.5, None, None]
    assert '"가격문의" (row 3), stay text (1 in all)' in notes
    assert '"N/A" (row 5) count as empty (2 in all)' in notes


def test_one_slip_does_not_turn_thousands_into_decimals(column):
    values, notes = column(["12,900"] * 20 + ["12,90"])
    assert values == [12900] * 20 + ["12,90"]
    assert "do not fit" in notes


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *(
            (spelling, "2024-01-31")
            for spelling in [
                "2024/1/31",
                "2024. 1. 31.",
                "2024년 1월 31일 (수)",
                "31.01.2024",
                "1/31/2024",
                "1/31/24",
                "31 Jan 2024",
                "31-Jan-24",
                "January 31st, 2024",
                "2024-01-31 00:00:00",
            ]
        ),
        ("2024-01-31 8:05", "2024-01-31T08:05:00"),
        ("2024. 1. 31. 오후 3:05:09", "2024-01-31T15:05:09"),
        ("1/31/2024 12:05 AM", "2024-01-31T00:05:00"),
        ("2024-01-31T08:05:00.250+0900", "2024-01-31T08:05:00.250000+09:00"),
        ("Wed, 31 Jan 2024 08:05:00 GMT", "2024-01-31T08:05:00Z"),
        ("2024-02-30", "2024-02-30"),
    ],
)
def test_dates_become_iso_8601(column, cell, value):
    assert column([cell])[0] == [value]


def test_one_clear_date_settles_the_order_for_the_file(read, column):
    assert column(["01/02/2024", "13/02/2024"])[0] == ["2024-02-01", "2024-02-13"]
    assert read("a,b\n01/02/2024,02/13/2024\n").records == [{"a": "2024-01-02", "b": "2024-02-13"}]


def test_an_ambiguous_date_needs_an_option(column):
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(UnreadableFile, match=r'row 3: "01/02/2024".*--date-order "dmy"'):
        column(cells)
    assert column(cells, date_order="mdy")[0] == ["2024-01-01", "2024-01-02"]
    assert column(cells, text_fields=["value"])[0] == cells


def test_an_ambiguous_number_between_semicolons_needs_an_option(read, column):
    with pytest.raises(UnreadableFile, match=r'"1\.234".*--decimal "," for 1234'):
        column(["1.234"], delimiter=";")
    assert column(["1.234"], delimiter=";", decimal=",")[0] == [1234]
    assert column(["12,900원"], delimiter=";")[0] == [12900]
    assert read("a;b\n1.234;2,5\n").records == [{"a": 1234, "b": 2.5}]


def test_guesses_are_mentioned(column):
    values, notes = column(["12,900"])
    assert values == [12900]
    assert "12,900 is read as 12900" in notes
    assert "decimal commas" in column(["1,2"])[1]
    assert "serial numbers" in column(["45306", "45263"], "등록일")[1]
    assert "serial numbers" in column(["45306", "45263"], "day")[1]


def test_prices_are_numbers_even_if_most_are_on_request(column):
    assert column(["1,200원", "문의", "문의"])[0] == [1200, "문의", "문의"]
