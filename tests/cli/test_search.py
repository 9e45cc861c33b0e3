import json

import pytest


@pytest.fixture(autouse=True)
def shop(collection):
    collection.add(
        [
            {"id": "a", "title": "가벼운 노트북", "brand": "Hana", "price": 990},
            {"id": "b", "title": "중고 노트북 <b>[red]\x1b[2J", "brand": "Duri", "price": 300},
            {"id": "c", "title": "책상", "brand": "Hana", "price": 120},
        ]
    )


def test_json_has_the_names_and_values_of_python(cli, collection):
    options = ["--filter", "price > 200", "--sort", "price:asc", "--facets", "brand,price"]
    done = cli("search", "collection", "노트북", *options, "--ranges", "price=500", "--json")
    reply = json.loads(done.stdout)
    results = collection.search("노트북", filter="price > 200", sort="price:asc")
    assert reply["hits"] == results.to_dict()["hits"]
    assert reply["facets"] == {"brand": {"Duri": 1, "Hana": 1}, "price": {"..500": 1, "500..": 1}}
    assert (done.returncode, reply["total"]) == (0, 2)


def test_hits_are_printed_as_text_that_a_terminal_will_not_obey(quick_cli):
    shown = quick_cli("search", "collection", "중고", "--facet", "brand", "--explain").stdout
    assert "1 result\n" in shown and "brand: Duri (1)" in shown and "idf" in shown
    assert "중고 노트북 <b>[red]" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("query", "total"), [([], 3), (["-중고 노트북"], 1), (["중고", "책상"], 2)]
)
def test_the_query_may_be_absent_start_with_a_minus_or_be_unquoted(quick_cli, query, total):
    assert json.loads(quick_cli("search", "collection", *query, "--json").stdout)["total"] == total


def test_a_field_that_no_document_has_gets_a_warning(quick_cli):
    done = quick_cli("search", "collection", "--filter", "prize < 500")
    assert done.returncode == 0 and 'Did you mean "price"' in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "노트북"], "not a collection"),
        (["collection", "--filter", "price <"], "position 8"),
        (["collection", "노트북", "--limt", "3"], "no option --limt"),
        (["collection", "--ranges", "price"], "ranges.price"),
    ],
)
def test_a_mistake_gets_a_message_and_exit_code_1(quick_cli, arguments, message):
    done = quick_cli("search", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_only_a_search_that_names_a_user_counts_in_analytics(quick_cli, collection):
    quick_cli("search", "collection", "책상")
    quick_cli("search", "collection", "노트북", "--user", "u1")
    assert [each.query for each in collection.analytics().top_queries] == ["노트북"]


def test_a_facet_can_be_cut_short(quick_cli):
    done = quick_cli("search", "collection", "--facets", "brand", "--facet-limit", 1, "--json")
    assert json.loads(done.stdout)["facets"] == {"brand": {"Hana": 2}}
