"""The ring, the table of categories, and what is in one of them."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import UNKNOWN, ZERO
from stockmaniac.accounting.rebalancing import UNASSIGNED
from stockmaniac.analysis.bars import Bar, bars
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.analysis.focus import Focus
from stockmaniac.pages.charts import COLOURS
from stockmaniac.plugins.allocation.division import Category, Division


class Row(NamedTuple):
    category: Category
    colour: int
    share_at_start: Decimal
    bar: Bar
    target_mark: Bar | None


class Slice(NamedTuple):
    """Of a circle that is 100 long, as SVG wants numbers written."""

    row: Row
    length: str
    offset: str


class Part(NamedTuple):
    """So much of a position or an account as lies in one category."""

    name: str
    portfolio: str
    weight: Decimal
    value: Decimal
    security: int | None


class Overview:
    def __init__(self, focus: Focus, division: Division) -> None:
        self.division = division
        self.shares_at_start = (
            division.shares_on(focus.since - date.resolution) if focus.since else {}
        )
        asked = focus.request.GET.get("category")
        self.opened = next((each for each in division.categories if each.name == asked), None)

    @cached_property
    def rows(self) -> list[Row]:
        """The last colour is grey. It is for what is unassigned, and for no other."""
        categories, earlier = self.division.categories, self.shares_at_start
        drawn = bars([(ZERO, share) for each in categories for share in (each.share, each.target)])
        return [
            Row(
                each,
                COLOURS if each.name == UNASSIGNED else place % (COLOURS - 1) + 1,
                earlier.get(each.name, ZERO) if earlier else UNKNOWN,
                drawn[2 * place],
                drawn[2 * place + 1] if each.target.is_finite() else None,
            )
            for place, each in enumerate(categories)
        ]

    @property
    def columns_of_shares(self) -> int:
        return 1 + bool(self.shares_at_start) + 2 * bool(self.division.targets)

    @property
    def ring(self) -> list[Slice]:
        """None where a category is a debt, which a ring cannot show."""
        if not self.division.has_shares or any(row.category.value < 0 for row in self.rows):
            return []
        lengths = [row.category.share * 100 for row in self.rows]
        return [
            Slice(row, f"{length:.3f}", f"{-before:.3f}")
            for row, length, before in zip(
                self.rows, lengths, accumulate(lengths, initial=ZERO), strict=False
            )
        ]

    def parts(self, category: Category) -> list[Part]:
        """Largest first."""
        parts = [
            Part(
                *self.division.describe(held),
                weight,
                stake.value * weight,
                getattr(held, "security", None),
            )
            for held, stake in self.division.members
            if (weight := stake.weights.get(category.name))
        ]
        return sorted(parts, key=lambda part: -part.value)

    def download(self, table: str) -> HttpResponse:
        grouping, categories = self.division.grouping, self.division.categories
        if table == "holdings":
            header = [str(grouping), _("Holding"), _("Portfolio"), _("Weight"), _("Value")]
            parts = (
                [each.title, part.name, part.portfolio, float(part.weight), cents(part.value)]
                for each in categories
                for part in self.parts(each)
            )
            return csv_download("allocation-of-holdings", header, parts)
        header = [str(grouping), _("Value"), _("Share"), _("Target"), _("Drift"), _("At the start")]
        rows = (
            [c.title, cents(c.value), *map(float, (c.share, c.target, c.drift, share_at_start))]
            for c, _colour, share_at_start, _bar, _mark in self.rows
        )
        return csv_download("allocation", header, rows)
