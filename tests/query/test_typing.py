import pytest


def stock(collection, *titles):
    collection.add({"id": title, "title": title} for title in titles)
    return collection


def found(reader, query, **options):
    return [hit.id for hit in reader.search(query, **options).hits]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("keybaord", "keyboard"),
        ("keyboad", "keyboard"),
        ("kyebaord", "keyboard"),
        ("Runing shoes", "running shoes"),
        ("wirelesskeyboard", "wireless keyboard"),
        ("title:keybord -shoes", "title:keyboard -shoes"),
        ("(keybord OR shose) AND wireless", "(keyboard OR shoes) AND wireless"),
        ("ноутбк", "ноутбук"),
        ("된장찌게", "된장찌개"),
        ("마우수", "마우스"),
        ("냉장거를", "냉장고를"),
        ("무선마우수", "무선마우스"),
        ("sodwkdrh", "냉장고"),
        ("SODWKDRH", "냉장고"),
        ("ehlswkdWlro", "된장찌개"),
        ("antjsakdntm", "무선마우스"),
        ("ㅏ됴ㅠㅐㅁㄱㅇ", "keyboard"),
        ("ㄴㅈㄱ", "냉장고"),
        ("냉ㅈㄱ", "냉장고"),
        ("ㅄ", "버섯"),
        ("ㅁㅅㅁㅇㅅ", "무선 마우스"),
        ("냉장ㄱ", "냉장고"),
        ("버서", "버섯"),
        ("마웃", "마우스"),
    ],
)
def test_a_mistyped_query_is_respelled_in_real_words(collection, typed, meant):
    stock(collection, "wireless keyboard", "running shoes", "ноутбук", "된장찌개 재료", "버섯")
    stock(collection, "무선 마우스", "냉장고 정리", "된장 한 수")
    results = collection.search(typed)
    assert results.corrected == meant
    assert results.hits[0].id == found(collection, meant)[0]
    assert "<mark>" in results.hits[0].highlights["title"]


@pytest.mark.parametrize(
    "query", ["ax", "2002", "AB-1235", "x101", '"keybord"', "cxrx", "밤", "the", "keybord*"]
)
def test_short_words_numbers_codes_and_phrases_stay_exact(collection, query):
    stock(collection, "ox", "2001", "CD-1234", "x100", "keyboard", "cart", "밥", "tie")
    results = collection.search(query)
    assert (results.corrected, results.total) == (None, 0)


def test_a_known_word_is_not_respelled_even_where_a_filter_hides_it(collection):
    collection.add([{"id": 1, "title": "carp", "n": 1}, {"id": 2, "title": "cart", "n": 2}])
    assert found(collection, "carp") == ["1"]
    assert found(collection, "carp", filter="n = 2") == []
    assert collection.search("carx", filter="n = 2").corrected == "cart"


def test_an_unseen_particle_is_no_typo(collection):
    stock(collection, "보험업권의 현황", "점은 작다")
    assert collection.search("보험업권이 점을").corrected is None


def test_an_excluded_word_is_not_respelled(collection):
    stock(collection, "red cart", "red hat")
    assert len(found(collection, "red -carx")) == 2


def test_an_exact_word_outranks_a_respelled_one(collection):
    stock(collection, "lamp shade", "desk chair")
    assert found(collection, "lamq desk") == ["desk chair", "lamp shade"]


def test_variants_do_not_add_up(collection):
    stock(collection, "cart card care", "cart bolt nail")
    first, second = collection.search("carz", explain=True).hits
    assert first.score <= second.score * 1.000001
    assert first.explanation.value == pytest.approx(first.score)


def test_frequency_likely_slips_and_other_words_choose_the_spelling(collection):
    stock(collection, "bell tower", "belt one", "belt two", "belt three", "latter", "later on")
    assert collection.search("belx").corrected == "belt"
    assert collection.search("belx tower").corrected == "bell tower"
    assert collection.search("lattter").corrected == "latter"


def test_a_sentence_keeps_a_short_word_that_only_lies_near_another(collection):
    stock(collection, "how rivers carve deep valleys", "a form to fill in")
    assert collection.search("forum on how rivers carve valleys").corrected is None
    assert collection.search("how rivres carve deep valleys").corrected.startswith("how rivers")


def test_typos_can_be_turned_off_and_their_lengths_set(collection):
    stock(collection, "fox")
    assert found(collection, "fax", typos=False) == found(collection, "fax", strategy="bm25") == []
    collection.configure({"typos": {"one": 4}})
    assert found(collection, "fax") == []
    collection.configure({"typos": {"one": 2, "two": 3}})
    assert found(collection, "fab") == ["fox"]
    collection.configure({"typos": {"enabled": False}})
    assert found(collection, "fax") == []


def test_deleted_and_hidden_words_are_never_offered(collection):
    collection.add(
        [
            {"id": 1, "title": "merger", "open": False},
            {"id": 2, "title": "merges", "note": "layoffs", "open": True},
            {"id": 3, "title": "zeppelin", "open": True},
            *({"id": n, "title": "filler", "open": True} for n in range(4, 20)),
        ]
    )
    collection.delete([3])
    public = collection.view(filter="open = true", fields=["title"])
    assert collection.search("zepelin").corrected is None
    assert public.search("layofs").corrected is None
    # To leave it alone would show that a hidden document holds it.
    assert public.search("merger").corrected == "merges"


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("에어팟 케이스", "에어 팟"),
        ("에어팟 케이스", "에어팟케이스"),
        ("notebook stand", "note book"),
        ("iPhone 15", "iphone15"),
        ("16GB memory", "16 gb"),
    ],
)
def test_spacing_does_not_matter(collection, written, typed):
    stock(collection, written, "other things")
    assert found(collection, typed, match="all") == [written]


def test_each_keystroke_finds_the_word_being_typed(collection):
    stock(collection, "무선 노트북", "무선 전화", "running shoes")
    for typed in ["ㄴ", "노", "놑", "노트", "노틉", "노트ㅂ", "노트부", "노트북", "shxmq"]:
        assert found(collection, f"무선 {typed}", prefix=True, match="all") == ["무선 노트북"], (
            typed
        )
    for end in range(1, 8):
        assert found(collection, "running"[:end], prefix=True) == ["running shoes"]
    assert found(collection, "sho ", prefix=True, typos=False) == []


def test_a_whole_word_outranks_its_completions(collection):
    stock(collection, "carpet", "car", "carpet two")
    assert found(collection, "car", prefix=True)[0] == "car"


def test_relaxing_drops_the_fewest_words_and_names_them(collection):
    stock(collection, "leather sofa", "crimson", "leather bag", "sofa bed")
    results = collection.search("Crimson leather sofa", match="all", relax=True)
    assert ([hit.id for hit in results], results.dropped) == (["leather sofa"], ["Crimson"])
    assert collection.search("leather sofa", match="all", relax=True).dropped == []
    assert collection.search("qqqq zzzz", match="all", relax=True).dropped == []


def test_relaxing_keeps_signs_and_filters(collection):
    stock(collection, "leather sofa", "crimson", "leather bag")
    options = {"match": "all", "relax": True}
    assert found(collection, "+crimson leather sofa", **options) == ["crimson"]
    assert found(collection, "qqqq leather -sofa", **options) == ["leather bag"]
    assert found(collection, "leather sofa", filter="id = 'leather bag'", **options) == [
        "leather bag"
    ]


@pytest.mark.parametrize(
    ("written", "typed", "meant"),
    [
        ("noise-cancelling", "noise-cancleling", "noise-cancelling"),
        ("a chef's knife", "chfe's", "chef's"),
        ("아이폰 15", "dkdlvhs15", "아이폰15"),
        ("빽 투 더 퓨쳐", "빽투더퓨쳐", "빽 투 더 퓨쳐"),
        ("cup of tea", "cupoftea", "cup of tea"),
        ("고양이 사료", "고앙이를", "고양이를"),
        ("커피 원두", "컾", "커피"),
        ("party bunting", "buntting", "bunting"),
    ],
)
def test_a_slip_is_found_in_any_part_of_a_word(collection, written, typed, meant):
    stock(collection, written, "other things")
    results = collection.search(typed)
    assert (results.corrected, results.hits[0].id) == (meant, written)


def test_short_words_are_parted_only_where_a_document_has_them_in_a_row(collection):
    stock(collection, "tea cup", "out of stock")
    assert collection.search("cupoftea").corrected is None


def test_a_stray_word_with_the_same_stem_does_not_excuse_a_misspelling(collection):
    stock(collection, "accesed once", *(f"accessing file {n}" for n in range(30)))
    assert collection.search("accesing").corrected == "accessing"
    assert "accesed once" in found(collection, "accesing", limit=40)
    assert collection.search("accesed").corrected is None


@pytest.mark.parametrize(
    ("typed", "written", "near"),
    [
        ("running", "run", "ruining"),
        ("shipping", "ship", "shopping"),
        ("cats", "cat", "coats"),
        ("laptop", "laptops", "laptops"),
        ("lovely", "love", "lively"),
        ("wifi", "Wi-Fi", "wife"),
        ("남자바지", "남자 여름 바지", "남자반지"),
    ],
)
def test_a_form_that_no_document_uses_is_no_typo(collection, typed, written, near):
    stock(collection, written, *(f"{near} {n}" for n in range(10)))
    results = collection.search(typed, limit=20)
    assert results.corrected is None
    assert written in [hit.id for hit in results]


def test_two_words_find_the_one_that_they_make_before_either_alone(collection):
    stock(collection, "red doormat", "blue doormat", "yoga mat", "door bell")
    stock(collection, *(f"hat {n}" for n in range(20)))
    assert {id.split()[1] for id in found(collection, "door mat")[:2]} == {"doormat"}


@pytest.mark.parametrize("typed", ["hedph", "haedph", "ehadp", "heasph", "스타 워"])
def test_an_unfinished_word_may_have_a_slip_or_a_space(collection, typed):
    stock(collection, "headphones", "스타워즈", "스타 탄생")
    meant = "headphones" if typed.isascii() else "스타워즈"
    assert found(collection, typed, prefix=True, match="all") == [meant]


def test_an_unfinished_word_ranks_as_the_whole_word_does(collection):
    collection.add(
        [
            {"id": "bag", "title": "laptop bag", "category": "bags"},
            {"id": "laptop", "title": "air light laptop", "category": "laptops"},
        ]
    )
    assert found(collection, "lapt", prefix=True) == found(collection, "laptop")
    assert found(collection, "lapt", prefix=True)[0] == "laptop"


@pytest.mark.parametrize(("unit", "times"), [("가나다라마바사", 300), ("가ㄱ", 300), ("😀", 300)])
def test_a_long_run_of_characters_is_answered(collection, unit, times):
    stock(collection, "노트북")
    collection.configure({"synonyms": [["노트북", "랩톱"]]})
    assert found(collection, unit * times, prefix=True, match="all") == []
