"""Searches for the likeliest sheet, weighing the ink against the rules and the written sums."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from scanner.rules.sheet import Cells

from .evidence import Chances

FAINTEST = 3e-4  # a reading with less chance than this is not considered, whatever it would mend
NEGLIGIBLE = 1e-4  # nor is a sheet that can at best have this share of the best one's weight
MOST_SHEETS = 400

Changes = frozenset[tuple[str, int | None]]  # how a sheet differs from what the ink alone says


def weigh(
    ink: Mapping[str, Chances], plausibility: Callable[[Cells], float]
) -> tuple[dict[str, int | None], dict[str, Chances]]:
    """The likeliest cells, and each cell's chances once everything is taken into account.

    The search starts from the ink and changes one cell at a time, going on from the best sheets
    so far. It so meets every rival explanation that matters without trying all combinations.
    `plausibility` is at most 1.
    """
    plain = {name: max(chances, key=chances.__getitem__) for name, chances in ink.items()}
    odds = {
        (name, value): chance / chances[plain[name]]
        for name, chances in ink.items()
        for value, chance in chances.items()
        if value != plain[name] and chance >= FAINTEST
    }
    odds = dict(sorted(odds.items(), key=lambda item: -item[1])[: MOST_SHEETS // 4])

    ink_odds: dict[Changes, float] = {frozenset(): 1.0}
    weights: dict[Changes, float] = {frozenset(): plausibility(plain)}
    waiting, best = set(weights), weights[frozenset()]
    while waiting and len(weights) < MOST_SHEETS:
        changes = max(waiting, key=weights.__getitem__)
        waiting.remove(changes)
        if weights[changes] < 0.03 * best:
            break
        changed = dict(changes)
        for (name, value), ratio in odds.items():
            if ink_odds[changes] * ratio < NEGLIGIBLE * best:
                break
            if name not in changed and (rival := changes | {(name, value)}) not in weights:
                ink_odds[rival] = ink_odds[changes] * ratio
                weights[rival] = ink_odds[rival] * plausibility(plain | changed | {name: value})
                waiting.add(rival)
                best = max(best, weights[rival])

    total = sum(weights.values())
    # What was too faint to consider, or is no reading at all, stays in doubt.
    considered = {name: sum(c for c in ink[name].values() if c >= FAINTEST) for name in ink}
    shares: dict[str, Chances] = {n: defaultdict(float, {plain[n]: considered[n]}) for n in ink}
    for changes, weight in weights.items():
        for name, value in changes:
            shares[name][value] += considered[name] * weight / total
            shares[name][plain[name]] -= considered[name] * weight / total
    return plain | dict(max(weights, key=weights.__getitem__)), shares
