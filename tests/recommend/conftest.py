import random
import shutil

import pytest

import dotori

KINDS = {"camp": "캠핑 텐트", "cook": "kitchen pan", "desk": "office lamp"}
START = 1_700_000_000


def catalogue():
    return [
        {
            "id": f"{kind}{n}",
            "title": f"{words} {kind}model{n}",
            "kind": kind,
            "seller": f"s{n % 4}",
            "price": 10 * n,
        }
        for kind, words in KINDS.items()
        for n in range(20)
    ]


def purchases():
    """Each user keeps to one kind, and to a region. Low numbers sell best."""
    chance = random.Random(1)
    for user in range(90):
        kind, region = [("camp", "Jeju"), ("cook", "Busan"), ("desk", "Seoul")][user % 3]
        for n in {int(chance.triangular(0, 20, 0)) for _ in range(7)}:
            yield {
                "user": f"u{user}",
                "item": f"{kind}{n}",
                "timestamp": START + chance.randrange(30 * 86_400),
                "basket": f"b{user}",
                "context": {"region": region},
            }


@pytest.fixture(scope="session")
def stocked(tmp_path_factory):
    """Gives a folder with the catalogue and its purchases, trained or not."""
    folders = {}

    def folder(state):
        if state not in folders:
            folders[state] = tmp_path_factory.mktemp(state) / "shop"
            with dotori.open(folders[state]) as shop:
                shop.add(catalogue())
                shop.track(purchases())
                if state == "trained":
                    shop.train()
        return folders[state]

    return folder


@pytest.fixture(params=["untrained", "trained"])
def shop(request, stocked, tmp_path):
    with dotori.open(shutil.copytree(stocked(request.param), tmp_path / "shop")) as opened:
        yield opened
