"""The names and the windows that expressions can use."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

import numpy as np
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounting import indicators
from stockmaniac.accounting.prices import FRESH_DAYS
from stockmaniac.accounting.series import Floats
from stockmaniac.accounting.splits import ratios_until
from stockmaniac.expressions.watching import Scene
from stockmaniac.registry.hooks import Hook

LONGEST_WINDOW = 2600


class Unit(Enum):
    TRUTH = auto()
    NUMBER = auto()
    RATIO = auto()
    PRICE = auto()
    QUANTITY = auto()
    AMOUNT = auto()


@dataclass(frozen=True)
class Name:
    name: str
    unit: Unit
    meaning: StrOrPromise
    values: Callable[[Scene, int], Floats]
    """At so many of the scene's last prices. NaN is unknown."""
    follows_others: bool = False
    """Whether another security's quote can change it."""


@dataclass(frozen=True)
class Window:
    unit: Unit
    meaning: StrOrPromise
    values: Callable[[Floats, int, int], Floats]
    usual: int


NAMES = Hook[Name]()
"""A name of a plugin that the user may not use is unknown."""

WINDOWS = {
    "sma": Window(Unit.PRICE, _("The average of so many closes"), indicators.sma, 50),
    "ema": Window(Unit.PRICE, _("Their exponential average"), indicators.ema, 20),
    "high": Window(Unit.PRICE, _("The highest of them, with today’s"), indicators.highest, 250),
    "low": Window(Unit.PRICE, _("The lowest of them, with today’s"), indicators.lowest, 20),
    "rsi": Window(Unit.NUMBER, _("Wilder’s relative strength, 0 to 100"), indicators.rsi, 14),
    "change": Window(Unit.RATIO, _("The change over so many closes"), indicators.change, 5),
}


def unknown(count: int) -> Floats:
    return np.full(count, np.nan)


def day_changes(scene: Scene, count: int) -> Floats:
    """As in the positions table, an old price or one after a gap has none."""
    changes = indicators.change(scene.prices.values, 1, count)
    days = scene.prices.days[-count - 1 :]
    changes[indicators.last(np.subtract(days[1:], days[:-1], dtype=float), count) > FRESH_DAYS] = (
        np.nan
    )
    if len(days) and scene.day.toordinal() - days[-1] > FRESH_DAYS:
        changes[-1] = np.nan
    return changes


def _booked(scene: Scene, count: int, figure: str) -> Floats:
    positions = scene.positions
    return np.array(
        [
            float(sum(getattr(step, figure) for each in positions if (step := each.on(day))))
            for day in map(date.fromordinal, scene.days(count).tolist())
        ]
    )


def _quantities(scene: Scene, count: int) -> Floats:
    quantities, watch = _booked(scene, count, "quantity"), scene.watch
    if splits := watch.ledger.terms.splits.get(scene.security.pk):
        quantities *= ratios_until(splits, scene.days(count), watch.day)
    return quantities


def _costs(scene: Scene, count: int) -> Floats:
    return _booked(scene, count, "cost")


def _unit_costs(scene: Scene, count: int) -> Floats:
    units = _quantities(scene, count) * float(scene.security.multiplier)
    return _booked(scene, count, "local_cost") / np.where(units == 0, np.nan, units)


def _values(scene: Scene, count: int) -> Floats:
    terms, security = scene.watch.ledger.terms, scene.security
    days = map(date.fromordinal, scene.days(count).tolist())
    rates = np.array([float(terms.rates.on(d, security.currency, terms.base).value) for d in days])
    units = _quantities(scene, count) * float(security.multiplier)
    return np.where(units == 0, 0, units * scene.closes(count) * rates)


def _gains(scene: Scene, count: int) -> Floats:
    return _values(scene, count) - _costs(scene, count)


def _weights(scene: Scene, count: int) -> Floats:
    watch, days = scene.watch, scene.days(count)
    if days[0] == watch.day.toordinal():
        wholes = np.array([float(watch.holdings.value.amount)])
    else:
        timeline = watch.ledger.timeline(watch.day)
        wholes = timeline.values.take(days - timeline.start.toordinal(), mode="clip")
    return _values(scene, count) / np.where(wholes > 0, wholes, np.nan)


for _name in (
    Name("price", Unit.PRICE, _("The latest price, in the security’s currency"), Scene.closes),
    Name("change", Unit.RATIO, _("Its change from the trading day before"), day_changes),
    Name("quantity", Unit.QUANTITY, _("The shares held; negative for a short"), _quantities),
    Name("value", Unit.AMOUNT, _("Their value, in the base currency"), _values),
    Name("cost", Unit.AMOUNT, _("Their cost, in the base currency"), _costs),
    Name("gain", Unit.AMOUNT, _("Value less cost"), _gains),
    Name("unit_cost", Unit.PRICE, _("The cost of one share, in its currency"), _unit_costs),
    Name(
        "weight", Unit.RATIO, _("The value as a part of the whole"), _weights, follows_others=True
    ),
):
    NAMES.add(_name, plugin=None)
