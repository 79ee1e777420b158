"""From a parsed expression to a term, refusing what makes no sense."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.expressions import terms
from stockmaniac.expressions.grammar import ExpressionError, parse
from stockmaniac.expressions.terms import OPERATIONS, Term, applied
from stockmaniac.expressions.vocabulary import LONGEST_WINDOW, NAMES, WINDOWS, Name, Unit

DEEPEST = 40
MOST_PARTS = 400
EXAMPLES = {
    "crosses_above": "crosses_above(price, sma(50))",
    "crosses_below": "crosses_below(price, sma(50))",
    "min": "min(price, sma(50))",
    "max": "max(price, sma(50))",
    "abs": "abs(change)",
    "price": 'price("SPY")',
    **{name: f"{name}({window.usual})" for name, window in WINDOWS.items()},
}
"""Each function, as it is used."""

_SCALARS = (Unit.NUMBER, Unit.RATIO)
Node = Any  # a tree of lark's, whose children the grammar fixes for each kind


class Level(NamedTuple):
    """Where a number stands for a price or a quantity."""

    start: int
    end: int
    value: float
    like: Term


@dataclass
class Checker:
    """Checks one expression, and notes what it uses. Each method is a rule of the grammar."""

    definitions: Mapping[str, str]
    names: dict[str, Name] = field(default_factory=dict)
    symbols: dict[str, tuple[int, int]] = field(default_factory=dict)
    levels: list[Level] = field(default_factory=list)
    _inside: dict[str, Node] = field(default_factory=dict)
    _depth: int = 0
    _parts: int = 0

    def term(self, node: Node) -> Term:
        self._depth += 1
        self._parts += 1
        if self._depth > DEEPEST:
            raise _error(_("This is nested more than %d deep.") % DEEPEST, node)
        if self._parts > MOST_PARTS:
            raise _error(_("This has more than %d parts in all.") % MOST_PARTS, node)
        rule: Callable[..., Term] = getattr(self, f"_{node.data}")
        term = rule(node, *node.children)
        self._depth -= 1
        return term

    def figure(self, node: Node) -> Term:
        term = self.term(node)
        if term.unit is Unit.TRUTH:
            raise _error(_("A number is needed here, and this is a condition."), node)
        return term

    def condition(self, node: Node) -> Term:
        term = self.term(node)
        if term.unit is not Unit.TRUTH:
            raise _error(_("A condition is needed here, such as price > 100."), node)
        return term

    def limit(self, node: Node) -> Term:
        term = self.figure(node)
        if term.unit not in {Unit.PRICE, Unit.NUMBER} or term.size != 0:
            raise _error(_("A price is needed here, such as 95 or sma(200) * 90%."), node)
        if term.constant is not None and not term.constant > 0:
            raise _error(_("A price must be above zero."), node)
        return self._matched(node, term, Term(term.run, Unit.PRICE))

    def _bracketed(self, node: Node, inner: Node) -> Term:
        return self.term(inner)

    def _number(self, node: Node, digits: str, percent: str = "") -> Term:
        if float(digits) >= terms.LARGEST:
            raise _error(_("This number is too large."), node)
        if percent:
            return terms.constant(float(digits) / 100, Unit.RATIO)
        return terms.constant(float(digits), Unit.NUMBER)

    def _symbol(self, node: Node, text: str) -> Term:
        raise _error(_("A symbol belongs in a function, such as %s.") % EXAMPLES["price"], node)

    def _name(self, node: Node, word: str) -> Term:
        names = {each.name: each for each in NAMES}
        if word in names:
            self.names[str(word)] = names[word]
            return terms.named(names[word])
        if word in self.definitions:
            return self._defined(node, str(word))
        if word in EXAMPLES:
            raise _misused(word, node)
        message = _("There is no name “%s”.") % word
        raise _error(message + suggestion(word, [*names, *self.definitions, *EXAMPLES]), node)

    def _defined(self, node: Node, word: str) -> Term:
        if word in self._inside:
            raise _error(_("“%s” is defined by itself.") % word, node)
        self._inside[word] = node
        try:
            return self.term(parse(self.definitions[word]))
        except ExpressionError as error:
            raise _error(error.message, node) from None
        finally:
            del self._inside[word]

    def _sign(self, node: Node, sign: str, inner: Node) -> Term:
        term = self.figure(inner)
        return applied(np.negative, term.unit, term.size, term) if sign == "-" else term

    def _denied(self, node: Node, word: str, inner: Node) -> Term:
        return applied(lambda truths: 1 - truths, Unit.TRUTH, 0, self.condition(inner))

    def _logic(self, node: Node, left: Node, word: str, right: Node) -> Term:
        return applied(OPERATIONS[word], Unit.TRUTH, 0, self.condition(left), self.condition(right))

    def _compared(self, node: Node, left: Node, sign: str, right: Node) -> Term:
        return applied(OPERATIONS[sign], Unit.TRUTH, 0, *self._rivals(left, right))

    def _added(self, node: Node, left: Node, sign: str, right: Node) -> Term:
        first, second = self._alike(left, right)
        units = {first.unit, second.unit} - {Unit.NUMBER}
        if len(units) > 1 and Unit.RATIO in units:
            message = _("A percentage cannot be added to this. Multiply, as in price * 95%.")
            raise _error(message, left if first.unit is Unit.RATIO else right)
        unit = units.pop() if len(units) == 1 else Unit.NUMBER
        size = first.size if first.size == second.size else None
        return applied(OPERATIONS[sign], unit, size, first, second)

    def _multiplied(self, node: Node, left: Node, sign: str, right: Node) -> Term:
        first, second = self.figure(left), self.figure(right)
        size = None
        if first.size is not None and second.size is not None:
            size = first.size + (second.size if sign == "*" else -second.size)
        unit = (_product if sign == "*" else _quotient)(first.unit, second.unit)
        return applied(OPERATIONS[sign], unit, size, first, second)

    def _call(self, node: Node, word: str, *arguments: Node) -> Term:
        match str(word), arguments:
            case "abs", [inner]:
                term = self.figure(inner)
                absolute = applied(np.abs, term.unit, term.size, term)
                return replace(absolute, is_percentage=term.is_percentage)
            case "min" | "max", [left, right]:
                return self._added(node, left, word, right)
            case "crosses_above" | "crosses_below", [left, right]:
                sides = self._rivals(left, right)
                return terms.crossing(*(sides if word == "crosses_above" else sides[::-1]))
            case "price", [symbol] if symbol.data == "symbol":
                return self._of_another(self._name(node, "price"), symbol)
            case name, [length] if name in WINDOWS:
                return self._window(name, length)
            case name, [length, symbol] if name in WINDOWS and symbol.data == "symbol":
                return self._of_another(self._window(name, length), symbol)
        if word in EXAMPLES:
            raise _misused(word, node)
        message = _("There is no function “%s”.") % word + suggestion(word, list(EXAMPLES))
        raise ExpressionError(message, node.meta.start_pos, node.meta.start_pos + len(word))

    def _window(self, name: str, node: Node) -> Term:
        length, window = self.figure(node).constant, WINDOWS[name]
        if length is None or not (length.is_integer() and 1 <= length <= LONGEST_WINDOW):
            raise _error(_("A window is a whole number from 1 to %d.") % LONGEST_WINDOW, node)
        days = int(length)
        return Term(
            lambda question: window.values(question.scene.prices.values, days, question.length),
            window.unit,
            is_percentage=window.unit is Unit.RATIO,
        )

    def _of_another(self, term: Term, node: Node) -> Term:
        symbol = node.children[0][1:-1].strip()
        place = next(iter(self._inside.values()), node).meta
        self.symbols[symbol] = place.start_pos, place.end_pos
        return terms.of_another(term, symbol)

    def _rivals(self, left: Node, right: Node) -> tuple[Term, Term]:
        """Two sides to compare. `change < -5` would wait for a fall of 500%, so it is refused."""
        first, second = self._alike(left, right)
        for node, term, other in ((left, first, second), (right, second, first)):
            is_bare = term.unit is Unit.NUMBER and abs(term.constant or 0) >= 1
            if is_bare and other.is_percentage:
                message = _("This is compared with a percentage, so write it as one: %g%%.")
                raise _error(message % term.constant, node)
        return first, second

    def _alike(self, left: Node, right: Node) -> tuple[Term, Term]:
        first, second = self.figure(left), self.figure(right)
        return self._matched(left, first, second), self._matched(right, second, first)

    def _matched(self, node: Node, term: Term, other: Term) -> Term:
        is_number = term.unit is Unit.NUMBER and isfinite(term.constant or 0)
        if not (is_number and term.constant and other.unit in {Unit.PRICE, Unit.QUANTITY}):
            return term
        if not self._inside:
            self.levels.append(Level(node.meta.start_pos, node.meta.end_pos, term.constant, other))
        return terms.level(term.constant, other)


def suggestion(word: str, known: list[str]) -> str:
    nearest = get_close_matches(word, known, n=1)
    return " " + _("Did you mean “%s”?") % nearest[0] if nearest else ""


def _product(first: Unit, second: Unit) -> Unit:
    units = {first, second}
    if units == {Unit.PRICE, Unit.QUANTITY}:
        return Unit.AMOUNT
    if first in _SCALARS and second in _SCALARS:
        return first if first is second else Unit.NUMBER
    return first if second in _SCALARS else second if first in _SCALARS else Unit.NUMBER


def _quotient(above: Unit, below: Unit) -> Unit:
    if below in _SCALARS:
        return above
    if above is Unit.AMOUNT and below is not Unit.AMOUNT:
        return Unit.PRICE if below is Unit.QUANTITY else Unit.QUANTITY
    return Unit.RATIO if above is below else Unit.NUMBER


def _misused(word: str, node: Node) -> ExpressionError:
    words = {"name": word, "example": EXAMPLES[word]}
    return _error(_("Write “%(name)s” like this: %(example)s.") % words, node)


def _error(message: str, node: Node) -> ExpressionError:
    return ExpressionError(message, node.meta.start_pos, node.meta.end_pos)
