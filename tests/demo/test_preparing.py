from contextlib import closing

import pytest

from dotori.demo import folder_for, prepare, preparing
from dotori.tasks import TaskListRequest, TaskQueue
from tests.servers import static_site


@pytest.fixture
def site(tmp_path):
    (tmp_path / "index.html").write_text("<title>Home</title><p>See <a href=oak.html>trees</a>.")
    (tmp_path / "oak.html").write_text("<title>Oaks</title><p>An oak grows from an acorn.")
    with static_site(tmp_path) as site:
        yield site


def queued(collection):
    with closing(TaskQueue(collection.folder)) as queue:
        return [task.kind for task in queue.latest(TaskListRequest())]


def test_a_site_is_searchable_and_still_is_once_it_has_gone(collection, site):
    prepare(collection, site.url)
    assert queued(collection) == []
    site.shutdown()
    site.server_close()
    prepare(collection, site.url)
    assert [hit.title for hit in collection.search("acorn")] == ["Oaks"]


def test_the_rest_of_a_large_site_is_left_to_one_task(collection, site, monkeypatch):
    monkeypatch.setattr(preparing, "FIRST_PAGES", 1)
    for _ in range(2):
        prepare(collection, site.url)
        assert (len(collection), queued(collection)) == (1, ["crawl"])


def test_each_source_has_its_own_folder_with_no_password_in_its_name():
    docs, blog = (folder_for(f"https://kim:secret@example.com/{path}") for path in ("docs", "blog"))
    assert docs.name == blog.name == "example-com"
    assert docs != blog
