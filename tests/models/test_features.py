import random

import numpy as np
import pytest

from paperlode.models.features import TokenFeatures
from paperlode.text.tokens import tokenize

BUCKETS = {"word": 5000, "lower": 5000, "prefix2": 300, "suffix3": 300, "shape": 1000, "spacing": 200}


def hashes(text, name):
    return TokenFeatures(tokenize(text)).hashes(name).tolist()


@pytest.mark.parametrize(
    ("name", "same", "other"),
    [
        ("word", "Élan Élan", "élan"),
        ("lower", "ÉLAN élan", "elan"),
        ("prefix2", "Nature nap", "net"),
        ("suffix3", "parsing RING", "rang"),
        ("shape", "Smith Jones", "McCoy"),
        ("spacing", "a b", "c."),
    ],
)
def test_what_each_feature_tells_apart(name, same, other):
    first, second, third, *_ = hashes(f"{same} {other}", name)
    assert first == second != third


def test_ids_do_not_depend_on_the_text_around():
    choose = random.Random(0).choices
    for _ in range(50):
        before, text = ("".join(choose("aB3 .é著\U0001f600", k=size)) for size in choose(range(300), k=2))
        alone = TokenFeatures(tokenize(text)).ids(BUCKETS)
        together = TokenFeatures(tokenize(f"{before} {text}")).ids(BUCKETS)
        assert np.array_equal(together[len(together) - len(alone) :], alone)
        assert ((alone >= 0) & (alone < sum(BUCKETS.values()))).all()
