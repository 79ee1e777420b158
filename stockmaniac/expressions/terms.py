"""What the parts of an expression calculate.

Every part gives an array: its value at each of a scene's last prices. So one calculation serves a
table's cell and a replay of years. NaN is unknown; true is 1 and false is 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.indicators import difference
from stockmaniac.accounting.series import Floats, Series
from stockmaniac.expressions.vocabulary import NAMES, Name, Unit, unknown
from stockmaniac.expressions.watching import Scene, Watch

LARGEST = 1e18


class Question(NamedTuple):
    scene: Scene
    length: int
    written: date | None
    """Prices and quantities that are given as numbers follow the splits since this day."""


Run = Callable[[Question], Floats]
Operation = Callable[..., Floats]


@dataclass(frozen=True, slots=True)
class Term:
    run: Run
    unit: Unit
    size: int | None = 0
    """The power with which it grows with the holding, or None if that is mixed. Only at 0 does it
    give no amount away."""
    symbol: str = ""
    """Whose price it is, if not the scene's own."""
    constant: float | None = None
    is_percentage: bool = False
    """Whether people think of it in percent, so that 5 beside it is a slip for 5%."""


def compared(test: np.ufunc) -> Operation:
    def operation(left: Floats, right: Floats) -> Floats:
        gap = difference(left, right)
        truths: Floats = test(gap, 0) + 0 * gap
        return truths

    return operation


def both(left: Floats, right: Floats) -> Floats:
    """False and unknown is false."""
    return np.where((left == 0) | (right == 0), 0, left * right)


def either(left: Floats, right: Floats) -> Floats:
    """True or unknown is true."""
    return np.where((left == 1) | (right == 1), 1, left + right)


def bounded(values: Floats) -> Floats:
    return np.where(np.abs(values) < LARGEST, values, np.nan)


OPERATIONS: dict[str, Operation] = {
    "+": lambda left, right: difference(left, -right),
    "-": difference,
    "*": lambda left, right: bounded(left * right),
    "/": lambda left, right: bounded(left / right),
    "<": compared(np.less),
    "<=": compared(np.less_equal),
    ">": compared(np.greater),
    ">=": compared(np.greater_equal),
    **dict.fromkeys(("=", "=="), compared(np.equal)),
    **dict.fromkeys(("!=", "<>"), compared(np.not_equal)),
    "and": both,
    "or": either,
    "min": np.minimum,
    "max": np.maximum,
}


def constant(value: float, unit: Unit) -> Term:
    return Term(lambda question: np.full(question.length, value), unit, constant=value)


def applied(operation: Operation, unit: Unit, size: int | None, *parts: Term) -> Term:
    """Of constants it is a constant."""
    if all(part.constant is not None for part in parts):
        with np.errstate(all="ignore"):
            return constant(operation(*(np.array([p.constant]) for p in parts)).item(), unit)
    runs = [part.run for part in parts]
    symbol = next((part.symbol for part in parts if part.unit is Unit.PRICE), "")
    return Term(lambda question: operation(*[run(question) for run in runs]), unit, size, symbol)


def named(name: Name) -> Term:
    def run(question: Question) -> Floats:
        scene = question.scene
        if name.name in scene.pending or name.name not in scene.watch.once(_permitted_names):
            return unknown(question.length)
        scene.pending.add(name.name)
        try:
            return name.values(scene, question.length)
        finally:
            scene.pending.remove(name.name)

    size = int(name.unit in {Unit.AMOUNT, Unit.QUANTITY})
    return Term(run, name.unit, size, is_percentage=name.unit is Unit.RATIO)


def of_another(term: Term, symbol: str) -> Term:
    """The term for the security of that symbol, on the days of the scene's own prices."""

    def run(question: Question) -> Floats:
        watch, days = question.scene.watch, question.scene.days(question.length)
        security = watch.security_named(symbol)
        if security is None:
            return unknown(question.length)
        other = watch.scene(security)
        known = other.prices.days[max(other.prices.last_index(days[0]), 0) :]
        if not len(known):
            return unknown(question.length)
        return Series(known, term.run(Question(other, len(known), None))).at(days)

    return replace(term, run=run, symbol=symbol)


def crossing(lower: Term, upper: Term) -> Term:
    """True where the first is above the second, and was not at the price before."""

    def run(question: Question) -> Floats:
        longer = question._replace(length=question.length + 1)
        is_above = OPERATIONS[">"](lower.run(longer), upper.run(longer))
        return is_above[1:] * (1 - is_above[:-1])

    return Term(run, Unit.TRUTH)


def level(value: float, like: Term) -> Term:
    """A number that stands for a price or a quantity, and so follows splits."""

    def run(question: Question) -> Floats:
        factor = split_factor(like, question.scene, question.written)
        return np.full(question.length, value * factor)

    return Term(run, like.unit, symbol=like.symbol)


def split_factor(like: Term, scene: Scene, written: date | None) -> float:
    """What a price or quantity of that day must be multiplied by."""
    watch = scene.watch
    security = watch.security_named(like.symbol) if like.symbol else scene.security.pk
    if not (written and security and security in watch.ledger.terms.splits):
        return 1
    ratio = float(watch.split_since(security, written))
    return ratio if like.unit is Unit.QUANTITY else 1 / ratio


def _permitted_names(watch: Watch) -> frozenset[str]:
    return frozenset(each.name for each in NAMES.permitted(watch.user.permitted))
