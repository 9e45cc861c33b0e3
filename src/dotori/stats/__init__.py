"""Tests of significance."""

from dotori.stats.paired import PairedTest, compare_paired

__all__ = ["PairedTest", "compare_paired"]
