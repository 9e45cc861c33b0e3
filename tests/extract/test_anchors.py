from dotori.extract.anchors import MAX_TEXTS, anchor_texts


def test_agreement_counts_but_a_menu_on_every_page_does_not_drown_other_texts():
    links = [(f"page{number}", "home", "Home") for number in range(1000)]
    links += [("a", "home", " Acorn\n shop"), ("a", "home", "Acorn shop")]
    assert (
        anchor_texts(links) == anchor_texts(links[::-1]) == {"home": ["Home"] * 4 + ["Acorn shop"]}
    )


def test_self_links_and_texts_that_say_nothing_are_left_out():
    texts = ["", "[1]", "Next »", "click here", "더보기"]
    assert anchor_texts([("a", "a", "Me"), *(("a", "b", text) for text in texts)]) == {}


def test_the_list_is_bounded():
    found = anchor_texts(("a", "b", f"text {number} " * 50) for number in range(999))["b"]
    assert len(found) == MAX_TEXTS
    assert max(map(len, found)) <= 120
