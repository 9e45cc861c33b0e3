import json

import pytest

import dotori

ORDERS = """\
InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country
100,0042,MUG,6,2010-12-01 08:26:00,2.5,17850.0,France
100,0042,MUG,6,2010-12-01 08:26:00,2.5,17850.0,France
101,7A,LAMP,1,2010-12-01 09:00:00,10,,Korea
C102,0042,MUG,-1,2010-12-02 10:00:00,2.5,17850.0,France
103,,GIFT,1,2010-12-02 11:00:00,1,12000.0,France
104,7A,LAMP,0,2010-12-02 11:00:00,10,NULL,France
105,7A,LAMP,1,2010-12-02 11:00:00,10,12000.0,France,extra
"""


@pytest.fixture
def track(collection, tmp_path):
    def run(text, name="events.csv", encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding)
        return collection.track(tmp_path / name, **options)

    return run


def test_ratings_load_under_their_usual_headers(track, collection):
    track("userId,movieId,rating,timestamp\n1,0104257,4.5,964982703\n")
    assert list(collection.events()) == [
        {"item": "0104257", "user": "1", "type": "rate", "timestamp": 964982703, "rating": 4.5}
    ]


def test_an_order_log_loads_as_the_shop_exported_it(track, collection):
    collection.add([{"id": "0042"}])
    report = track(ORDERS)
    assert (report.tracked, report.guests, report.returns, report.outside_catalogue) == (4, 1, 1, 1)
    assert report.skipped == {
        "the item is missing": 1,
        "the quantity is 0": 1,
        "the row cannot be read": 1,
    }
    assert report.problems[0].place.endswith("events.csv, row 6")
    first, second, guest, returned = collection.events()
    assert first == second
    assert first == {
        "item": "0042",
        "user": "17850",
        "type": "purchase",
        "timestamp": 1291191960,
        "quantity": 6,
        "value": 15,
        "basket": "100",
        "context": {"country": "France"},
    }
    assert "user" not in guest
    assert (returned["type"], returned["quantity"]) == ("return", 1)


@pytest.mark.parametrize("text", [ORDERS, "user,item\nu,a\nu,a\n,b\n"])
def test_a_file_loaded_twice_counts_once(track, text):
    first, second = track(text), track(text, "copy.csv")
    assert (second.tracked, second.duplicates) == (0, first.tracked)
    assert first.duplicates == 0


def test_a_log_that_has_grown_adds_its_new_lines(track):
    track("user,item\nu,a\n")
    assert track("user,item\nu,a\nu,b\nu,a\n").tracked == 2


def test_korean_headers_and_types_need_no_options(track, collection):
    track(
        "회원번호,상품코드,행동,일시\n7,A-1,장바구니,2024년 1월 31일 오후 3:00\n", encoding="cp949"
    )
    assert list(collection.events()) == [
        {"item": "A-1", "user": "7", "type": "cart", "timestamp": 1706713200}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "item,date,time\na,2024-01-31,9:00\n",
        "item,date,time\na,20240131,09:00:00\n",
        "item,timestamp\na,20240131090000\n",
        "item,timestamp\na,1706691600000\n",
        "item,OrderDate\na,45322.375\n",
    ],
)
def test_times_are_read_as_logs_write_them(track, collection, text):
    track(text)
    assert [event["timestamp"] for event in collection.events()] == [1706691600]


def test_other_columns_and_types_are_named_by_option(track, collection):
    text = "who,what,did,Shop,score\nu,a,fav,x,3\nu,b,,y,4\n"
    with pytest.raises(dotori.DotoriError, match=r"--item-field\. It has: who, what"):
        track(text)
    track(
        text,
        user_field="who",
        item_field="what",
        type_field="did",
        rating_field="",
        context_fields=["shop"],
        types={"fav": "cart"},
        type="view",
    )
    assert list(collection.events()) == [
        {"item": "a", "user": "u", "type": "cart", "context": {"shop": "x"}},
        {"item": "b", "user": "u", "type": "view", "context": {"shop": "y"}},
    ]


def test_exported_events_load_back_though_a_field_comes_late(track, collection):
    events = [{"item": str(n), "type": "view"} for n in range(1_500)]
    events.append(
        {"item": "1.0", "user": "NA", "type": "rate", "rating": 4, "context": {"Os": "x"}}
    )
    track("\n".join(map(json.dumps, events)), "events.jsonl")
    assert list(collection.events()) == events
