"""Which portfolios and days an analysis page is about. All of it comes from the URL.

`portfolio` may be repeated. `period` names a period, and `from` and `to` overrule its ends.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from stockmaniac.accounting.performance import Performance
from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.toolbar import Link, Toolbar
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation.fields import DayField
from stockmaniac.pages.periods import Period, period_named

KEPT_PARAMETERS = ("portfolio", "period", "from", "to")


@dataclass(frozen=True)
class Focus:
    request: Request
    book: Ledger
    """All that the viewer may reach from here."""
    ledger: Ledger
    """The chosen portfolios."""
    period: Period | None
    """None where the first day was typed."""
    since: date | None
    """The first day as it was asked for; None for the whole time."""
    last: date

    @classmethod
    def of(cls, request: Request, default_period: str = "all") -> "Focus":
        """Someone else's portfolio is a 404, and so are portfolios of several owners."""
        user, chosen = request.user, _portfolio_ids(request)
        book = Ledger(Scope.reaching(user, chosen[0]) if chosen else Scope.first_for(user))
        if not book.portfolios.keys() >= set(chosen):
            raise Http404
        period = period_named(request.GET.get("period") or default_period, user)
        typed, until = _day(request, "from"), _day(request, "to")
        if typed and until and typed > until:
            typed, until = until, typed
        last = min(until or period.last_day or user.today, user.today)
        since = min(typed, last) if typed else period.first_day(last)
        ledger = book.only(*chosen) if chosen else book
        return cls(request, book, ledger, None if typed else period, since, last)

    @cached_property
    def first(self) -> date:
        """The first day; for the whole time, that of the first transaction."""
        return self.since or min(self.began or self.last, self.last)

    @cached_property
    def began(self) -> date | None:
        """The day of the portfolios' first transaction."""
        inside, postings = self.ledger.portfolios, self.ledger.valuation.book.postings
        return next((each.entry.day for each in postings if each.portfolio in inside), None)

    @property
    def is_empty(self) -> bool:
        """Whether nothing had been booked by the last day."""
        return self.began is None or self.began > self.last

    @cached_property
    def performance(self) -> Performance:
        return self.ledger.performance(self.since, self.last)

    def tabs(self, *views: tuple[str, str]) -> list[Link]:
        """Links to these (title, view), of which the open one is marked."""
        return [
            Link(title, self.url(view), reverse(view) == self.request.path) for title, view in views
        ]

    @property
    def query(self) -> str:
        """For a link to another view with the same focus."""
        return self.query_with()

    def url(self, view: str, *args: object, **changes: object) -> str:
        """That view, with this focus and these parameters. None removes one."""
        return reverse(view, args=args) + self.query_with(**changes)

    def render(self, template: str, **context: Any) -> HttpResponse:
        """Answer with a template that extends analysis/base.html."""
        return render(self.request, template, {"focus": self, "toolbar": Toolbar(self), **context})

    def query_with(self, **changes: object) -> str:
        kept = {name: [*filter(None, self.request.GET.getlist(name))] for name in KEPT_PARAMETERS}
        query = urlencode({k: v for k, v in (kept | changes).items() if v is not None}, doseq=True)
        return f"?{query}" if query else ""


def _portfolio_ids(request: Request) -> list[int]:
    texts = [*filter(None, request.GET.getlist("portfolio"))]
    if not all(text.isascii() and text.isdigit() and len(text) < 16 for text in texts):
        raise Http404
    return [int(text) for text in texts]


def _day(request: Request, name: str) -> date | None:
    text = request.GET.get(name, "")
    try:
        day: date | None = DayField(required=False).clean(text) if text else None
    except ValidationError:
        messages.error(request, _("“%s” is not a day, so it was left out.") % text[:40])
        return None
    return day
