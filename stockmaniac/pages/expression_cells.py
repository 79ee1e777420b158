"""A named expression as a column of a table."""

from collections.abc import Sequence
from math import isnan

from stockmaniac.expressions.formulas import usable
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.notation import display
from stockmaniac.pages.columns import Cell


def expression_cells(watch: Watch, named: NamedExpression, scenes: Sequence[Scene]) -> list[Cell]:
    formula = usable(named.text, watch.definitions)
    if formula is None:
        return [Cell(display.NOT_KNOWN)] * len(scenes)
    values = map(formula.value, scenes)
    return [Cell(formula.in_words(x), "hint" if isnan(x) else "", rank=x) for x in values]
