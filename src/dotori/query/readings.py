"""What a document must hold to match one analysed word, or one phrase."""

from collections.abc import Sequence

from dotori.analysis import Kind, Token, Word
from dotori.model.conditions import Condition, Phrase, Terms, all_of, any_of


def word_condition(word: Word, field: str | None) -> Condition:
    """All of its parts; or its joined form; or all of its bigrams in a row."""
    if len(word.tokens) == 1:
        return Terms((word.tokens[0].term,), field)
    parts = word.of_kind(Kind.WORD)
    ways = [all_of(Terms((part.term,), field) for part in parts)] if parts else []
    ways += [Terms((joined.term,), field) for joined in word.of_kind(Kind.JOINED)]
    if grams := word.of_kind(Kind.GRAM):
        # Without those of its particle, 에어팟을 also finds 에어팟프로.
        end = max((part.end for part in parts), default=0)
        grams = [gram for gram in grams if gram.end <= end] or grams
        ways.append(_in_a_row([(gram, gram.position) for gram in grams], field))
    return any_of(ways)


def syllable_condition(word: Word, syllables: int) -> Condition:
    """So many of a Hangul word's first syllables, in a row."""
    grams = word.of_kind(Kind.GRAM)[: max(syllables - 1, 1)]
    return _in_a_row([(gram, gram.position) for gram in grams], None)


def reading_condition(words: Sequence[Word], field: str | None) -> Condition:
    """For words that stand in for others. Several of them count only as a phrase."""
    return phrase_condition(words, field) if words[1:] else word_condition(words[0], field)


def terms_of(words: Sequence[Word]) -> list[str]:
    """Equal for two texts that differ only in spacing, inflection or particles."""
    return [part.term for word in words for part in word.of_kind(Kind.WORD) or word.tokens]


def sole_term(words: Sequence[Word]) -> str | None:
    """The one stem or morpheme of some words, if that is all they have."""
    parts = [part for word in words for part in word.of_kind(Kind.WORD)]
    return parts[0].term if len(parts) == len(words) == 1 else None


def phrase_condition(words: Sequence[Word], field: str | None) -> Condition:
    """Its words in a row. Korean matches by syllables, or by morphemes if spaced otherwise."""
    return any_of(
        _in_a_row(
            [(token, word.position + token.position) for word in words for token in spell(word)],
            field,
        )
        for spell in (_by_syllables, _by_morphemes)
    )


def _by_syllables(word: Word) -> list[Token]:
    return word.of_kind(Kind.GRAM) or word.of_kind(Kind.WORD)


def _by_morphemes(word: Word) -> list[Token]:
    """Only where they spell the whole word. Otherwise a phrase would lose some of its letters."""
    parts = word.of_kind(Kind.WORD)
    return parts if "".join(part.spelling for part in parts) == word.text else _by_syllables(word)


def _in_a_row(placed: Sequence[tuple[Token, int]], field: str | None) -> Condition:
    first = placed[0][1]
    slots = tuple((Terms((token.term,), field), position - first) for token, position in placed)
    return Phrase(slots) if len(slots) > 1 else slots[0][0]
