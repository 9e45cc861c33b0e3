import gzip

import pytest

from dotori.model.errors import UnreadableFile
from dotori.tables.text import decode, open_text

KOREAN = "번호,제목\n1,똠얌꿍과 가벼운 노트북\n"


def text_of(path, content):
    path.write_bytes(content)
    with open_text(path) as text:
        return text.read()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((KOREAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp949")),
        ("id,title\n1,Crème brûlée für 5 €\n", "cp1252"),
        ("id,title\n0,€12,50\n", "utf-8"),
        ("id,title\n0,Üçüncü sayfa (1999)\n", "utf-8"),
        ("\x1b[32m§§§¶¶ {{}} ±±±\x1b[0m", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_likely_encodings_decode(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_hangul_that_comes_late_decides_the_encoding(tmp_path, pack):
    text = "1,plain row\n" * 50_000 + "2,나바론 요새\n"
    assert text_of(tmp_path / "late", pack(text.encode("cp949"))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
@pytest.mark.parametrize("shift", range(3))
def test_the_sample_never_ends_inside_a_character(tmp_path, encoding, shift):
    line = "가벼운 노트북 sale" + ("" if encoding == "cp949" else "😊上") + "\n"
    text = "x" * shift + line * 9_000
    assert text_of(tmp_path / "long", text.encode(encoding)) == text


def test_unreadable_files_name_the_cause(tmp_path):
    with pytest.raises(UnreadableFile, match="Save it as UTF-8"):
        text_of(tmp_path / "binary", b"\x81\x00\x8d\xff\x90")
    with pytest.raises(UnreadableFile, match="cut short"):
        text_of(tmp_path / "cut.gz", gzip.compress(KOREAN.encode())[:-12])
    with pytest.raises(UnreadableFile, match="No such file"), open_text(tmp_path / "missing"):
        pass
