"""Keep a collection in step with a folder of documents, source files and logs."""

from dotori.ingest.folders.load import load_files
from dotori.ingest.folders.report import FolderReport

__all__ = ["FolderReport", "load_files"]
