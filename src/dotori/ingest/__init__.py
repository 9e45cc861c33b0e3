"""Turn files and folders into a collection's documents."""

from dotori.ingest.load import Load, load
from dotori.ingest.request import LoadReport, LoadRequest, SourceReport, report_on

__all__ = ["Load", "LoadReport", "LoadRequest", "SourceReport", "load", "report_on"]
