"""The models' size, and what they learn from."""

import numpy as np
import pytest
from helpers import ROOT

from models.generator.material import Material, share
from models.learning import lessons
from scanner.read.vision.vocabulary import evenly_lit


def test_the_models_fit_in_four_megabytes():
    sizes = [path.stat().st_size for path in (ROOT / "models").glob("*.onnx")]
    assert len(sizes) == 3 and sum(sizes) <= 4_000_000


@pytest.mark.parametrize("lesson", [lessons.locator, lessons.marks, lessons.numbers])
def test_a_seed_fixes_the_training_examples(lesson):
    first, again, other = (lesson(np.random.default_rng(seed), Material())[0] for seed in (1, 1, 2))
    assert all(map(np.array_equal, first, again)) and not np.array_equal(first[0], other[0])


def test_light_is_evened_out_for_each_image_and_contrast_is_kept():
    cell = np.full((40, 40, 3), 240, np.uint8)
    cell[:, :20] = 120
    lit = evenly_lit(np.stack([cell, cell // 2])[None])[0]
    assert lit[:, 0, -1, 0].tolist() == [232, 225] and lit[:, 0, 0, 0].tolist() == [116, 112]


def test_the_splits_share_nothing():
    splits = [share(range(21), split) for split in ("train", "calibration", "test")]
    assert all(splits) and sorted(sum(splits, [])) == list(range(21))
