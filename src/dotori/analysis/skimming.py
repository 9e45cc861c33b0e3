"""A chunk's terms as plain lists. Indexing needs no offsets, and makes no object for a token."""

import re
from collections.abc import Iterable
from operator import add

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.hangul import is_hangul
from dotori.analysis.korean import grams_of
from dotori.analysis.normal import normal_text
from dotori.analysis.words import Kind, Word

_SYLLABLES = re.compile("[가-힣]+")


class Skimmer:
    """Collects the tokens and the real words of chunk after chunk."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.terms: list[str] = []
        self.positions: list[int] = []
        self.words: list[str] = []
        self.word_tokens: list[int] = []
        """For each word, the place in `terms` of one that is there whenever the word is."""
        self._analyzer = analyzer
        self._width = self._length = 0

    def skim(self, chunk: str) -> tuple[int, int, int, int]:
        """Returns the tokens so far, the chunk's width and length, and the words so far."""
        self._width = self._length = 0
        if _SYLLABLES.fullmatch(chunk):
            self._add_hangul(chunk, "")
        else:
            for run, after in self._analyzer.runs(normal_text(chunk)):
                if run.lastgroup == "hangul":
                    self._add_hangul(run[0], after)
                elif run.lastgroup == "unspaced" and run[0].isalpha() and len(run[0]) > 1:
                    self._add_unspaced(run[0])
                elif term := self._analyzer.plain_term(run[0]):
                    self._add_plain(run[0].lower(), term)
                else:
                    self._add_words(self._analyzer.run_words(run, after))
        return len(self.terms), self._width, self._length, len(self.words)

    def _add_plain(self, spelling: str, term: str) -> None:
        if spelling.isalpha():
            self.words.append(spelling)
            self.word_tokens.append(len(self.terms))
        self.terms.append(term)
        self.positions.append(self._width)
        self._width += 1
        self._length += 1

    def _add_unspaced(self, run: str) -> None:
        """Each pair of characters and each character is both a term and a real word."""
        terms, positions = [*run, *run[1:]], [0] * (2 * len(run) - 1)
        terms[:-1:2], terms[1::2], terms[-1] = map(add, run, run[1:]), run[:-1], run[-1]
        places = range(self._width, self._width + len(run))
        positions[::2], positions[1::2] = places, places[:-1]
        self.words += terms
        self.word_tokens += range(len(self.terms), len(self.terms) + len(terms))
        self.terms += terms
        self.positions += positions
        self._width += len(run)
        self._length += len(run) - 1

    def _add_hangul(self, run: str, after: str) -> None:
        """The real words of 김치찌개를 are itself, 김치찌개, 김치 and 찌개."""
        content, grams = self._analyzer.korean.content(run, after), grams_of(run)
        terms, width = self.terms, self._width
        first_gram = len(terms) + len(content)
        words = {run: first_gram + len(grams) - 1}
        for lemma, start, _ in content:
            if lemma in run:
                words[lemma] = len(terms)
            terms.append(lemma)
            self.positions.append(width + start)
        if len(content) > 1:
            end = content[-1][2]
            words[run[:end]] = first_gram + max(end - 2, 0)
        terms += grams
        self.positions += range(width, width + len(grams))
        self.words += words
        self.word_tokens += words.values()
        self._width += len(run)
        self._length += len(content)

    def _add_words(self, words: Iterable[Word]) -> None:
        for word in words:
            for term, kind, position, _, _, spelling in word.tokens:
                if kind is not Kind.JOINED and spelling.isalpha() and not is_hangul(word.text):
                    self.words.append(spelling)
                    self.word_tokens.append(len(self.terms))
                self.terms.append(term)
                self.positions.append(self._width + position)
                self._length += kind is Kind.WORD
            self._width += word.width
