"""A collection that is ready to serve: the bundled shop, or the user's own site or files."""

from dotori.demo.preparing import folder_for, prepare

__all__ = ["folder_for", "prepare"]
