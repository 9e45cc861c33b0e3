"""dotori pagerank"""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from dotori.cli.options import AsJson, given
from dotori.cli.output import print_json, progress_bars, say
from dotori.model.errors import InvalidRequest, StorageError


def command(
    edge_file: Annotated[Path, typer.Argument(help="A source and a target on each line.")],
    limit: Annotated[int, typer.Option(min=0, help="How many nodes to print.")] = 20,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save every score, as CSV or .tsv.")
    ] = None,
    damping: Annotated[float | None, typer.Option(help="The chance of following a link.")] = None,
    tolerance: Annotated[float | None, typer.Option(help="The L1 change to stop at.")] = None,
    trusted: Annotated[
        list[str] | None, typer.Option(help="A node that jumps land on. Repeat it for more.")
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(help="Run exactly this many power iterations.")
    ] = None,
    max_iterations: Annotated[int | None, typer.Option(help="Give up after this many.")] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether line 1 names the columns.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="The sources' column, by name or number.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="The targets' column.")] = None,
    weight: Annotated[str | None, typer.Option(help="The weights' column.")] = None,
    unweighted: Annotated[bool, typer.Option("--unweighted", help="Ignore weights.")] = False,
    as_json: AsJson = False,
) -> None:
    """Rank the nodes of any graph by their links."""
    from dotori.graph import PageRankRequest
    from dotori.graph.edge_columns import EdgeFileOptions
    from dotori.graph.edge_files import read_graph

    request = PageRankRequest.of(
        given(
            damping=damping,
            tolerance=tolerance,
            iterations=iterations,
            max_iterations=max_iterations,
        )
    )
    reading = given(
        header=header, source=source, target=target, weight=weight, unweighted=unweighted
    )
    if output and output.exists() and edge_file.exists() and output.samefile(edge_file):
        raise InvalidRequest(f"{output} is the edge file. Save the scores under another name.")
    with progress_bars() as progress:
        graph = read_graph(edge_file, EdgeFileOptions.of(reading), progress)
    scores, residuals = graph.solve_pagerank(trusted=trusted or None, **request.model_dump())
    order = (-scores).argsort(kind="stable")
    nodes, scores = graph.nodes[order], scores[order]
    if output:
        _save(output, zip(nodes, scores.tolist(), strict=True))
    top = list(zip(nodes[:limit], scores[:limit].tolist(), strict=True))
    if as_json:
        sizes = {"node_count": len(nodes), "edge_count": graph.edge_count}
        ranking = {"nodes": nodes[:limit].tolist(), "scores": scores[:limit].tolist()}
        print_json(ranking | sizes | {"iterations": len(residuals), "residuals": residuals})
        return
    say(f"{len(nodes):,} nodes, {graph.edge_count:,} edges, {len(residuals):,} iterations")
    for rank, (node, score) in enumerate(top, start=1):
        say(f"{rank:>{len(str(len(top)))}}  {score:.8f}  {node}")


def _save(path: Path, ranking: Iterable[tuple[str, float]]) -> None:
    try:
        # Without the byte-order mark, Excel misreads Korean.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            writer.writerow(["node", "score"])
            writer.writerows((_never_a_formula(node), score) for node, score in ranking)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from None


def _never_a_formula(text: str) -> str:
    is_negative_number = text.startswith("-") and text[1:].isdecimal()
    return f"'{text}" if text.startswith(tuple("=+-@")) and not is_negative_number else text
