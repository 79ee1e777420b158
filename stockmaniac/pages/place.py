"""Where on the main page the user is. All of it comes from the URL, and every link keeps it."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext as _

from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import Portfolio, Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.notation.fields import DayField
from stockmaniac.pages.periods import Period, period_named
from stockmaniac.registry.bars import EditorGroups, editor_bar, grouped
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor

KEPT_PARAMETERS = ("portfolio", "position", "day", "period", "sort", "closed")


class PositionKey(NamedTuple):
    portfolio: int
    security: int

    def __str__(self) -> str:
        return f"{self.portfolio}-{self.security}"


@dataclass(frozen=True)
class Place:
    request: Request
    book: Ledger
    """All that the viewer may reach from here."""
    portfolio: Portfolio | None
    """None for all of them."""
    position: PositionKey | None
    day: date
    parameters: dict[str, str]

    @classmethod
    def of(cls, request: Request) -> "Place":
        """Someone else's portfolio or security in the URL is a 404."""
        parameters = {name: request.GET[name] for name in KEPT_PARAMETERS if request.GET.get(name)}
        chosen = _ids(parameters.get("portfolio"), 1)
        position = _ids(parameters.get("position"), 2)
        anchor = chosen or position
        book = Ledger(Scope.reaching(request.user, anchor[0]) if anchor else Scope.of(request.user))
        if position and (position[0] not in book.portfolios or position[1] not in book.securities):
            raise Http404
        if book.scope.is_guest:
            chosen, parameters["portfolio"] = anchor, str(anchor[0])
        day = _day(request, parameters.pop("day", ""))
        if day != request.user.today:
            parameters["day"] = day.isoformat()
        portfolio = book.portfolios[chosen[0]] if chosen else None
        return cls(
            request, book, portfolio, PositionKey(*position) if position else None, day, parameters
        )

    @cached_property
    def ledger(self) -> Ledger:
        """The selected portfolios."""
        return self.book.only(self.portfolio.pk) if self.portfolio else self.book

    @cached_property
    def period(self) -> Period:
        return period_named(self.parameters.get("period"), self.request.user)

    @cached_property
    def performance(self) -> Performance:
        """Of the selected portfolios, over the period that ends on the selected day."""
        return self.ledger.performance(self.period.first_day(self.day), self.day)

    @property
    def holdings(self) -> Holdings:
        return self.performance.end

    @property
    def security(self) -> Security | None:
        return self.book.records.securities[self.position.security] if self.position else None

    @property
    def position_portfolio(self) -> Portfolio | None:
        """The selected position's portfolio, else the selected one."""
        return (
            self.book.records.portfolios[self.position.portfolio]
            if self.position
            else self.portfolio
        )

    @property
    def is_past(self) -> bool:
        return "day" in self.parameters

    @cached_property
    def editor(self) -> Editor | None:
        """The open editor, which is the one whose URL this is."""
        match = self.request.resolver_match
        plugin = catalog.plugins.get(match.namespace) if match else None
        return plugin if isinstance(plugin, Editor) else None

    @cached_property
    def editors(self) -> list[Editor]:
        return self.offered_editors(has_position=bool(self.position))

    def offered_editors(self, *, has_position: bool) -> list[Editor]:
        """The permitted ones. A guest who may only read is spared those that are just a form."""
        editors = editor_bar(self.request.user.permitted, has_position=has_position)
        return [each for each in editors if self.book.scope.may_write or not each.redirect_to]

    @property
    def editor_groups(self) -> EditorGroups:
        return grouped(self.editors, has_position=bool(self.position))

    def url(self, view: str | None = None, *args: object, **changes: object) -> str:
        """This place, in another view or with other parameters. None removes one."""
        if display.hides_amounts():  # a link that fills in a form would show them
            changes |= {"new_amount": None, "new_quantity": None}
        view = view or (f"{self.editor.name}:index" if self.editor else "main")
        query = _query(
            *((k, str(v)) for k, v in (self.parameters | changes).items() if v is not None)
        )
        return path_of(view, *args) + query


@lru_cache(maxsize=256)
def _query(*parameters: tuple[str, str]) -> str:
    return f"?{urlencode(parameters)}" if parameters else ""


@lru_cache(maxsize=2048)
def path_of(view: str, *args: object) -> str:
    """`reverse`, for the links that every page repeats."""
    return reverse(view, args=args)


def _ids(text: str | None, count: int) -> list[int]:
    if text is None:
        return []
    if not re.fullmatch("-".join([r"[0-9]{1,15}"] * count), text):
        raise Http404
    return [int(part) for part in text.split("-")]


def _day(request: Request, text: str) -> date:
    try:
        day: date | None = DayField(required=False).clean(text)
    except ValidationError:
        messages.error(request, _("“%s” is not a day, so this is today.") % text[:40])
        day = None
    return min(day or date.max, request.user.today)
