from dotori.server.pages.layout import Facet, layout_of


def layout(collection, language="en", **scope):
    return layout_of(collection.view(**scope), collection.settings, language)


def fields(chosen):
    return [facet.field for facet in chosen.facets]


def catalogue():
    for n in range(300):
        yield {
            "id": n,
            "title": ["Pot", "Pan"][n % 2],
            "sold": n % 3 == 0,
            "tags": ["a", "b", "c"][: n % 4],
            "category": f"Aisle {n // 100}",
            "category_ko": f"{n // 100}번 통로",
            "Sale Price": n + 0.5,
            "weight": n * 1.7,
            "year": 2020 + n % 4,
            "sku": f"K{n}",
            "seller_id": n % 5,
            "planet": "Earth",
            "blurb": f"The same few words, over and over again, in version {n % 2}.",
            "createdAt": f"2025-01-0{n % 5 + 1}",
        }


def test_facets_are_the_fields_with_a_few_short_values(collection):
    collection.add(catalogue())
    assert fields(layout(collection)) == ["category", "Sale Price", "year", "tags", "sold"]
    assert fields(layout(collection, "ko"))[0] == "category_ko"


def test_prices_get_round_ranges_and_dates_a_sort(collection):
    collection.add(catalogue())
    chosen = layout(collection)
    assert chosen.facets[1] == Facet("Sale Price", [50, 100, 200, 300])
    assert dict(chosen.sorts) == {
        "cheapest": "Sale Price:asc",
        "dearest": "Sale Price:desc",
        "newest": "createdAt:desc",
    }


def test_a_scope_hides_fields_and_documents_from_the_layout(collection):
    collection.add(catalogue())
    collection.configure({"page": {"facets": ["year", "category", "Sale Price"]}})
    chosen = layout(collection, "ko", fields=["title", "category"])
    assert (fields(chosen), chosen.sorts, chosen.price_field) == (["category"], [], None)
    assert max(layout(collection, filter="year = 2020 AND id < 50").facets[2].edges) <= 50


def test_korean_column_names_are_understood(collection):
    collection.add(
        {"id": n, "분류": "가나"[n % 2], "판매가": 1000 * n, "평점": n % 5} for n in range(20)
    )
    chosen = layout(collection)
    assert fields(chosen) == ["분류", "판매가"]
    assert dict(chosen.sorts)["best_rated"] == "평점:desc"


def test_a_few_prices_on_request_do_not_hide_the_others(collection):
    collection.add({"id": n, "price": n or "ask us"} for n in range(30))
    assert layout(collection).price_field == "price"


def test_an_empty_collection_has_a_bare_layout(collection):
    chosen = layout(collection)
    assert (chosen.facets, chosen.sorts, chosen.has_pictures) == ([], [], False)
