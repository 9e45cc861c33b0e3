"""A collection on a server, with the methods, results and errors of one in a folder."""

from dotori.client.facade import RemoteCollection, connect

__all__ = ["RemoteCollection", "connect"]
