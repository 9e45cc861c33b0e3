"""The files, collections and site that the docs take for granted."""

import json
import shutil

import pytest

import dotori
from tests.servers import static_site

KINDS = [
    "가벼운 노트북 laptop",
    "gaming laptop",
    "desk lamp",
    "wireless headphones",
    "leather sofa",
]
HANDBOOK = {
    "network.md": "# Network\n\n## Cables\n\nAsk at the desk for a cable.\n\n"
    "## Resetting the router\n\nIf the wireless router hangs, hold its button for ten seconds.",
    "leave.md": "# Leave\n\nEveryone has 25 days of paid leave each year.",
    "salaries.md": "# Salaries\n\nThe salary bands are reviewed in March.",
}
IDS = ["A-1234", *(f"B-{number}" for number in range(1, 20))]
FILES = {
    "products.csv": "상품코드,title,brand,price,stock,rating\n"
    + "".join(
        f"{id},{KINDS[n % 5]} {n},{'Hana' if n % 2 else 'Duri'},{990 - 20 * n},5,{3 + n % 3}\n"
        for n, id in enumerate(IDS)
    ),
    "orders.csv": "order_id,user,sku,date\n"
    + "".join(
        f"{n // 2},u{n // 2 % 7},{IDS[n * n % 13]},2025-01-{1 + n // 2:02}\n" for n in range(40)
    ),
    "players.csv": "version,retention_7\n" + "a,1\na,0\nb,1\nb,0\n" * 50,
    "queries.jsonl": json.dumps({"_id": "q1", "text": "laptop"}) + "\n",
    "qrels.tsv": "query-id\tcorpus-id\tscore\nq1\tA-1234\t1\n",
    "citations.tsv": "a\tb\nb\tc\n",
    "settings.json": '{"k1": 1.3}',
    "synonyms.txt": "tv, television\n",
    "var/log/app.log": "2025-01-01 09:00:00 ERROR The disk is full\n",
    "public/index.html": "<title>Help</title><p>Welcome.",
    "notes/plan.md": "# Plan",
    **{f"handbook/{name}": text for name, text in HANDBOOK.items()},
}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("site") / "docs").mkdir()
    (folder / "index.html").write_text("<title>Routers</title><p>Hold to reset the router.")
    with static_site(folder.parent) as site:
        yield site


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """A reader's folder, with the files and the collections `shop` and `papers`."""
    desk = tmp_path_factory.mktemp("desk")
    for name, text in FILES.items():
        (desk / name).parent.mkdir(parents=True, exist_ok=True)
        (desk / name).write_text(text, "utf-8")
    with dotori.open(desk / "shop") as shop:
        shop.load(desk / "products.csv")
        shop.track(desk / "orders.csv")
    shutil.copytree(desk / "shop", desk / "papers")
    return desk
