import numpy as np
import pytest

from scanner.geometry.arrays import median


@pytest.mark.parametrize("count", range(1, 6))
def test_median_is_numpys(count):
    values = np.random.default_rng(count).random((count, 2))
    assert median(values) == pytest.approx(np.median(values, axis=0))
