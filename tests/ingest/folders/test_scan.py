import os
import random
import shutil
import subprocess

import pytest

from dotori.ingest.folders.scan import Scan
from dotori.model.protocols import silent

PATTERNS = [
    *(
        "*.txt",
        "!*.txt",
        "a",
        "a/",
        "/a",
        "!a",
        "!a/",
        "b/*",
        "!b/x.md",
        "**/b",
        "a/**",
        "*",
        "!*/",
    ),
    *("!*.md", "a/**/x.md", "/x.*", "# x.md", "[xy].md", "!", "x.md ", "b/a"),
]


def found(root):
    scan = Scan(root, root / "collection", silent)
    return {file.path.relative_to(root).as_posix() for file in scan.files}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_nested_gitignore_files_mean_what_they_mean_to_git(write):
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/"]
    root = write({f"r/{folder}{name}": "" for folder in folders for name in ("x.md", "y.txt")})
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    choose = random.Random(1)
    for _ in range(150):
        rules = {f"r/{at}.gitignore": "\n".join(choose.sample(PATTERNS, 3)) for at in folders[:2]}
        write(rules)
        command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
        listed = subprocess.check_output(command, cwd=root, text=True).split()
        assert found(root) == {name for name in listed if ".git" not in name}, rules


def test_a_subfolder_obeys_its_repository_unless_it_is_itself_ignored(write):
    rules = "\ufeff*.txt\r\nbuild/\r\n[z-a]\r\n"
    write({"r/.git/HEAD": "", "r/.gitignore": rules, "r/build/c.txt": ""})
    root = write({"r/src/a.txt": "", "r/src/b.md": ""})
    assert found(root / "src") == {"b.md"}
    assert found(root / "build") == {"c.txt"}


def test_dotfiles_and_office_lock_files_are_skipped(write):
    names = [".env.txt", ".hidden/a.txt", "~$a.docx", "b.txt"]
    assert found(write({f"r/{name}": "" for name in names})) == {"b.txt"}


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")
def test_links_and_pipes_are_not_followed(write):
    outside, root = write({"outside.txt": ""}), write({"r/a.txt": ""})
    (root / "loop").symlink_to(root)
    (root / "self").symlink_to("self")
    (root / "out.txt").symlink_to(outside)
    os.mkfifo(root / "pipe.txt")
    assert found(root) == {"a.txt"}
    assert "(out.txt)" in Scan(root, outside, silent).problems[0].reason
