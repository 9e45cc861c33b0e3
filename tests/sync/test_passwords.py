import socket
import traceback
import zipfile

import pytest

import dotori
from dotori.sync.address import Address
from tests.sync.databases import Database

SECRET = "hunter2secret"


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql://me:{secret}@127.0.0.1:{port}/shop", "postgresql://127.0.0.1:.*refused"),
        ("postgres://me@127.0.0.1:{port}/shop?password={secret}", "refused"),
        ("postgresql://me:a@{secret}@127.0.0.1:{port}/shop", "%40"),
        ("postgresql://me:a@b/{secret}@127.0.0.1:{port}/shop", "%40"),
        ("postgresql://me:{secret}/shop", "cannot be read"),
        ("host=127.0.0.1 password={secret}", "cannot be read"),
        ("nosuch://me:{secret}@127.0.0.1:{port}/shop", 'knows no database "nosuch"'),
        ("oracle://me:{secret}@127.0.0.1:{port}/shop", "pip install"),
        ("sqlite://me:{secret}@127.0.0.1/missing.db", "no SQLite file"),
    ],
)
def test_no_error_shows_a_password(collection, closed_port, url, message):
    with pytest.raises(dotori.DotoriError, match=message) as raised:
        collection.sync(url.format(secret=SECRET, port=closed_port), table="t", follow=True)
    assert SECRET not in "".join(traceback.format_exception(raised.value))


def test_a_drivers_message_is_scrubbed():
    address = Address("mssql://me:p%40ss@db/shop?odbc_connect=PWD%3Dx&timeout=5")
    assert address.scrubbed("p@ss, PWD=x, 5") == "***, ***, 5"
    assert str(address) == "mssql://db/shop"


def test_a_url_in_the_folders_place_is_not_repeated(quick_cli, tmp_path):
    url = f"postgresql://me:{SECRET}@127.0.0.1/shop"
    for arguments in [(url, "shop", "--table=t"), (url, "--status")]:
        done = quick_cli("sync", *arguments)
        assert done.returncode == 1 and SECRET not in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_working_password_is_kept_nowhere(own_postgres, quick_cli, tmp_path):
    Database(own_postgres.url).run(
        "CREATE TABLE products AS SELECT 1 AS id",
        "ALTER TABLE products ADD PRIMARY KEY (id)",
        f"ALTER ROLE dotori PASSWORD '{SECRET}'",
    )
    (own_postgres.folder / "data/pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256")
    own_postgres.restart()
    url = own_postgres.url.replace("@", f":{SECRET}@")
    runs = [
        quick_cli("sync", "shop", url, "--table=products", "--replicate", "--json"),
        quick_cli("sync", "shop", url, "--status"),
        quick_cli("backup", "shop", "shop.zip"),
        quick_cli("sync", "shop", url.replace("@", "x@"), "--table=products", "--replicate"),
    ]
    assert [run.returncode for run in runs] == [0, 0, 0, 1]
    assert "password authentication failed" in runs[-1].stderr
    assert SECRET not in repr([(run.stdout, run.stderr) for run in runs])
    with zipfile.ZipFile(tmp_path / "shop.zip") as backup:
        assert "syncs.sqlite" in backup.namelist()
        backup.extractall(tmp_path / "unpacked")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []
