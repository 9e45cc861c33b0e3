import re
from functools import cache
from zlib import crc32

import numpy as np
import pytest

from dotori.model.semantic import ModelUnavailable
from dotori.vectors.models.files import ModelFiles


@cache
def _why_not(name):
    try:
        ModelFiles(name)
    except ModelUnavailable as error:
        return str(error)
    return None


@pytest.fixture(scope="session")
def model():
    """A real model's name, if it is cached or can be downloaded."""

    def available(name):
        if reason := _why_not(name):
            pytest.skip(reason)
        return name

    return available


class WordVectors:
    """An embedding function that sums a random vector for each word, and knows a few synonyms."""

    SAME = (("automobile", "car"), ("couch", "sofa"))

    def __init__(self, seed=0):
        self.seed = seed
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        words = (re.findall(r"\w+", text.lower()) for text in texts)
        return [sum(map(self.vector, each), np.zeros(256)) for each in words]

    def vector(self, word):
        number = crc32(dict(self.SAME).get(word, word).encode())
        return np.random.default_rng([self.seed, number]).standard_normal(256)


@pytest.fixture
def words():
    return WordVectors()
