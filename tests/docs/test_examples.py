import gzip
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer

import dotori
from dotori.cli import application
from dotori.model.semantic import ModelUnavailable
from dotori.ranking.learned.clicks import click_features
from dotori.vectors.models.files import ModelFiles
from tests.docs.examples import ROOT, arguments_of, examples_of, run_python

PAGES = sorted(
    str(page.relative_to(ROOT)) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
)

COMMANDS = typer.main.get_command(application())

FOLLOWED = """
    guide-site-search guide-shop guide-rag access analysis analytics crawling documents evaluation
    events experiments folders learning loading notebooks operations pagerank ranking recommending
    rules search-page searching settings signals simulation training typing
""".split()  # noqa: SIM905
"""The others need a database, a large model or a server. Their examples are checked, not run."""

PASSED_OVER = re.compile(
    # These never end.
    r"^dotori (serve|mcp) "
    # These need what the reader saw in an earlier output, or days of traffic.
    r"|KEY_ID|T040000|^dotori experiment (start|report|ship) shop meaning|rollback|\.validation"
)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_has_the_options_that_a_page_gives_it(page):
    for language, text in examples_of(page):
        if language == "python":
            compile(text, page, "exec")
        elif language == "dotori":
            command, arguments = COMMANDS, arguments_of(text)
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            known = {name for each in command.params for name in each.opts + each.secondary_opts}
            given = {re.sub("=.*", "", word) for word in arguments if re.match(r"--\w", word)}
            assert given <= known, text


@pytest.mark.parametrize("name", FOLLOWED)
def test_a_reader_can_follow_the_page(name, desk, site, tmp_path, quick_cli):
    is_guide = name.startswith("guide")
    skipped = shutil.ignore_patterns("shop", "papers") if is_guide else None
    shutil.copytree(desk, tmp_path, dirs_exist_ok=True, ignore=skipped)
    Path("citations.tsv.gz").write_bytes(gzip.compress(Path("citations.tsv").read_bytes()))
    if name == "guide-rag":
        try:
            ModelFiles("Xenova/all-MiniLM-L6-v2")
        except ModelUnavailable as error:
            pytest.skip(str(error))
    names = {} if is_guide else _taken_for_granted()
    followed = 0
    try:
        for language, text in examples_of(f"docs/{name}.md"):
            if language not in ("python", "dotori") or PASSED_OVER.search(text):
                continue
            # Nothing may leave the test's own folder and site.
            text = re.sub(r"https://[\w.]*example\.com(/docs)?/?", f"{site.url}/docs/", text)
            text = re.sub(r"(?<=[ \"])(~/|/(?=mnt/|var/))", "", text)
            text = re.sub(r"(?<=searches.)20_?000", "20", text)
            assert set(re.findall(r"\w+://[^/]+", text)) <= {site.url}, text
            if language == "python":
                run_python(text, names)
            else:
                ended = quick_cli(*arguments_of(text))
                assert ended.returncode == 0, f"{text}\n{ended.stderr}"
            followed += 1
    finally:
        for value in names.values():
            if isinstance(value, dotori.Collection):
                value.close()
    assert followed


def _text(name):
    return (ROOT / f"docs/{name}.md").read_text("utf-8")


def _taken_for_granted():
    shop = dotori.open("shop")
    return {"dotori": dotori, "shop": shop, "collection": shop, "papers": shop}


def test_the_ranking_pages_click_rates_are_the_rankers():
    rows = re.findall(r"^\| \d .* (\d+) \| (\d+) \| (0\.\d+) \|$", _text("ranking"), re.MULTILINE)
    clicks, looks, rates = np.array(rows, float).T
    tallies = np.array([clicks, looks, 0 * clicks, 0 * clicks])
    assert click_features(tallies, tallies)["clicks.query"].round(3).tolist() == rates.tolist()


def test_the_reference_names_all_that_is_public():
    methods = [name for name in dir(dotori.Collection) if not name.startswith("_")]
    commands = [f"dotori {name}" for name in COMMANDS.commands]
    named = set(re.findall(r"`(?:dotori\.)?(dotori \w+|\w+)", _text("reference")))
    assert {*dotori.__all__, *methods, *commands} - named == set()
