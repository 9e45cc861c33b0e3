"""The names that logs give to the columns of an event, and to its types."""

import re

from dotori.model.events import EventType
from dotori.tables.names import words_of

_KEY = "(id|no|number|code|key|sku)"
_KOREAN_KEY = "(id|아이디|번호|코드)"
_ITEM = "item|product|movie|film|book|article|track|song|video|content|doc|document|goods|stock"
_USER = "user|customer|member|visitor|client|reviewer|account|shopper"

# For each role, patterns for a column's words run together, from the surest down.
_PATTERNS = {
    "item": (
        "item",
        f"({_ITEM}){_KEY}|(상품|제품|품목|아이템|영화|도서|콘텐츠){_KOREAN_KEY}",
        "sku|asin|isbn|iid|품번|(lineitem|variant)sku",
        f"{_ITEM}|상품|제품|품목|아이템|영화",
    ),
    "user": (
        "user",
        f"({_USER}){_KEY}|(사용자|고객|회원|유저){_KOREAN_KEY}",
        f"{_USER}|uid|username|distinctid|사용자|고객|회원|유저",
    ),
    "type": (
        "event(type|name)?|(behaviou?r|action|interaction)(type)?|이벤트|행동(유형)?",
        "type|유형",
    ),
    "timestamp": (
        "timestamp",
        "(event|invoice|order|purchase|transaction|review|unixreview)(date|time|datetime|timestamp)"
        "|(주문|구매|결제|거래|이벤트)(일시|일자|일|시각|시간|날짜)",
        "ts|datetime|(created|occurred|ordered|purchased|rated)at|일시|시각",
        "date|날짜|일자",
        "time",
    ),
    "rating": ("rating", "(book|movie|user|review|star)rating|stars|overall|평점|별점", "score"),
    "quantity": ("(lineitem|order)?(quantity|qty)|(주문|구매)?수량",),
    "value": ("value|revenue|amount|linetotal|(주문|결제|구매)?금액",),
    "price": ("(unit|lineitem)?price|단가|가격|판매가",),
    "duration": ("duration|dwell(time)?|체류시간",),
    "basket": (
        f"basket|(basket|order|invoice|transaction|receipt){_KEY}|(주문|거래|영수증){_KOREAN_KEY}",
        "order|invoice",
    ),
    "request_id": ("requestid",),
    "id": ("eventid", "id"),
}
ROLES = tuple(_PATTERNS)

_CONTEXT = re.compile("country|region|city|device|platform|channel|국가|지역|기기|채널")

_TYPE_NAMES: dict[EventType, str] = {
    "view": "view viewed pageview pv viewitem productview detailpageview 조회",
    "click": "click clicked selectitem 클릭",
    "cart": "cart addtocart addedtocart 장바구니 담기",
    "purchase": "purchase purchased buy bought order transaction 구매 주문 결제",
    "rate": "rate rated rating review 평가 평점",
    "dislike": "dislike disliked 싫어요",
    "return": "return returned refund cancel 반품 환불 취소",
}
_TYPES = {name: type for type, names in _TYPE_NAMES.items() for name in names.split()}


def column_for(role: str, columns: list[str]) -> str | None:
    patterns = _PATTERNS[role]
    return next((c for p in patterns for c in columns if re.fullmatch(p, _joined(c))), None)


def is_context(column: str) -> bool:
    return column.startswith("context.") or bool(_CONTEXT.fullmatch(_joined(column)))


def type_named(name: str) -> str:
    """Dotori's name for a type, or the given one if it is none that logs usually have."""
    return _TYPES.get(_joined(name), name)


def _joined(name: str) -> str:
    return "".join(words_of(name))
