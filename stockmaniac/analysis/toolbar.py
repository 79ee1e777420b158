"""The controls on top of an analysis page. Each changes one thing in the URL and keeps the rest."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.periods import PERIODS, Period, calendar_year, named_periods
from stockmaniac.registry.bars import feature_bar
from stockmaniac.registry.contract import Group

if TYPE_CHECKING:
    from stockmaniac.analysis.focus import Focus

_DAYS = ("period", "from", "to")


class Link(NamedTuple):
    title: str
    url: str
    selected: bool = False


class Toolbar:
    def __init__(self, focus: "Focus") -> None:
        self.focus = focus
        self.request = focus.request

    @property
    def pages(self) -> list[Link]:
        """The analysis pages, with the same focus."""
        match, query = self.request.resolver_match, self.focus.query
        return [
            Link(
                str(page.title),
                reverse(f"{page.name}:index") + query,
                bool(match and match.namespace == page.name),
            )
            for page in dict(feature_bar(self.request.user.permitted)).get(Group.ANALYSIS, ())
        ]

    @property
    def portfolios_title(self) -> str:
        chosen = list(self.focus.ledger.portfolios.values())
        if len(chosen) == 1:
            return chosen[0].name
        if len(chosen) == len(self.focus.book.portfolios):
            return _("All portfolios")
        return ngettext("%d portfolio", "%d portfolios", len(chosen)) % len(chosen)

    @property
    def all_portfolios_url(self) -> str:
        return "?" + urlencode(self.apart_from_portfolios)

    @property
    def has_own_portfolios(self) -> bool:
        return Scope.of(self.request.user).portfolios().exists()

    @property
    def shared_portfolios(self) -> list[Link]:
        """One at a time, since figures never mix owners."""
        return [
            Link(
                f"{portfolio.name} ({portfolio.owner})",
                "?" + urlencode([*self.apart_from_portfolios, ("portfolio", portfolio.pk)]),
                portfolio.pk in self.focus.ledger.portfolios,
            )
            for portfolio in Scope.shared_with(self.request.user)
        ]

    @property
    def usual_periods(self) -> list[Link]:
        return [self._link(period) for period in PERIODS]

    @property
    def years(self) -> list[Link]:
        today = self.request.user.today
        years = range(today.year, (self.focus.began or today).year - 1, -1)
        return [self._link(calendar_year(year)) for year in years]

    @property
    def named_periods(self) -> list[Link]:
        return [self._link(period) for period in named_periods(self.request.user)]

    @property
    def other_period(self) -> str:
        """The title of the chosen period, unless it is one of the usual ones."""
        period = self.focus.period
        if period is None or self.request.GET.get("to"):
            return _("Chosen days")
        return "" if period in PERIODS else str(period.title)

    @cached_property
    def apart_from_portfolios(self) -> list[tuple[str, str]]:
        return self.parameters_without("portfolio")

    @cached_property
    def apart_from_days(self) -> list[tuple[str, str]]:
        return self.parameters_without(*_DAYS)

    def _link(self, period: Period) -> Link:
        chosen = None if self.request.GET.get("to") else self.focus.period
        url = "?" + urlencode([*self.apart_from_days, ("period", period.name)])
        return Link(str(period.title), url, bool(chosen and chosen.name == period.name))

    def parameters_without(self, *names: str) -> list[tuple[str, str]]:
        return [
            (name, value)
            for name, values in self.request.GET.lists()
            if name not in {*names, "page", "download"}
            for value in values
        ]
