"""`--bounds` runs the tests of compiled code with every array index checked."""

import os
import sys
from pathlib import Path

TESTS = Path(__file__).parent.parent
FOLDERS = ["analysis", "fuzzing", "graph", "index", "native", "query", "recommenders", "search"]
PATHS = [TESTS / name for name in [*FOLDERS, "vectors/test_index.py", "learn"]]


def pytest_addoption(parser):
    parser.addoption("--bounds", action="store_true", help="test kernels with bounds checks on")


def pytest_configure(config):
    config.addinivalue_line("markers", "bounds: runs only with --bounds, and last")
    if config.option.bounds:
        assert "numba" not in sys.modules, "Numba has read its settings already."
        os.environ["NUMBA_BOUNDSCHECK"] = "1"


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if config.option.bounds:
            return any(item.path.is_relative_to(path) for path in PATHS)
        return not item.get_closest_marker("bounds")

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = sorted(filter(is_wanted, items), key=lambda i: bool(i.get_closest_marker("bounds")))
