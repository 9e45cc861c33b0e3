"""A chunk's terms as plain lists. Indexing needs no offsets, and makes no object for a token."""

import re
from collections.abc import Iterable

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.hangul import is_hangul
from dotori.analysis.korean import grams_of
from dotori.analysis.normal import normalize
from dotori.analysis.plain import plain_spellings
from dotori.analysis.words import Kind, Word

_SYLLABLES = re.compile("[가-힣]+")


class Skimmer:
    """Collects the tokens and the real words of chunk after chunk."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.terms: list[str] = []
        self.positions: list[int] = []
        self.words: list[str] = []
        self.word_terms: list[str] = []
        """For each word, a term that is there whenever the word is."""
        self._analyzer = analyzer
        self._width = self._length = 0

    def skim(self, chunk: str) -> tuple[int, int, int, int]:
        """Returns the tokens so far, the chunk's width and length, and the words so far."""
        self._width = self._length = 0
        if _SYLLABLES.fullmatch(chunk):
            self._add_hangul(chunk, "")
        elif not self._add_plain(chunk):
            for run, after in self._analyzer.runs(normalize(chunk).text):
                if run.lastgroup == "hangul":
                    self._add_hangul(run[0], after)
                elif not self._add_plain(run[0]):
                    self._add_words(self._analyzer.run_words(run, after))
        return len(self.terms), self._width, self._length, len(self.words)

    def _add_plain(self, text: str) -> bool:
        if not (plain := plain_spellings(text)):
            return False
        (parts, joined), stem = plain, self._analyzer.stem
        for part in parts:
            self.terms.append(term := stem(part))
            if part.isalpha():
                self.words.append(part)
                self.word_terms.append(term)
        self.positions += range(self._width, self._width + len(parts))
        if joined:
            self.terms.append(stem(joined))
            self.positions.append(self._width)
        self._width += len(parts)
        self._length += len(parts)
        return True

    def _add_hangul(self, run: str, after: str) -> None:
        """The real words of 김치찌개를 are itself, 김치찌개, 김치 and 찌개."""
        content, grams = self._analyzer.korean.content(run, after), grams_of(run)
        words = {run: grams[-1]}
        for lemma, start, _ in content:
            self.terms.append(lemma)
            self.positions.append(self._width + start)
            if lemma in run:
                words[lemma] = lemma
        if len(content) > 1:
            end = content[-1][2]
            words[run[:end]] = grams[max(end - 2, 0)]
        self.terms += grams
        self.positions += range(self._width, self._width + len(grams))
        self.words += words
        self.word_terms += words.values()
        self._width += len(run)
        self._length += len(content)

    def _add_words(self, words: Iterable[Word]) -> None:
        for word in words:
            real = {}
            for term, kind, position, _, _, spelling in word.tokens:
                self.terms.append(term)
                self.positions.append(self._width + position)
                self._length += kind is Kind.WORD
                if kind is not Kind.JOINED and spelling.isalpha() and not is_hangul(word.text):
                    real[spelling] = term
            self.words += real
            self.word_terms += real.values()
            self._width += word.width
