"""Simulated shoppers, so that the shop has something to recommend. Each event is labelled so."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from dotori.model.documents import Document
from dotori.model.values import SECONDS_PER_DAY

SHOPPERS = 500
DAYS = 60
PURCHASE_CHANCE = 0.25
INTEREST = 40
"""How many times likelier a shopper is to look at a product that suits their errand."""

ERRANDS = [
    {"Laptops", "Monitors", "Keyboards and mice", "Chargers"},
    {"Laptops", "Bags", "Tablets", "Headphones"},
    {"Chairs", "Lighting", "Monitors", "Speakers"},
    {"Camping", "Bags", "Jackets", "Bottles"},
    {"Shoes", "Smartwatches", "Headphones", "Bottles"},
    {"Cookware", "Kitchen appliances", "Coffee and tea"},
    {"Plants", "Home appliances", "Lighting"},
    {"Paper", "Pens", "Tablets"},
    {"Cameras", "Umbrellas", "Bags", "Chargers"},
]


def simulated_events(products: Sequence[Document], now: float) -> Iterator[dict[str, Any]]:
    """The same events each time, in the days before `now`. Their ids keep them from repeating."""
    random = Random(0)
    appeals = [random.lognormvariate(0, 0.7) for _ in products]
    for shopper in range(SHOPPERS):
        user, errand = f"simulated-{shopper}", random.choice(ERRANDS)
        weights = [
            appeal * (INTEREST if product["category_en"] in errand else 1)
            for product, appeal in zip(products, appeals, strict=True)
        ]
        for visit in range(random.randint(1, 4)):
            basket = f"{user}-{visit}"
            start = now - random.uniform(0.1, DAYS) * SECONDS_PER_DAY
            seen = random.choices(products, weights, k=random.randint(2, 6))
            for minute, product in enumerate(seen):
                is_bought = random.random() < PURCHASE_CHANCE
                yield {
                    "id": f"{basket}-{minute}",
                    "user": user,
                    "item": product["id"],
                    "timestamp": start + 60 * minute,
                    "context": {"simulated": True},
                    **({"type": "purchase", "basket": basket} if is_bought else {"type": "view"}),
                }
