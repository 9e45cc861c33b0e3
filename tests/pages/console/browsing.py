"""Finding things in the console as its reader does."""

from urllib.parse import quote


def show(page, collection, screen):
    """Go to an address, and wait until all of it has loaded."""
    page.evaluate(
        """hash => new Promise((shown) => {
            addEventListener("hashchange", () => shown(), { once: true });
            if (location.hash === hash) shown();
            location.hash = hash;
        })""",
        f"#/{quote(collection)}/{screen}",
    )
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).click()


def row(within, text):
    return within.get_by_role("row").filter(has_text=text)
