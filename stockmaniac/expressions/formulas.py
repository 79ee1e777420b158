"""Expressions that are ready to calculate, and their results as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from math import isnan

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import exact
from stockmaniac.accounting.series import Floats
from stockmaniac.expressions import terms
from stockmaniac.expressions.checking import Checker, Level
from stockmaniac.expressions.grammar import ExpressionError, parse
from stockmaniac.expressions.vocabulary import Name, Unit, unknown
from stockmaniac.expressions.watching import Definitions, Scene
from stockmaniac.notation import display
from stockmaniac.notation.numbers import plain

PLAIN_NUMBER = re.compile(r"[0-9]{1,17}(\.[0-9]{1,30})?")
_NUMBERS_IN_TEXT = re.compile(r"(?<![\w.])[0-9.]++(?!\s*%)")
_WRITERS: dict[Unit, Callable[[Decimal], str]] = {
    Unit.RATIO: display.percent,
    Unit.AMOUNT: display.money,
    Unit.QUANTITY: display.quantity,
}


class Use(Enum):
    """What an expression must give."""

    ANY = auto()
    CONDITION = auto()
    LIMIT = auto()


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    term: terms.Term
    names: Mapping[str, Name]
    symbols: Mapping[str, tuple[int, int]]
    """Those of other securities, each with its place in the text."""
    levels: Sequence[Level]

    def values(self, scene: Scene, count: int = 1, written: date | None = None) -> Floats:
        """At the scene's last prices. With `written`, numbers follow the splits since that day."""
        with np.errstate(all="ignore"):
            return self.term.run(terms.Question(scene, count, written))

    def value(self, scene: Scene) -> float:
        return self.values(scene).item()

    def in_words(self, value: float) -> str:
        return in_words(value, self.term.unit, is_private=self.term.size != 0 or self._is_bare)

    @property
    def tells_amounts(self) -> bool:
        """Whether a number in its text may be an amount or a quantity."""
        units = {name.unit for name in self.names.values()}
        return self._is_bare or not units.isdisjoint({Unit.AMOUNT, Unit.QUANTITY})

    @property
    def _is_bare(self) -> bool:
        """A name for a mere number may stand for anything."""
        return self.term.constant is not None and self.term.unit is Unit.NUMBER

    def restated(self, scene: Scene, written: date) -> str:
        """The text as it would be written after the splits since that day."""
        return self.scaled(lambda like: terms.split_factor(like, scene, written))

    def scaled(self, factor_of: Callable[[terms.Term], float]) -> str:
        """The text, with each number that stands for a price or a quantity multiplied."""
        text = self.text
        for start, end, value, like in sorted(self.levels, key=lambda level: -level.start):
            if (factor := factor_of(like)) != 1:
                text = f"{text[:start]}{plain(Decimal(f'{value * factor:.10g}'))}{text[end:]}"
        return text

    def shown(self, scene: Scene | None = None, written: date | None = None) -> str:
        """The text for the screen, where `value > 50000` would give an amount away."""
        text = self.restated(scene, written) if scene and written else self.text
        if self.tells_amounts and display.hides_amounts():
            return without_numbers(text)
        return display.price(Decimal(text)) if PLAIN_NUMBER.fullmatch(text) else text


def without_numbers(text: str) -> str:
    return _NUMBERS_IN_TEXT.sub(display.HIDDEN, text)


@lru_cache(maxsize=20_000)
def formula(text: str, definitions: Definitions, use: Use = Use.ANY) -> Formula:
    """Raises ExpressionError."""
    if use is Use.LIMIT and PLAIN_NUMBER.fullmatch(text) and float(text):  # spares the parser
        price = terms.constant(float(text), Unit.PRICE)
        levels = [Level(0, len(text), float(text), price)]
        return Formula(text, terms.level(float(text), price), {}, {}, levels)
    checker = Checker(dict(definitions))
    check = {Use.ANY: checker.term, Use.CONDITION: checker.condition, Use.LIMIT: checker.limit}
    term = check[use](parse(text))
    return Formula(text, term, checker.names, checker.symbols, checker.levels)


def usable(text: str, definitions: Definitions, use: Use = Use.ANY) -> Formula | None:
    """For a stored text, which may be empty or name what the user no longer has."""
    try:
        return formula(text, definitions, use) if text else None
    except ExpressionError:
        return None


def limit_values(text: str, written: date, scene: Scene, count: int = 1) -> Floats:
    """A stored limit, in today's shares."""
    limit = usable(text, scene.watch.definitions, Use.LIMIT)
    return limit.values(scene, count, written) if limit else unknown(count)


def in_words(value: float, unit: Unit, *, is_private: bool = False) -> str:
    if isnan(value) or abs(value) >= terms.LARGEST:
        return _("unknown")
    if unit is Unit.TRUTH:
        return _("yes") if value else _("no")
    if is_private and display.hides_amounts():
        return display.HIDDEN
    if unit is Unit.PRICE:
        return short_price(value)
    number = exact(value)
    if unit in _WRITERS:
        return _WRITERS[unit](number)
    return display.number_format().trimmed(number, 0, places_for(value))


def short_price(value: float) -> str:
    """A calculated price, without the many places that an average has."""
    if isnan(value) or abs(value) >= terms.LARGEST:
        return display.NOT_KNOWN
    return display.number_format().trimmed(exact(value), 2, places_for(value))


def places_for(value: float) -> int:
    return 2 if abs(value) >= 10 else display.price_places(exact(value))
