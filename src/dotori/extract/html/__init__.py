"""Web pages: `layout` flattens one, `content` picks its main text, `metadata` reads the rest."""

from dotori.extract.html.page import extract_html

__all__ = ["extract_html"]
