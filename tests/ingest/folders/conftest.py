import pytest

from dotori.ingest.folders import load_files


@pytest.fixture
def write(tmp_path):
    """Write files below the test's folder, and return the path of their first component."""

    def write(files):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name.split("/")[0]

    return write


@pytest.fixture
def load(collection):
    """Load a path that has no problems, and return (added, changed, unchanged, removed)."""

    def load(path, base_url=None):
        report = load_files(collection, path, base_url)
        assert report.problems == []
        return report.added, report.changed, report.unchanged, report.removed

    return load
