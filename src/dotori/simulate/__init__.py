"""Simulated searchers."""
