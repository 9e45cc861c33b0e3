"""A released name stays for good, so each is listed in `promised.txt`, and none gets out unseen."""

import pytest

from tests.surface.listing import promised, surface


@pytest.fixture(scope="module")
def names():
    return surface()


def test_every_promised_name_is_still_there(names):
    assert sorted(promised() - names) == [], "Users rely on these. Keep them working."


def test_nothing_is_public_by_accident(names):
    advice = "Make these private, or document them and run: python -m tests.surface.listing"
    assert sorted(names - promised()) == [], advice
