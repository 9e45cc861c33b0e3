"""What kind of file a name stands for, and how each kind is read."""

import re
from pathlib import Path

from dotori.extract import Extracted, extract_html, extract_pdf
from dotori.extract.extracted import Paragraph
from dotori.extract.markdown import extract_markdown
from dotori.extract.office import extract_docx, extract_hwpx, extract_pptx
from dotori.ingest.logs.lines import NOT_TEXT
from dotori.model.errors import UnreadableFile
from dotori.tables.text import decode, open_bytes

SUFFIXES = {
    "html": "htm html shtml xhtml",
    "markdown": "markdown md mdown mdx mkd",
    "pdf": "pdf",
    "docx": "docm docx",
    "pptx": "ppsx pptm pptx",
    "hwpx": "hwpx",
    "text": "adoc asciidoc org rst srt tex text txt vtt",
    "code": """asm astro awk bash bat bzl c cc cfg cjs clj cljs cmake cmd conf cpp cs css cts cu cxx
        dart diff dockerfile el elm erl ex exs f90 fish fs go gradle graphql groovy h hcl hh hpp hrl
        hs hxx ini j2 java jinja jl js jsp jsx kt kts less lisp lua m mjs mk ml mli mm mts nim nix
        pas patch php pl pm properties proto ps1 pxd py pyi pyx r rb rkt rs s sass scala scm scss sh
        sol sql sv svelte swift tcl tf thrift toml ts tsx v vb vhd vim vue xml xsd xsl yaml yml zig
        zsh""",
    "table": "csv json jsonl ndjson ods parquet tsv xls xlsb xlsm xlsx",
    "old": "doc hwp ppt",
}
KINDS = {f".{suffix}": kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes.split()}
NAMES = {
    "text": re.compile(r"authors|change(log|s)|contributing|copying|licen[cs]e|news|notice|readme"),
    "code": re.compile(r"(container|docker|gem|jenkins|just|make|rake|vagrant)file(\..*)?"),
    "log": re.compile(
        r"(.*[._]log|(catalina|nohup)\.out|syslog|messages)([._-][\dt._-]+)?(\.old)?"
    ),
}
SUMMARISED = ("table", "unknown")

PACKED_READERS = {
    "pdf": extract_pdf,
    "docx": extract_docx,
    "pptx": extract_pptx,
    "hwpx": extract_hwpx,
}
MAX_PACKED_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 10 * 2**20
STRAY_ZEROS = 0.001
"""A file with a greater share of zero characters is binary."""


def kind_of(path: Path) -> str:
    name = path.name.lower().removesuffix(".gz")
    by_name = (kind for kind, pattern in NAMES.items() if pattern.fullmatch(name))
    return KINDS.get(Path(name).suffix) or next(by_name, "unknown")


def read_content(path: Path, kind: str) -> bytes:
    if kind == "old":
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        raise UnreadableFile(f"the old {suffix} format is not read. Save it as {suffix}x or PDF.")
    limit = MAX_PACKED_BYTES if kind in PACKED_READERS else MAX_TEXT_BYTES
    with open_bytes(path) as stream:
        if path.stat().st_size <= limit and len(content := stream.read(limit + 1)) <= limit:
            return content
    raise UnreadableFile(f"it is larger than {limit >> 20} MB. Split it up.")


def extract(content: bytes, kind: str, url: str) -> Extracted:
    try:
        return _extract(content, kind, url)
    except UnreadableFile:
        raise
    except Exception as error:  # Whatever one file does to a parser, the others are read.
        raise UnreadableFile(f"it seems damaged ({error!r:.100}). Save it again.") from error


def _extract(content: bytes, kind: str, url: str) -> Extracted:
    if kind in PACKED_READERS:
        return PACKED_READERS[kind](content, url)
    if kind == "html":
        return extract_html(content, url)
    text = decode(content)
    if text.count("\0") > 1 + STRAY_ZEROS * len(text):
        raise UnreadableFile("it is not text, nor any other kind of file that Dotori reads.")
    if kind == "markdown":
        return extract_markdown(text, url)
    if kind == "code":
        return Extracted("code", re.sub(r"\r(?!\n)", "\n", text))
    lines = NOT_TEXT.sub("", text).replace("\xa0", " ").splitlines()
    return Extracted.of("text", [Paragraph("\n".join(map(str.rstrip, lines)).strip())])
