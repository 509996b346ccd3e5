import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.fusing.weighing import blend, contradict

LOOKS = st.lists(st.tuples(st.floats(0, 1), st.floats(0, 10, allow_subnormal=False)), min_size=1)


def crossed(chance):
    return {1: chance, None: 1 - chance}


@given(LOOKS)
def test_the_outcome_is_no_surer_than_the_surest_look(looks):
    chances, clarities = zip(*looks, strict=True)
    blended = blend([*map(crossed, chances)], clarities)
    assert min(chances) - 1e-9 <= blended[1] <= max(chances) + 1e-9
    assert sum(blended.values()) == pytest.approx(1)


def test_twenty_looks_at_one_smudge_are_one_look():
    assert blend([crossed(0.8)] * 20, [1] * 20) == pytest.approx(crossed(0.8))


def test_one_clear_look_outweighs_any_number_of_poor_ones():
    assert blend([crossed(0.99), *[crossed(0.01)] * 20], [1, *[0.5] * 20])[1] == 0.99


def test_clear_looks_that_disagree_leave_a_doubt():
    assert 0.3 < blend([crossed(1), crossed(0)], [1, 0.95])[1] < 0.7


def test_only_sure_looks_contradict_each_other():
    assert contradict(crossed(0.99), crossed(0.01))
    assert not contradict(crossed(0.99), crossed(0.3))
    assert not contradict(crossed(0.99), crossed(0.96))
