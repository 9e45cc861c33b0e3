"""The names that people give to the columns of ids, titles, URLs and images."""

import re
from collections.abc import Sequence
from typing import Literal

from dotori.tables.names import words_of

Role = Literal["id", "title", "url", "image"]

_THING = (
    r"(?:product|item|goods|doc|document|article|post|page|상품|제품|물품|품목|문서|게시글|도서)"
)
_PICTURE = r"(?:images?|img|thumbnail|thumb|photo|picture|poster|cover|이미지|사진|썸네일|포스터)"
_ADDRESS = r"(?:url|uri|link|href|src|path|주소|링크|경로)"

# Each role's patterns match a name's words with nothing between them. The surest comes first.
_SURE: dict[Role, list[str]] = {
    "id": [
        rf"{_THING}(?:id|no|code|number|key|아이디|코드|번호)|idoid|uu?id|guid|고유번호|식별자",
        r"sku|asin|isbn(?:13|10)?|품번|아이디",
    ],
    "title": [
        r"title",
        rf"제목|타이틀|{_THING}(?:title|name|명|이름|제목)|품명|영화명|headline",
        r"name|이름|명칭|subject",
    ],
    "url": [r"url", rf"link|href|permalink|uri|링크|{_THING}{_ADDRESS}"],
    "image": [r"image", rf"(?:{_THING}|main|대표)?{_PICTURE}{_ADDRESS}?1?"],
}
# These match the end of a name, whose words have spaces between them.
_LIKELY: dict[Role, list[str]] = {
    "id": [
        r"\b(?:id|sku|uuid|docid|docno|pid)|아이디",
        r"\b(?:code|key|slug|barcode|ean|upc|gtin)|코드|.번호|. no",
        r"^(?:no|번호)",
    ],
    "title": [r"\btitle|제목", r"\bname|(?<![설서익])명|이름"],
    "url": [r"\b(?:url|link)|링크"],
    "image": [rf"{_PICTURE}(?: ?{_ADDRESS})?"],
}
_SOMETHING_ELSE = re.compile(
    r"\b(category|brand|parent|group|type|seller|vendor|supplier|user|customer|author|file|country"
    r"|currency|color|status|first|last)\b|카테고리|분류|브랜드|판매자|제조사|작성자|저자|고객|파일|국가"
)
_NEVER_AN_ID = re.compile(r"\b(zip|post|postal|area) code|phone|전화|우편|휴대폰|팩스")


def surely_named(role: Role, columns: Sequence[str]) -> list[str]:
    """The columns whose names state the role, the best first."""
    joined = {column: "".join(words_of(column)) for column in columns}
    return [
        column
        for pattern in _SURE[role]
        for column in columns
        if re.fullmatch(pattern, joined[column]) and joined[column] != "postcode"
    ]


def likely_named(role: Role, columns: Sequence[str]) -> list[str]:
    """The columns whose names hint at the role, the best first."""
    spaced = {column: " ".join(words_of(column)) for column in columns}
    # brand_id is some other thing's id, unless the table starts with it and so is about brands.
    leads_with_id = any(re.search(f"(?:{end})$", spaced[columns[0]]) for end in _LIKELY["id"])
    subject = _SOMETHING_ELSE.search(spaced[columns[0]]) if leads_with_id else None

    def is_excluded(name: str) -> bool:
        other = _SOMETHING_ELSE.search(name)
        return bool(
            (other and not (subject and subject[0] == other[0]))
            or (role == "id" and _NEVER_AN_ID.search(name))
            or (role == "url" and re.search(_PICTURE, name))
        )

    return [
        column
        for pattern in _LIKELY[role]
        for column, name in spaced.items()
        if re.search(f"(?:{pattern})$", name) and not is_excluded(name)
    ]
