"""Train the recommenders, validate them, and keep their versions."""

from dotori.learn.versions import LiveModels

__all__ = ["LiveModels"]
