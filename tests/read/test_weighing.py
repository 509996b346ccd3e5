"""The two quick searches agree with trying everything."""

from itertools import pairwise, product

import numpy as np
import pytest

from scanner.read.interpret.weigh import weigh
from scanner.read.vision.classify import TEXTS, text_chances
from scanner.read.vision.vocabulary import SYMBOLS


@pytest.mark.parametrize("seed", range(10))
def test_the_search_agrees_with_trying_every_sheet(seed):
    rng = np.random.default_rng(seed)
    ink = {
        name: dict(zip(rng.permutation(6)[:3].tolist(), rng.dirichlet([4, 0.3, 0.3]), strict=True))
        for name in "abcd"
    }

    def plausibility(cells):
        return 0.1 ** sum(cells[left] >= cells[right] for left, right in pairwise("abcd"))

    sheets = [dict(zip(ink, values, strict=True)) for values in product(*ink.values())]
    weights = [plausibility(s) * np.prod([ink[name][s[name]] for name in ink]) for s in sheets]
    cells, chances = weigh(ink, plausibility)
    assert cells == sheets[np.argmax(weights)]
    for name, value in cells.items():
        exact = np.average([sheet[name] == value for sheet in sheets], weights=weights)
        assert chances[name][value] == pytest.approx(exact, abs=0.03)


def test_text_chances_equal_the_sum_over_every_path():
    columns = np.random.default_rng(0).dirichlet(np.ones(len(SYMBOLS) + 1), 4)
    expected = dict.fromkeys(TEXTS, 0.0)
    for path in product(range(len(SYMBOLS) + 1), repeat=4):
        text = "".join(SYMBOLS[s - 1] for i, s in enumerate(path) if s and path[i - 1 : i] != (s,))
        if text in expected:
            expected[text] += columns[range(4), path].prod()
    assert text_chances(columns[None])[0] == pytest.approx(list(expected.values()))
