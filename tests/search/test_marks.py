"""The compiled highlighter against an obvious one, which analyses every text in full."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from html import escape, unescape

import pytest

from dotori.analysis import analyzer_for, locator
from dotori.model.conditions import Phrase, Terms
from dotori.results.marks import Marker
from dotori.results.snippets import RUN_LENGTH

ANALYZER = analyzer_for("english", ())
SCRAPS = [
    *"aZ9\n\t\0-_.,'’&+#()<\"%=/ßİé\u00ad\u00a0\u3000Ａ™½㎏ﬁㄱ🌱東京のไ",
    *["C++", "F#", "'s", "1,000", "Running", "runs", "parseHTTP", "http", "oak", "os.path"],
    *[
        "고양이",
        "에어팟",
        "를",
        "했다",
        "가",
        "\u1100",
        "e\u0301",
        "=\u0338",
        "a\u200db",
        "(GDP)은",
        ". ",
        *" " * 25,
    ],
]


def tokens_of(text):
    return [
        (
            token.term,
            word.position + token.position,
            word.start + token.start,
            word.start + token.end,
        )
        for word in ANALYZER.words(text)
        for token in word.tokens
    ]


def obvious_marks(text, phrases):
    tokens, marks = tokens_of(text), []
    for number, phrase in enumerate(phrases):
        slots = [
            {at - offset: span for term, at, *span in tokens if term in terms.terms}
            for terms, offset in phrase.slots
        ]
        for start in set(slots[0]).intersection(*slots):
            marks += [(*slot[start], number) for slot in slots]
    return sorted(marks)


def obvious_best(marks, weights):
    """The weights are such that no two sums differ only by rounding."""
    runs, end = [], 0
    for first, (start, _, _) in enumerate(marks):
        end = max(end, first + 1)
        while end < len(marks) and marks[end][1] <= start + RUN_LENGTH:
            end += 1
        counts = Counter(sought for *_, sought in marks[first:end])
        score = sum(weights[sought] * (1.25 - 0.25 / counts[sought]) for sought in sorted(counts))
        runs.append((round(score, 9), marks[first:end]))
    return max(runs, key=lambda run: run[0])


def case(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices(SCRAPS, k=chance.choice([0, 3, 30, 400]))) for _ in range(4)]
    tokens = [token for text in texts for token in tokens_of(text)] or [("oak", 0)]
    phrases = []
    for _ in range(chance.randint(1, 5)):
        row = tokens[(first := chance.randrange(len(tokens))) : first + chance.choice([1, 1, 2, 4])]
        slots = [
            (
                Terms(
                    (term, *(other[0] for other in chance.choices(tokens, k=chance.randrange(3))))
                ),
                at - row[0][1],
            )
            for term, at, *_ in row
        ]
        phrases.append(Phrase(tuple(slots)))
    return texts, phrases, [chance.uniform(0.5, 9) for _ in phrases]


def check(seed):
    texts, phrases, weights = case(seed)
    matches = Marker(ANALYZER, list(enumerate(phrases)), weights).matches(texts)
    for text, match in zip(texts, matches, strict=True):
        marks = obvious_marks(text, phrases)
        assert (match.marks if match else []) == marks, (seed, text)
        if match:
            assert (round(match.score, 9), match.best) == obvious_best(marks, weights), seed
            bare = match.html.replace("<mark>", "").replace("</mark>", "")
            assert bare == escape(unescape(bare))
            assert unescape(bare).removeprefix("… ").removesuffix(" …") in text
    return sum(map(bool, matches))


def test_marks_and_best_runs_equal_the_obvious_ones():
    assert sum(map(check, range(200))) > 200


@pytest.mark.parametrize("constant", ["MAX_REMEMBERED", "_PATIENCE_SECONDS"])
def test_marks_stay_right_when_threads_forget_or_do_not_wait(monkeypatch, constant):
    monkeypatch.setattr(locator, constant, 0)
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(check, range(200, 230))) > 30


def test_an_interrupted_analysis_leaves_nothing_half_learned(monkeypatch):
    marker = Marker(ANALYZER, [(0, Phrase(((Terms(("oak",)), 0),)))], [1.0])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ANALYZER, "chunk_words", lambda chunk: 1 / 0)
        marker.matches(["never-seen-before oaks"])
    assert marker.matches(["never-seen-before oaks"])[0].marks == [(18, 22, 0)]
