"""Weighs several looks at one cell.

Looks at one smudge share their errors, so they are averaged and never multiplied: the outcome is
no surer than the surest look, and clear looks that disagree leave a doubt.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

Value = TypeVar("Value")

WORTH_WEIGHING = 0.75  # of the best look's clarity
STEEPNESS = 8  # a look that is a tenth less clear counts for under half
SURE = 0.95  # the chance from which one look can contradict another


def shares(clarities: Sequence[float]) -> list[float]:
    """Returns each look's share in the outcome. Clarity is on any scale that starts at 0."""
    best = max(clarities)
    relative = [clarity / best if best else 1 for clarity in clarities]
    weights = [each**STEEPNESS if each >= WORTH_WEIGHING else 0 for each in relative]
    return [weight / sum(weights) for weight in weights]


def blend(looks: Sequence[Mapping[Value, float]], clarities: Sequence[float]) -> dict[Value, float]:
    """Returns each value's chance, from its chance in each look."""
    blended: dict[Value, float] = defaultdict(float)
    for look, share in zip(looks, shares(clarities), strict=True):
        for value, chance in look.items() if share else ():
            blended[value] += share * chance
    return dict(blended)


def likeliest(chances: Mapping[Value, float]) -> Value:
    return max(chances, key=chances.__getitem__)


def contradict(one: Mapping[Value, float], other: Mapping[Value, float]) -> bool:
    """Whether two looks are sure of different values."""
    surest = min(max(one.values()), max(other.values()))
    return surest >= SURE and likeliest(one) != likeliest(other)
