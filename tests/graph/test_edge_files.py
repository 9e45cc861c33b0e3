import gzip

import pytest

from dotori.graph import Graph
from dotori.graph.edge_columns import EdgeFileOptions
from dotori.graph.edge_files import read_graph
from dotori.model.errors import UnreadableFile


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "edges"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return scores_of(read_graph(path, EdgeFileOptions.of(options)))

    return read


def scores_of(graph):
    return dict(zip(graph.nodes, graph.pagerank().round(9), strict=True))


def expected(sources, targets, weights=None):
    return scores_of(Graph.from_edges(list(sources), list(targets), weights))


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 3\n1 3",
        "  1   2 \r\n\r\n2\t3\r\n1 3\r\n",
        "# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n# more\n1\t3\n",
        "% asym unweighted\n1 2\n2 3\n1 3\n",
        "\ufeffSource,Target\n1, 2\n,\n2, 3\n1, 3\n",
        "to_id;from_id\n2;1\n3;2\n3;1\n",
        'sep=;\n"a";"b"\n"1";"2"\n"2";"3"\n"1";"3"\n',
        "Links in May\n\nsource,target\n1,2\n2,3\nsource,target\n1,3\n",
        ",u,v\n0,1,2\n1,2,3\n2,1,3\n",
        "1,2.0\n2,3.0\n1,3.0\n",
        "".join(f"{a:.18e} {b:.18e}\n" for a, b in [(1, 2), (2, 3), (1, 3)]),
        "1,2,\n2,3,\n1,3,\n",
        "출발,도착\n1,2\n2,3\n1,3\n".encode("cp949"),
        "from\tto\n1\t2\n2\t3\n1\t3\n".encode("utf-16"),
        gzip.compress(b"1 2\n2 3\n1 3\n"),
    ],
)
def test_an_edge_list_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == expected("121", "233")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a b 0.5\na c 1200.5\nb a 1\n", {}),
        ("x,y,z\na,b,0.5\na,c,1200.5\nb,a,1\n", {"weight": "Z"}),
        ("Source;Target;Type;Weight\na;b;D;0,5\na;c;D;1.200,5\nb;a;D;1\n", {}),
        ("9 b a 0.5\n9 c a 1200.5\n9 a b 1\n", {"source": "3", "target": "2", "weight": "4"}),
    ],
)
def test_weights_are_read(read, content, options):
    assert read(content, **options) == expected("aab", "bca", [0.5, 1200.5, 1])


def test_numbers_of_columns_are_not_taken_for_their_names(read):
    assert read("1 2\n2 3\n", source="2", target="1") == expected("23", "12")


def test_a_third_column_is_ignored_on_request_or_under_another_name(read, caplog):
    assert read("a b 5\na c 1\n", unweighted=True) == expected("aa", "bc")
    assert read("from,to,year\na,b,5\na,c,1\n") == expected("aa", "bc")
    assert 'Columns not read: "year"' in caplog.text


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("007 7\n7 1.0\n", {"007", "7", "1.0"}),
        ("%C3%81 a,b\nc %C3%81\n", {"%C3%81", "a,b", "c"}),
        (
            'New York\tSeoul, Korea\nSeoul, Korea\t5" disk\n',
            {"New York", "Seoul, Korea", '5" disk'},
        ),
        ('"#python","a, b"\n"a, b",#data\n', {"#python", "a, b", "#data"}),
        ("home 1\n1 2\n2 1\n", {"home", "1", "2"}),
        ("go from\nfrom to\n", {"go", "from", "to"}),
    ],
)
def test_ids_stay_as_written(read, content, ids):
    assert set(read(content)) == ids


def test_a_first_line_that_may_be_a_header_is_pointed_out(read, caplog):
    assert "fan" in read("fan,star\na,b\nb,a\n")
    assert "give --header" in caplog.text
    assert read("fan,star\na,b\nb,a\n", header=True) == expected("ab", "ba")
    assert read("from,to\nto,from\n", header=False) == {"from": 0.5, "to": 0.5}


def test_a_comment_that_may_be_an_edge_is_pointed_out(read, caplog):
    read("a,b\n#python,b\n")
    assert "line 2: lines that start with # are comments" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no edges"),
        ("source,target\n", "has no edges"),
        ("Links\n1,2\n2,3\n", "line 1: it has one field"),
        ("1 2\n\n3\n", "line 3: an edge needs a source and a target"),
        ("1,2\n3,\n", "line 2: an edge needs"),
        ("1 2\n3 4 5\n", "line 2: it has 3 fields"),
        ("1 2 1\n3 4\n", "line 2: an edge needs a source, target and weight"),
        ("1 2 1\n3 4 -1\n", 'line 2: the weight "-1"'),
        ("1 2 nan\n", 'line 1: the weight "nan"'),
        ("1;2;1,200\n", 'the weight "1,200"'),
        ("1 2 3 4\n", "4 columns and no header"),
        ('a,b\n"c,d\ne,f\n', "line 2: a quote is not closed"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(UnreadableFile, match=message):
        read(content)


def test_an_unknown_column_is_refused_with_the_known_ones(read):
    with pytest.raises(UnreadableFile, match=r'no column "cost" for --weight\. It has from, to'):
        read("from,to\na,b\n", weight="cost")
