import subprocess
import sys

import pytest
from hypothesis import settings

import dotori

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def collection(tmp_path):
    with dotori.open(tmp_path / "collection") as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """Run the real command line in the test's folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "dotori", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )

    return run
