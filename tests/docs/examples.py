"""Read the examples of a page, and run them as a reader would."""

import re
import shlex
import sys
from io import StringIO
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Some blocks show a route beside its command.
_COMMAND = re.compile(r"^(?:\$ )?(?:\w+=\S+ )?(dotori .*?)(?:  +(?:GET|POST) .*)?$", re.MULTILINE)


class Example(NamedTuple):
    """A block of code, or in the language "dotori" one command."""

    language: str
    text: str


def examples_of(page):
    for language, text in _BLOCK.findall((ROOT / page).read_text("utf-8")):
        if language not in ("", "sh"):
            yield Example(language, text)
            continue
        for line in _COMMAND.findall(text.replace("\\\n", "")):
            yield from (Example("dotori", command) for command in line.split(" && "))


def arguments_of(command):
    return shlex.split(command, comments=True)[1:]


def run_python(code, names):
    """A line such as `print(x)  # 7` must print what its comment says."""
    lines = enumerate(code.splitlines(), start=1)
    promised = {n: m[1] for n, line in lines if (m := re.match(r" *print\(.*\)  # (.*)", line))}
    printed = {}

    def note(*values):
        print(*values, file=(line := StringIO()), end="")
        printed[sys._getframe(1).f_lineno] = line.getvalue()

    names["print"] = note
    exec(code, names)
    assert {number: printed.get(number) for number in promised} == promised
