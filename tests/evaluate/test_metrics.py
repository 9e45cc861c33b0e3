import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from dotori.evaluate.metrics import measure

IDS = st.sampled_from("abcdefghijkl")
TREC_NAMES = {"ndcg": "ndcg_cut", "precision": "P", "recall": "recall", "mrr": "recip_rank"}


@given(
    ranking=st.lists(IDS, unique=True, min_size=1),
    grades=st.dictionaries(IDS, st.integers(-1, 4), min_size=1),
)
def test_every_metric_agrees_with_trec_eval(ranking, grades):
    wanted = {"ndcg_cut.1,3,20", "P.1,3,20", "recall.1,3,20", "recip_rank", "map"}
    run = {id: -float(rank) for rank, id in enumerate(ranking)}
    theirs = pytrec_eval.RelevanceEvaluator({"q": grades}, wanted).evaluate({"q": run})["q"]
    ours = {}
    for name, value in measure(ranking, grades, [1, 3, 20]).items():
        metric, *cutoff = name.split("@")
        ours["_".join([TREC_NAMES.get(metric, metric), *cutoff])] = value
    assert ours == pytest.approx(theirs)


def test_an_empty_ranking_scores_nothing():
    assert set(measure([], {"a": 1}, [10]).values()) == {0}
