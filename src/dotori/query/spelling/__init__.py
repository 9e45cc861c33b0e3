"""Respell the words of a query that no document holds."""
