"""Results as a table in a notebook. It has no colours, so it suits light and dark themes."""

from collections.abc import Iterable
from html import escape
from itertools import islice

from dotori.model.documents import ANCHORS, HEADINGS, LINKS, flatten
from dotori.results.hits import Hit, Results

MAX_ROWS = 50
MAX_FACET_VALUES = 10
MAX_FIELDS = 4
MAX_CHARACTERS = 80

_REPEATS = {"id", ANCHORS, HEADINGS, LINKS}
"""These would only repeat the title and the text, or list ids."""

# Without these classes, a notebook would typeset the text between two prices in dollars.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def as_html(results: Results) -> str:
    hits = results.hits[:MAX_ROWS]
    summary = [f"{len(hits):,} of {results.total:,}"]
    if results.corrected:
        summary.append(f"corrected to <b>{escape(results.corrected)}</b>")
    if results.dropped:
        summary.append(f"without <s>{escape(' '.join(results.dropped))}</s>")
    parts = [f"<p>{' · '.join(summary)}</p>"]
    if hits:
        head = _row("th", ["id", "score", "document"])
        body = "".join(_row("td", [escape(h.id), f"{h.score:.4f}", _described(h)]) for h in hits)
        parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
    for field, counts in results.facets.items():
        shown = [f"{_cut(value)} ({n:,})" for value, n in islice(counts.items(), MAX_FACET_VALUES)]
        more = ["…"] * (len(counts) > len(shown))
        parts.append(f"<p><b>{escape(field)}</b>: {', '.join(shown + more)}</p>")
    return _FRAME.format("".join(parts))


def _described(hit: Hit) -> str:
    values: dict[str, str] = {}
    for name, value in flatten(hit.document):
        if name not in _REPEATS:
            values.setdefault(name, str(value))
    title_field = next((n for n, v in values.items() if v == hit.title), "")
    lines = []
    if hit.title:
        title = f"<b>{hit.highlights.get(title_field) or _cut(hit.title)}</b>"
        is_link = hit.url and hit.url.startswith(("https://", "http://"))
        lines.append(f'<a href="{escape(str(hit.url))}">{title}</a>' if is_link else title)
    marked = {n: html for n, html in hit.highlights.items() if n in values and n != title_field}
    if hit.passage:
        lines.append(escape(hit.passage.text))
    else:
        lines += islice(marked.values(), MAX_FIELDS)
    unshown = [n for n, v in values.items() if n not in {title_field, *marked} and v != hit.id]
    if facts := [f"{escape(name)}: {_cut(values[name])}" for name in unshown[:MAX_FIELDS]]:
        lines.append(f"<small>{' · '.join(facts)}</small>")
    if hit.reason:
        lines.append(f"<i>{escape(hit.reason)}</i>")
    if hit.explanation:
        tree = escape(str(hit.explanation))
        lines.append(f"<details><summary>Score</summary><pre>{tree}</pre></details>")
    return "".join(f"<div>{line}</div>" for line in lines)


def _row(tag: str, cells: Iterable[str]) -> str:
    style = "text-align: left; vertical-align: top"
    return "<tr>" + "".join(f'<{tag} style="{style}">{cell}</{tag}>' for cell in cells) + "</tr>"


def _cut(value: object) -> str:
    text = str(value)
    return escape(text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…")
