"""What the portfolio plugin puts on the main page."""

from typing import NamedTuple

from stockmaniac.accounting.money import Total
from stockmaniac.ledger.attention import Concern, Topic, concerns
from stockmaniac.ledger.listings import fetch_failures
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope, shares_with
from stockmaniac.pages.main import Fragment
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES
from stockmaniac.plugins.portfolio.forms import PortfolioForm
from stockmaniac.plugins.portfolio.summary import Summary
from stockmaniac.plugins.portfolio.table import PositionsTable
from stockmaniac.registry.bars import grouped

_MOST_CONCERNS = 20


class Item(NamedTuple):
    concern: Concern
    remedies: list[tuple[str, str]]


def navigation(place: Place) -> Fragment | None:
    own = Ledger(Scope.of(place.request.user)) if place.book.scope.is_guest else place.book
    shared = list(shares_with(place.request.user))
    if not own.portfolios and not shared:
        return None
    values = own.values_by_portfolio(place.day) if own.portfolios else {}
    rows = [(each, values[pk]) for pk, each in own.portfolios.items()]
    return Fragment(
        "portfolio/navigation.html",
        {
            "active": [row for row in rows if not row[0].archived],
            "archived": [row for row in rows if row[0].archived],
            "total": Total.of(values.values()).shown,
            "shared": shared,
        },
    )


def overview(place: Place) -> Fragment | None:
    if not place.book.portfolios:
        match = place.request.resolver_match
        is_creating = match and match.namespace == "portfolio"
        return (
            None
            if is_creating
            else Fragment("portfolio/welcome.html", {"form": PortfolioForm(place.request)})
        )
    timeline = place.performance.timeline
    if not timeline.postings or timeline.first > place.day:
        return Fragment("portfolio/empty.html", {"first_day": timeline.postings and timeline.first})
    found = concerns(place.ledger, place.holdings)
    return Fragment(
        "portfolio/overview.html",
        {
            "summary": Summary(place),
            "table": PositionsTable(place),
            "editors": grouped(place.offered_editors(has_position=False), has_position=False),
            "attention": [Item(each, _remedies(place, each)) for each in found[:_MOST_CONCERNS]],
            "may_dismiss_shorts": not place.book.scope.is_guest
            and any(each.topic is Topic.SHORT for each in found),
            "concern_count": len(found),
            "more_concerns": max(len(found) - _MOST_CONCERNS, 0),
            "fetch_failures": [] if place.is_past else fetch_failures(place.ledger, place.holdings),
        },
    )


def _remedies(place: Place, concern: Concern) -> list[tuple[str, str]]:
    scope = place.book.scope
    return [
        (str(remedy.title), remedy.url(place, concern))
        for remedy in REMEDIES.permitted(place.request.user.permitted)
        if remedy.topic is concern.topic
        and scope.may_write
        and (remedy.for_guests or not scope.is_guest)
    ]
