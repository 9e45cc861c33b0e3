"""A collection as tools for AI assistants, by the Model Context Protocol."""

from dotori.mcp.tools import server_for

__all__ = ["server_for"]
