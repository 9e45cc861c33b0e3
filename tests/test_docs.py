import re
from pathlib import Path

import pytest

from dotori.cli import application
from dotori.model.settings import Settings
from tests.docs.examples import run_python

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def text_of(page):
    return page.read_text("utf-8")


def prose_of(page):
    return re.sub(r"```.*?```|`[^`\n]*\]\([^`\n]*`", "", text_of(page), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = text_of(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_every_command_and_setting_is_documented():
    docs = "\n".join(map(text_of, PAGES))
    commands = [command.name for command in application().registered_commands]
    assert [name for name in commands if f"dotori {name}" not in docs] == []
    settings = text_of(ROOT / "docs/settings.md")
    assert [name for name in Settings.model_fields if f"`{name}`" not in settings] == []


@pytest.mark.parametrize("name", ["README.md", "README.ko.md"])
def test_the_readme_example_prints_what_its_comments_say(name, tmp_path, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", text_of(ROOT / name), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    run_python(example, {})
