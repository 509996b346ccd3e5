import doctest

import numpy as np
import pytest
from helpers import ROOT

from models.generator.material import Material, share
from models.learning import lessons
from scanner.geometry.arrays import median
from scanner.read.vision.vocabulary import evenly_lit


def test_the_readmes_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "README.md"), module_relative=False)
    assert tried and not failed


def test_the_models_fit_in_five_megabytes():
    sizes = [path.stat().st_size for path in (ROOT / "models").glob("*.onnx")]
    assert len(sizes) == 3 and sum(sizes) <= 5_000_000


@pytest.mark.parametrize("lesson", [lessons.locator, lessons.marks, lessons.numbers])
def test_a_seed_fixes_the_training_examples(lesson):
    first, again, other = (lesson(np.random.default_rng(seed), Material())[0] for seed in (1, 1, 2))
    assert all(map(np.array_equal, first, again)) and not np.array_equal(first[0], other[0])


def test_light_is_evened_out_for_each_image_and_contrast_is_kept():
    cell = np.full((40, 40, 3), 240, np.uint8)
    cell[:, :20] = 120
    lit = evenly_lit(np.stack([cell, cell // 2])[None])[0]
    assert lit[:, 0, -1, 0].tolist() == [232, 225] and lit[:, 0, 0, 0].tolist() == [116, 112]


@pytest.mark.parametrize("count", range(1, 6))
def test_median_is_numpys(count):
    values = np.random.default_rng(count).random((count, 2))
    assert median(values) == pytest.approx(np.median(values, axis=0))


def test_the_splits_share_nothing():
    splits = [share(range(21), split) for split in ("train", "calibration", "test")]
    assert all(splits) and sorted(sum(splits, [])) == list(range(21))
