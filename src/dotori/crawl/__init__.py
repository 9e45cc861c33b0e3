"""Turn a web site into documents, and keep them up to date."""

from dotori.crawl.crawler import crawl
from dotori.crawl.network import Network
from dotori.crawl.report import BrokenLink, CrawlReport, Skipped
from dotori.crawl.request import CrawlRequest

__all__ = ["BrokenLink", "CrawlReport", "CrawlRequest", "Network", "Skipped", "crawl"]
