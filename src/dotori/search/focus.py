"""Turn a model's attention to the part of a short query that keywords could not find.

Among laptop manuals, "laptop screen blinks" is close to every one for the sake of "laptop", and
the one about a flickering display loses. Keywords discount such a word by its idf; a model cannot.
"""

from dotori.model.retrieval import Candidates, Retrieval
from dotori.query.syntax import Text
from dotori.search.state import Search

MOST_WORDS = 6
COMMON_SHARE = 0.25
POOR_SHARE = 0.5
"""Of the ideal keyword score. Above it, keywords have understood the query well enough."""


def focused(text: str, search: Search, leaders: Candidates, documents: int) -> str:
    """The text without the words that many of the documents hold."""
    words = text.split()
    if not (1 < len(words) <= MOST_WORDS and len(leaders.keys)):
        return text
    if leaders.scores[0] >= POOR_SHARE * search.ideal_score():
        return text
    telling = [word for word in words if not all(w.stop for w in search.analyzer.words(word))]
    common = {w for w in telling if _holders(w, search) > max(COMMON_SHARE * documents, 1)}
    return text if common >= set(telling) else " ".join(w for w in words if w not in common)


def _holders(word: str, search: Search) -> int:
    condition, scoring = search.condition([Text(word)]), search.found.retrieval.scoring
    return search.snapshot.match(Retrieval({}, condition, scoring, search.scope.filter)).count()
