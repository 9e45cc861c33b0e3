import gzip
import os
import shutil
import unicodedata

import pytest

from dotori.ingest.folders import files, load_files
from dotori.ingest.folders.kinds import MAX_TEXT_BYTES
from dotori.model.errors import InvalidRequest, UnreadableFile


def reasons(report):
    return "\n".join(map(str, report.problems))


def test_each_kind_of_file_becomes_a_document(collection, write, load):
    code = "\n\ndef parseHttpHeader():\r\n\tpass\n"
    folder = write(
        {
            "docs/a.html": "<title>Oaks</title><p>Acorns",
            "docs/sub/b.MD": "# Elms\nSeeds",
            "docs/메모.txt": "똠양꿍 만드는 방법을 적었다.\r\n".encode("cp949"),
            "docs/c.py": code,
            "docs/changelog.gz": gzip.compress(b"Fixed"),
        }
    )
    assert load(folder) == (5, 0, 0, 0)
    assert collection.get("docs/a.html")["url"] == (folder / "a.html").as_uri()
    assert collection.get("docs/sub/b.MD")["title"] == "Elms"
    assert collection.get("docs/메모.txt")["text"] == "똠양꿍 만드는 방법을 적었다."
    assert collection.get("docs/changelog.gz")["text"] == "Fixed"
    source = collection.get("docs/c.py")
    assert (source["type"], source["title"], source["text"]) == ("code", "c.py", code)


def test_a_second_run_reads_only_what_changed(collection, write, load, monkeypatch):
    folder = write({f"docs/{name}.txt": name for name in "abcd"})
    load(folder)
    write({"docs/a.txt": "edited", "docs/e.txt": "e"})
    (folder / "b.txt").unlink()
    os.utime(folder / "c.txt", (1e9, 1e9))
    read, real = [], files.read_content
    monkeypatch.setattr(files, "read_content", lambda p, k: read.append(p.name) or real(p, k))
    assert load(folder) == (1, 1, 2, 1)
    assert read == ["a.txt", "c.txt", "e.txt"]
    assert collection.get("docs/a.txt")["text"] == "edited"
    assert collection.get("docs/b.txt") is None


def test_a_document_deleted_from_the_collection_comes_back(collection, write, load):
    load(folder := write({"docs/a.txt": "a"}))
    collection.delete(["docs/a.txt"])
    assert load(folder) == (1, 0, 0, 0)


def test_an_interrupted_run_leaves_no_stray_document(collection, write, load):
    def interrupt(stage, done, total):
        if stage == "Reading files":
            raise KeyboardInterrupt

    folder = write({"docs/a.txt": "a", "docs/b.txt": "b"})
    with pytest.raises(KeyboardInterrupt):
        load_files(collection, folder, None, interrupt)
    (folder / "a.txt").unlink()
    assert load(folder) == (1, 0, 0, 1)


def test_folders_of_one_name_neither_collide_nor_remove_each_other(collection, write, load):
    first = write({"a/docs/README.md": "first"}) / "docs"
    second = write({"b/docs/README.md": "second", "b/docs/x.md": "x"}) / "docs"
    assert (load(first), load(second)) == ((1, 0, 0, 0), (2, 0, 0, 0))
    assert collection.get("b/docs/README.md")["text"] == "second"
    (second / "README.md").unlink()
    assert load(second) == (0, 0, 1, 1)
    assert collection.get("docs/README.md")["text"] == "first"


def test_a_file_has_one_document_by_whichever_path_it_is_added(collection, write, load):
    folder = write({"p/.gitignore": "build", "p/src/a.py": "a", "p/build/b.txt": "b"})
    load(folder / "src")
    load(folder / "build")
    assert load(folder) == load(folder / "src/a.py") == (0, 0, 1, 0)
    assert len(collection) == 2


def test_a_moved_folder_keeps_its_documents(collection, write, load, tmp_path):
    load(folder := write({"docs/a.txt": "a"}))
    moved = folder.rename(tmp_path / "manual")
    assert load(moved) == (0, 1, 0, 0)
    assert collection.get("docs/a.txt")["url"] == (moved / "a.txt").as_uri()


def test_a_missing_or_unmounted_folder_removes_nothing(collection, write, load):
    load(folder := write({"docs/a.txt": "a"}))
    shutil.rmtree(folder)
    with pytest.raises(UnreadableFile, match="docs cannot be read"):
        load(folder)
    folder.mkdir()
    assert "unmounted" in reasons(load_files(collection, folder))
    assert len(collection) == 1
    assert load(write({"docs/.keep": ""})) == (0, 0, 0, 1)


def test_an_unreadable_subfolder_keeps_its_documents(collection, write, load, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.name == "sub":
            raise PermissionError(13, "Permission denied")
        return real(path)

    load(folder := write({"docs/sub/a.txt": "a"}))
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        assert "Permission denied" in reasons(load_files(collection, folder))
    assert len(collection) == 1


def test_what_cannot_be_read_is_reported_on_every_run(collection, write):
    names = ["a.pdf", "b.hwp", "c.docx", "d.csv", "e.png", "f.png", "good.txt"]
    write({"docs/big.txt": b"x" * (MAX_TEXT_BYTES + 1), "docs/video.ts": b"G\0\0\x10abcd"})
    folder = write({f"docs/{name}": "x" for name in names})
    first, second = (reasons(load_files(collection, folder)) for _ in range(2))
    for words in ["not a PDF", "Save it as .hwpx", "not a .docx", "tables left out (d.csv)"]:
        assert words in first
    for words in [".png × 2", "big.txt: it is larger than 10 MB", "video.ts: it is not text"]:
        assert words in first
    assert sorted(first.splitlines()) == sorted(second.splitlines())
    assert len(collection) == 1


def test_a_file_that_becomes_unreadable_keeps_its_document(collection, write, load):
    load(write({"docs/a.txt": "good"}))
    assert load_files(collection, write({"docs/a.txt": b"\0\0\0\1"})).problems
    assert collection.get("docs/a.txt")["text"] == "good"


def test_the_collection_is_never_read_into_itself(collection, write, load, tmp_path):
    write({"collection/notes.txt": "x", "a.txt": "a"})
    assert load(tmp_path) == (1, 0, 0, 0)
    with pytest.raises(InvalidRequest, match="collection itself"):
        load(collection.folder)


def test_names_from_macos_are_composed_and_can_be_linked_to(collection, write, load):
    decomposed = unicodedata.normalize("NFD", "docs/회의 기록.md")
    load(write({decomposed: "x", "docs/a.md": "[회의](<회의 기록.md>)"}))
    assert collection.get("docs/a.md")["links"] == ["docs/회의 기록.md"]
    assert collection.get("docs/회의 기록.md")["title"] == "회의 기록.md"


def test_a_name_left_in_cp949_is_read(collection, write, load):
    try:
        folder = write({os.fsdecode("docs/회의 기록.txt".encode("cp949")): "x"})
    except (OSError, UnicodeError):
        pytest.skip("this file system has only Unicode names")
    assert (load(folder), load(folder)) == ((1, 0, 0, 0), (0, 0, 1, 0))
    assert collection.get("docs/회의 기록.txt")["text"] == "x"


def test_links_and_anchors_follow_the_files(collection, write, load):
    links = "[oaks](b.md#top) [me](a.md) [guide](/sub/) [later](c) [out](https://site.test/)"
    folder = write({"docs/a.md": links, "docs/b.md": "b", "docs/sub/README.md": "r"})
    load(folder)
    assert collection.get("docs/a.md")["links"] == ["docs/b.md", "docs/sub/README.md"]
    assert collection.get("docs/b.md")["anchors"] == ["oaks"]
    (folder / "b.md").unlink()
    load(write({"docs/c.md": "c"}))
    assert collection.get("docs/a.md")["links"] == ["docs/c.md", "docs/sub/README.md"]
    load(write({"docs/a.md": "no links"}))
    assert "links" not in collection.get("docs/a.md")
    assert "anchors" not in collection.get("docs/c.md")


def test_a_base_url_gives_ids_resolves_absolute_links_and_is_remembered(collection, write, load):
    base = "https://site.test/docs"
    page = f"<a href='{base}/b c.html?x=1'>B</a><a href=/docs/>Home</a><a href=/d.html>Out</a>"
    folder = write({"s/a.html": page, "s/b c.html": "b", "s/index.html": "i", "s/d.html": "d"})
    load(folder)
    assert load(folder, base) == (4, 0, 0, 4)
    assert collection.get(f"{base}/a.html")["links"] == [f"{base}/b%20c.html", f"{base}/index.html"]
    assert load(folder) == (0, 0, 4, 0)
    with pytest.raises(InvalidRequest, match="base URL"):
        load(folder, "site.test/docs")


def test_two_files_cannot_take_one_url(collection, write, load):
    load(write({"a/x.md": "first"}), "https://site.test")
    assert "its id" in reasons(load_files(collection, write({"b/x.md": "2"}), "https://site.test"))
    assert collection.get("https://site.test/x.md")["text"] == "first"


def test_text_as_terminals_and_old_editors_save_it_reads_clean(collection, write, load):
    load(write({"docs/a.txt": "\x1b[32mone\x1b[0m\xa0two \rthree\0\r", "docs/b.py": "a\rb"}))
    assert collection.get("docs/a.txt")["text"] == "one two\nthree"
    assert collection.get("docs/b.py")["text"] == "a\nb"
