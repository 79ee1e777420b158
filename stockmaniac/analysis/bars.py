"""Horizontal bars on one scale, which analysis/bar.html draws inside a table or list."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from stockmaniac.accounting.money import ZERO


class Bar(NamedTuple):
    """In percent of the width, as SVG wants numbers written."""

    left: str
    width: str
    right: str


def bars(ranges: Sequence[tuple[Decimal, Decimal]]) -> list[Bar]:
    """One for each (from, to). The scale includes zero, and an unknown range has no width."""
    known = [
        sorted(ends) if all(end.is_finite() for end in ends) else [ZERO] * 2 for ends in ranges
    ]
    least = min([ZERO, *(low for low, _high in known)])
    size = (max([ZERO, *(high for _low, high in known)]) - least) or 1
    return [
        Bar(*(f"{length / size:.2%}" for length in (low - least, high - low, high - least)))
        for low, high in known
    ]
