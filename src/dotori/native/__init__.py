"""How Dotori's Numba kernels are compiled and cached."""

from dotori.native.compiler import cache_folder, helper, kernel

__all__ = ["cache_folder", "helper", "kernel"]
