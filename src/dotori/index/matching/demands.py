"""The conditions that the ranking kernel can check by itself, as it scores."""

from collections.abc import Collection, Sequence

from dotori.model.conditions import And, Condition, Or, Phrase, Terms, spelled_out


def demands_of(
    condition: Condition, clauses: Collection[Terms]
) -> tuple[list[bool], Phrase | None] | None:
    """If a condition asks only for some of the clauses and one phrase of them: which, and that."""
    required: set[Terms] = set()
    phrase = None
    for part in condition.parts if isinstance(condition, And) else (condition,):
        if isinstance(part, Terms):
            required.add(part)
        elif isinstance(part, Or) and (pooled := _clause_of(part.parts, clauses)):
            required.add(pooled)
        elif isinstance(part, Phrase) and phrase is None:
            required.update([terms for terms, _ in part.slots])
            phrase = part
        else:
            return None
    which = [terms in required for terms in clauses]
    return (which, phrase) if 0 < len(required) == sum(which) else None


def _clause_of(ways: Sequence[Condition], clauses: Collection[Terms]) -> Terms | None:
    """The clause that pools just these terms, as that of a word and its completions does."""
    terms = spelled_out(ways)
    pooling = (clause for clause in clauses if len(clause.terms) > 1)
    return next((clause for clause in pooling if spelled_out([clause]) == terms), None)
