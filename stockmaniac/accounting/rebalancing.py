"""Holdings by category, and the trades that would bring the categories to their targets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.money import ONE, ZERO, exact, rounded
from stockmaniac.accounting.series import Floats

UNASSIGNED = ""
Shares = Mapping[str, Decimal]
"""Parts of a whole, by category, where 0.05 is 5%."""

_MOST_ROUNDS = 500
_NEAR_ENOUGH = 1e-4


class Stake(NamedTuple):
    """A position or a cash account, and how it divides. Its weights add up to 1."""

    value: Decimal
    weights: Shares


class Trades(NamedTuple):
    """What to buy (+) or sell (-), in the base currency."""

    of_stakes: list[Decimal]
    unplaced: dict[str, Decimal]
    """For categories in which nothing is held that could be bought."""
    after: dict[str, Decimal]
    """Each category's value afterwards. A mixed fund can keep it from its target."""


def completed(weights: Shares) -> Shares:
    """The weights, with what they leave over as unassigned."""
    rest = ONE - sum(weights.values())
    return {**weights, UNASSIGNED: rest} if rest > 0 else weights


def by_category(stakes: Sequence[Stake]) -> dict[str, Decimal]:
    """The value in each."""
    values: dict[str, Decimal] = defaultdict(Decimal)
    for value, weights in stakes:
        for category, weight in weights.items():
            values[category] += value * weight
    return dict(values)


def full_targets(values: Mapping[str, Decimal], targets: Shares) -> Shares:
    """Categories without a target share what the targets leave over, as they stand."""
    rest = ONE - sum(targets.values())
    others = {name: max(value, ZERO) for name, value in values.items() if name not in targets}
    total = sum(others.values())
    if not total:
        return completed({**others, **targets})
    return {**targets, **{name: rest * value / total for name, value in others.items()}}


def to_targets(values: Mapping[str, Decimal], targets: Shares, cash: Decimal) -> dict[str, Decimal]:
    """What each category must gain or lose, once that cash has been added."""
    total = sum(values.values(), cash)
    return {name: share * total - values.get(name, ZERO) for name, share in targets.items()}


def with_cash_only(
    values: Mapping[str, Decimal], targets: Shares, cash: Decimal
) -> dict[str, Decimal]:
    """The same without selling: cash lifts the furthest below target until it meets the next."""
    lifted = {name: share for name, share in targets.items() if share}
    while True:
        level = sum((values.get(name, ZERO) for name in lifted), cash) / sum(lifted.values())
        changes = {name: share * level - values.get(name, ZERO) for name, share in lifted.items()}
        below = {name: share for name, share in lifted.items() if changes[name] > 0}
        if len(below) in {0, len(lifted)}:
            return {name: max(changes.get(name, ZERO), ZERO) for name in targets}
        lifted = below


def cash_to_restore(values: Mapping[str, Decimal], targets: Shares) -> Decimal | None:
    """The least new cash that meets every target without a sale, if any amount can."""
    if any(value > 0 and not targets.get(name) for name, value in values.items()):
        return None
    level = max(values.get(name, ZERO) / share for name, share in targets.items() if share)
    return level - sum(values.values())


def trades(stakes: Sequence[Stake], changes: Mapping[str, Decimal]) -> Trades:
    """Spread each category's change over what it holds, in proportion. Shorts and debts stay."""
    names = list(changes)
    weights = np.array([[float(stake.weights.get(name, 0)) for name in names] for stake in stakes])
    held = np.array([max(float(stake.value), 0) for stake in stakes])
    present, wanted = held @ weights, np.array([float(changes[name]) for name in names])
    placed = np.where(present > 0, wanted, 0)
    if (wanted >= 0).all():
        amounts = _fitted(held, weights, placed)
    else:
        amounts = _fitted(held, weights, (present + placed).clip(0)) - held
    of_stakes = [rounded(exact(amount)) for amount in amounts.tolist()]
    unplaced = {
        name: rounded(changes[name])
        for name, amount in zip(names, present, strict=True)
        if not amount and rounded(changes[name])
    }
    afterwards = [Stake(s.value + t, s.weights) for s, t in zip(stakes, of_stakes, strict=True)]
    afterwards += [Stake(amount, {name: ONE}) for name, amount in unplaced.items()]
    return Trades(of_stakes, unplaced, by_category(afterwards))


def _fitted(sizes: Floats, weights: Floats, goals: Floats) -> Floats:
    """Scale each stake by how far its categories are off, until nothing moves.

    One round is exact unless a stake lies in several categories. No size can turn negative, and
    the sizes always add up to the goals.
    """
    for _ in range(_MOST_ROUNDS):
        present = sizes @ weights
        factors = np.divide(goals, present, out=np.zeros(len(goals)), where=present > 0)
        sizes, before = sizes * (weights @ factors), sizes
        if abs(sizes - before).max() < _NEAR_ENOUGH:
            break
    return sizes
