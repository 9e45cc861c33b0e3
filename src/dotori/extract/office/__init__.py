"""Word, PowerPoint and Hangul documents, which are all XML in a zip file."""

from dotori.extract.office.docx import extract_docx
from dotori.extract.office.hwpx import extract_hwpx
from dotori.extract.office.pptx import extract_pptx

__all__ = ["extract_docx", "extract_hwpx", "extract_pptx"]
