import unicodedata
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori.analysis import Kind, analyzer_for
from dotori.analysis.batch import BatchAnalyzer
from dotori.analysis.strings import unpack_strings

ANALYZER = analyzer_for("english", ())

SCRAPS = [
    *"aZ9 \n\t\0-_.,'’&+#()%=ßİıſé\u0301\u0338\u00ad\u200b\u200d\u00a0\u3000",
    *"Ａ１™½²㎏㈜ﬁㆍㄱㅏ🌱東京のカーไทя",
    *["C++", "F#", "'s", "1,000", "Running", "parseHTTP"],
    *["고양이", "에어팟", "를", "했다", "가", "\u1100"],
]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join))


def terms(text, kind=Kind.WORD, analyzer=ANALYZER):
    return [token.term for word in analyzer.words(text) for token in word.of_kind(kind)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Running DOGS", "run dog"),
        ("Crème brûlée", "creme brule"),
        ("Straße Łódź", "strass lodz"),
        ("ＵＳＢ３ ﬁle", "usb3 file"),
        ("the cat's bowl", "the cat bowl"),
        ("hy\u00adphen", "hyphen"),
        ("Walkman™II", "walkman ii"),
        ("C, C++ and F#", "c c++ and f#"),
        ("1,250.50 or 1,2", "1250.50 or 1 2"),
        ("5㎏", "5 kg"),
        ("ZX-81 os.path", "zx 81 os path"),
        ("학교에서 책을 읽었다", "학교 책 읽"),
        ("SSD를 샀다", "ssd 사"),
        ("국어ㆍ수학", "국어 수학"),
        ("에어팟을", "에어팟"),
        ("東京都", "東京 京都"),
        ("ㅋㅋ 🌱", "ㅋㅋ 🌱"),
        ("... !?", ""),
    ],
)
def test_text_gives_its_words(text, expected):
    assert terms(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("ZX-81", Kind.JOINED, "zx81"),
        ("02-123-4567", Kind.JOINED, "021234567"),
        ("3-4", Kind.JOINED, ""),
        ("readXMLFile", Kind.PIECE, "read xml file"),
        ("Notepad++", Kind.PIECE, "notepad"),
        ("도토리 숲", Kind.GRAM, "~도토 ~토리 ~숲"),
    ],
)
def test_codes_identifiers_and_hangul_have_further_tokens(text, kind, expected):
    assert terms(text, kind) == expected.split()


def test_decomposed_text_gives_the_terms_of_composed_text():
    text = "주간 회의록 café"
    assert terms(unicodedata.normalize("NFD", text)) == terms(text)


def test_user_words_stay_whole_or_split_where_they_say():
    analyzer = analyzer_for("english", ("도토리묵무침", "참 나무숲"))
    assert terms("도토리묵무침을 참나무숲에서", analyzer=analyzer) == [
        "도토리묵무침",
        "참",
        "나무숲",
    ]


def test_the_language_chooses_the_stemmer():
    assert terms("Katzen", analyzer=analyzer_for("german", ())) == ["katz"]
    assert terms("Cats", analyzer=analyzer_for("none", ())) == ["cats"]


def test_a_run_longer_than_any_word_loses_no_syllable():
    assert terms("사과나무" * 120).count("사과") == 120


@given(TEXTS)
def test_every_token_has_a_term_and_lies_within_its_word(text):
    position = 0
    for word in ANALYZER.words(text):
        assert word.position == position and word.tokens
        position += word.width
        for token in word.tokens:
            assert token.term and 0 <= token.position < word.width
            assert 0 <= token.start < token.end <= word.end - word.start <= len(text) - word.start


def check_batch(batch, texts):
    tokens = batch.analyze(texts)
    names = unpack_strings(batch.terms.strings())
    analysed = [ANALYZER.words(text) for text in texts]
    expected = [
        [(token.term, word.position + token.position) for word in words for token in word.tokens]
        for words in analysed
    ]
    found = zip([names[number] for number in tokens.terms], tokens.positions, strict=True)
    assert list(found) == [token for of_text in expected for token in of_text]
    assert tokens.counts.tolist() == list(map(len, expected))
    assert tokens.widths.tolist() == [sum(word.width for word in words) for words in analysed]
    assert tokens.lengths.tolist() == [len(terms(text)) for text in texts]


@given(st.lists(st.lists(TEXTS, max_size=4), max_size=2))
def test_batches_give_the_tokens_of_the_plain_analyser(batches):
    batch = BatchAnalyzer(ANALYZER)
    for texts in batches:
        check_batch(batch, texts)


def test_compiled_rules_give_ascii_the_tokens_and_real_words_of_the_plain_analyser():
    random = Random(0)
    scraps = [*"aesSBC0123-_.,'&+#(=", "++", "__", "'s", ",000", "ing", "XML", "Http", "12"]
    texts = ["".join(random.choices(scraps, k=random.randint(1, 9))) for _ in range(20_000)]
    batch = BatchAnalyzer(ANALYZER)
    check_batch(batch, texts)
    words, _, counts = batch.tally()
    tokens = (token for text in texts for word in ANALYZER.words(text) for token in word.tokens)
    real = Counter(t.spelling for t in tokens if t.kind is not Kind.JOINED and t.spelling.isalpha())
    assert +Counter(dict(zip(unpack_strings(words), counts, strict=True))) == real


def test_a_batch_keeps_its_chunks_while_its_table_grows():
    batch = BatchAnalyzer(ANALYZER)
    many = " ".join(f"({number}x)," for number in range(5_000))
    check_batch(batch, [many, "y" * 70_000, "", many])
    check_batch(batch, ["17x new"])


def test_a_dictionary_entry_that_ends_in_a_space_leaves_none_in_a_term():
    assert terms("신세계인터내셔날") == ["신", "세계", "인터", "내셔날"]
    check_batch(BatchAnalyzer(ANALYZER), ["신세계인터내셔날"])
