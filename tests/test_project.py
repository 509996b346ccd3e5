import doctest

import numpy as np
import pytest
from helpers import ROOT

from models.training import lessons
from models.training.material import Material, share


def test_the_readmes_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "README.md"), module_relative=False)
    assert tried and not failed


def test_the_models_fit_in_three_megabytes():
    sizes = [path.stat().st_size for path in (ROOT / "models").glob("*.onnx")]
    assert len(sizes) == 3 and sum(sizes) <= 3_000_000


@pytest.mark.parametrize("lesson", [lessons.locator, lessons.marks, lessons.numbers])
def test_a_seed_fixes_the_training_examples(lesson):
    first, again, other = (lesson(np.random.default_rng(seed), Material())[0] for seed in (1, 1, 2))
    assert all(map(np.array_equal, first, again)) and not np.array_equal(first[0], other[0])


def test_the_splits_share_nothing():
    splits = [share(range(21), split) for split in ("train", "calibration", "test")]
    assert all(splits) and sorted(sum(splits, [])) == list(range(21))
