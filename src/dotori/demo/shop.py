"""The documents, pictures and settings of an invented shop, made from the files in sample/."""

from collections.abc import Iterator
from datetime import date, timedelta
from importlib.resources import files
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from dotori.collection import Collection
from dotori.model.documents import Document
from dotori.model.page import PICTURES_FOLDER

FIRST_NUMBER = 1233
OPENING_DAY = date(2025, 3, 1)
PRICE_STEP = 0.18
"""Each larger size costs this much more."""

_PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 120">'
    '<path fill="{backdrop}" d="M0 0h160v120H0z"/><g fill="{paint}" stroke="#33302e" '
    'stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round">{shape}</g></svg>'
)


class _Model(NamedTuple):
    shape: str
    category: str
    brand: str
    name: str
    size: str
    description: str
    price: float


def stock(collection: Collection) -> list[Document]:
    """Fill a collection with the shop, and return the products. A second call changes nothing."""
    drawings = read_sample("drawings")
    products = list(_products(drawings["colors"]))
    # An empty query lists documents as they were added, and the first page should be varied.
    Random(0).shuffle(products)
    documents = [*products, *_help_pages()]
    _draw(collection.folder, {document["image"] for document in documents}, drawings)
    collection.configure(read_sample("settings"))
    collection.add(documents)
    return products


def _products(colors: dict[str, list[str]]) -> Iterator[Document]:
    random = Random(0)
    for department in read_sample("products"):
        for number, model in enumerate(_models(department, random), FIRST_NUMBER):
            color = random.choice(department["colors"])
            korean, english = zip(*map(_both, (model.brand, model.name, model.size)), strict=True)
            yield {
                "id": f"{department['letter']}-{number}",
                "title": " ".join(korean),
                "title_en": "{} {}, {}".format(*english),
                **_translated(
                    description=model.description,
                    department=department["department"],
                    category=model.category,
                    brand=model.brand,
                    color=colors[color][0],
                ),
                "price": _price_tag(model.price * random.uniform(0.9, 1.1)),
                "currency": "KRW",
                "rating": round(random.triangular(3.3, 5, 4.6), 1),
                "in_stock": random.random() < 0.9,
                "date": str(OPENING_DAY + timedelta(days=random.randrange(500))),
                "image": f"{PICTURES_FOLDER}/{model.shape}-{color}.svg",
            }


def _models(department: dict[str, Any], random: Random) -> Iterator[_Model]:
    """Each style in each size, from one brand or two."""
    for shape, kind in department["kinds"].items():
        sizes = enumerate(kind["sizes"])
        for (name, description, price), (step, size) in product(kind["styles"], sizes):
            for brand in random.sample(department["brands"], random.choice([1, 2])):
                sized = price * (1 + PRICE_STEP * step)
                yield _Model(shape, kind["category"], brand, name, size, description, sized)


def _price_tag(won: float) -> int:
    """It ends in a nine, as in 129,000 or 45,900."""
    unit = 10_000 if won > 100_000 else 1_000
    return round(won / unit) * unit - unit // 10


def _help_pages() -> Iterator[Document]:
    for id, page in read_sample("help").items():
        yield {
            "id": id,
            **_translated(title=page["title"], category="도움말 | Help"),
            "text": page["ko"],
            "text_en": page["en"],
            "links": page["links"],
            "image": f"{PICTURES_FOLDER}/help-sky.svg",
        }


def _draw(folder: Path, images: set[str], drawings: dict[str, Any]) -> None:
    (folder / PICTURES_FOLDER).mkdir(exist_ok=True)
    for image in images:
        shape, color = Path(image).stem.split("-")
        _, paint, backdrop = drawings["colors"][color]
        picture = _PICTURE.format(shape=drawings["shapes"][shape], paint=paint, backdrop=backdrop)
        (folder / image).write_text(picture, encoding="utf-8")


def _translated(**fields: str) -> Document:
    """Each field in Korean, and in English under the name that the search page looks for."""
    return {
        name + suffix: text
        for name, texts in fields.items()
        for suffix, text in zip(("", "_en"), _both(texts), strict=True)
    }


def _both(texts: str) -> list[str]:
    return texts.split(" | ")


def read_sample(name: str) -> Any:
    return yaml.safe_load((files("dotori.demo") / "sample" / f"{name}.yaml").read_bytes())
