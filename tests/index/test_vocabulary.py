from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori.analysis import hangul
from dotori.analysis.strings import pack_strings, strings_at, unpack_strings
from dotori.index.vocabulary.automaton import within_edits
from dotori.index.vocabulary.words import initials_of

words = st.text("abcяㄱ𐐨", min_size=1, max_size=6)
syllables = st.text(
    st.characters(min_codepoint=ord("가"), max_codepoint=ord("힣")), min_size=1, max_size=4
)


@cache
def distance(a, b):
    if not a or not b:
        return len(a + b)
    ways = [distance(a[1:], b) + 1, distance(a, b[1:]) + 1, distance(a[1:], b[1:]) + (a[0] != b[0])]
    if len(a) > 1 and a[:2] == b[:2][::-1]:
        ways.append(distance(a[2:], b[2:]) + 1)
    return min(ways)


@given(st.sets(words, min_size=30, max_size=150), words, st.integers(0, 2))
def test_the_automaton_finds_what_a_scan_finds(known, typed, edits):
    strings = pack_strings(sorted(known))
    expected = [word for word in sorted(known) if distance(word, typed) <= edits]
    assert strings_at(strings, within_edits(strings, typed, edits)) == expected


@given(syllables)
def test_hangul_survives_being_spelled_out_and_typed(text):
    assert hangul.from_jamo(hangul.to_jamo(text)) == hangul.from_keys(hangul.to_keys(text)) == text
    initials = initials_of(pack_strings([hangul.to_jamo(text), "ㅋㅋ"]).text)
    assert unpack_strings(initials) == ["".join(hangul.to_jamo(s)[0] for s in text), "ㅋㅋ"]


@given(syllables)
def test_whatever_is_on_screen_while_typing_continues_to_the_word(text):
    keys = hangul.to_keys(text)
    for typed in range(1, len(keys) + 1):
        ways = hangul.continuations(hangul.from_keys(keys[:typed]))
        assert any(
            text.startswith(settled) and low <= text[len(settled) :][:1] <= high
            for settled, low, high in ways
        )


@pytest.mark.parametrize("batches", [1, 8])
def test_word_counts_survive_merges(collection, batches):
    texts = [f"Running runs {'김치찌개를' * (n % 2)}" for n in range(8)]
    for batch in range(batches):
        collection.add({"id": n, "text": texts[n]} for n in range(batch, 8, batches))
    vocabulary = collection._parts.text_index.snapshot().vocabulary
    sought = ["running", "runs", "run", "김치", "김치찌개", "김치찌개를"]
    assert vocabulary.counts(list(map(hangul.to_jamo, sought))) == [8, 8, 0, 4, 4, 4]
    assert vocabulary.near("runz", 1) == Counter(runs=8)
