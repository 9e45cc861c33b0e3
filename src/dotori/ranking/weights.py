"""Which fields are searched, and how much each counts."""

from dotori.model.documents import ANCHORS, HEADINGS
from dotori.model.retrieval import Scoring
from dotori.model.scope import Visible
from dotori.model.settings import Settings
from dotori.model.strategies import Strategy

TITLE_WEIGHT = 3.0

# Many headings or incoming links mean that a page covers more, and not that it is wordy.
_ANY_LENGTH = frozenset({HEADINGS, ANCHORS})


def scoring_for(settings: Settings, strategy: Strategy, visible: Visible) -> Scoring:
    weights = {
        HEADINGS: 1.5,
        ANCHORS: 1.5,
        # Every address holds "https" or "jpg", which nobody means to find.
        settings.url: 0.0,
        settings.image: 0.0,
        **dict.fromkeys(settings.titles, TITLE_WEIGHT),
        "id": TITLE_WEIGHT,
        **settings.weights,
    }
    if not strategy.searches_ids:
        weights["id"] = 0.0

    def weight(field: str) -> float:
        """A nested field with no weight of its own has that of the object around it."""
        if field not in visible:
            return 0.0
        while field not in weights and "." in field:
            field = field.rpartition(".")[0]
        return weights.get(field, 1.0)

    return Scoring(strategy.formula, settings.k1, settings.b, weight, _ANY_LENGTH)
