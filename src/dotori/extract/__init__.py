"""Turn a page or a file into its title, text, sections and links."""

from dotori.extract.extracted import Extracted, Link, Section
from dotori.extract.html import extract_html
from dotori.extract.pdf import extract_pdf

__all__ = ["Extracted", "Link", "Section", "extract_html", "extract_pdf"]
