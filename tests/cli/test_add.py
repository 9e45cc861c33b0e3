import json

import pytest

import dotori


def test_add_prints_what_it_stored_and_the_roles(cli, tmp_path):
    (tmp_path / "shop.csv").write_bytes("상품코드,상품명\n007,노트북\n".encode("cp949"))
    done = cli("add", "shop", "shop.csv")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        ["shop.csv: 1 added", "  id: 상품코드, title: 상품명, url: (none), image: (none)"],
    )
    with dotori.open(tmp_path / "shop") as shop:
        assert shop.get("007")["상품명"] == "노트북"


def test_a_bad_row_fails_the_command_after_the_others_load(quick_cli, tmp_path):
    (tmp_path / "shop.csv").write_text("ref,title\n1,Desk\n2,Lamp,red\n3,Chair\n")
    done = quick_cli("add", "shop", "shop.csv", "--id-field", "ref", "--json")
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["added"]) == (1, 2)
    assert reply["problems"][0]["place"] == "shop.csv, row 3"
    assert reply["sources"][0]["fields"]["id"] == "ref"
    assert "shop.csv, row 3: it has 3 fields" in done.stderr


@pytest.mark.parametrize(
    ("source", "cause"), [("missing.csv", "does not exist"), ("dates.csv", "--date-order")]
)
def test_a_source_that_cannot_be_read_leaves_no_collection(quick_cli, tmp_path, source, cause):
    (tmp_path / "dates.csv").write_text("id,day\n1,01/02/2024\n")
    done = quick_cli("add", "shop", source)
    assert (done.returncode, (tmp_path / "shop").exists()) == (1, False)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_file_of_another_kind_that_cannot_be_read_leaves_no_collection(quick_cli, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 cut short")
    done = quick_cli("add", "shop", "broken.pdf")
    assert (done.returncode, (tmp_path / "shop").exists()) == (1, False)
    assert "Nothing in broken.pdf can be added" in done.stderr
