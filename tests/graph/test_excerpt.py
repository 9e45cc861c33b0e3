import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori.graph import Graph
from dotori.graph.excerpt import excerpt_of

NODES = st.integers(1, 12)
LINKS = st.lists(st.tuples(NODES, NODES).filter(lambda link: link[0] != link[1]), min_size=1)


@given(LINKS, st.integers(1, 12), st.none() | NODES)
def test_an_excerpt_has_the_best_pages_and_every_link_among_them(links, limit, around):
    sources, targets = np.array(links).T
    graph = Graph.from_edges(sources, targets)
    ranks = dict(zip(graph.nodes.tolist(), graph.pagerank().tolist(), strict=True))
    eligible = {end for link in links for end in link if around is None or around in link}

    excerpt = excerpt_of(sources, targets, [], limit, around)

    keys = excerpt.keys.tolist()
    assert len(set(keys) & eligible) == len(keys) == min(limit, len(eligible))
    assert around not in eligible or around in keys
    assert excerpt.pageranks.tolist() == pytest.approx([ranks[key] for key in keys])
    least = min((ranks[key] for key in keys if key != around), default=1)
    assert all(ranks[key] <= least + 1e-8 for key in eligible - set(keys))
    drawn = sorted((keys[source], keys[target]) for source, target in excerpt.links)
    assert drawn == sorted({link for link in links if set(link) <= set(keys)})
    assert excerpt.incoming.tolist() == [sum(t == key for _, t in set(links)) for key in keys]
    assert (excerpt.node_count, excerpt.link_count) == (len(ranks), len(set(links)))


def test_no_links_make_an_empty_excerpt():
    none = np.empty(0, np.int64)
    assert excerpt_of(none, none, [], 10).keys.tolist() == []
