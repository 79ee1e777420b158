"""A dry run's outcome, arranged for the page."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stockmaniac.accounts.account_settings import ROWS_A_PAGE
from stockmaniac.accounts.models import User
from stockmaniac.importing.directory import name_key
from stockmaniac.importing.outcome import Line, Outcome, Position, Status
from stockmaniac.importing.problems import listed
from stockmaniac.importing.statement import Identity
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.models import Portfolio, Security
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.plugins.importer.shown_rows import ShownRow, shown_rows

_LISTS = {
    "new": (gettext_lazy("New"), {Status.NEW, Status.SKIPPED}),
    "duplicates": (gettext_lazy("Probable duplicates"), {Status.DUPLICATE}),
    "known": (gettext_lazy("Already there"), {Status.KNOWN, Status.DELETED}),
}


class Account(NamedTuple):
    name: str
    portfolio: Portfolio
    is_new: bool
    others: dict[str, str]
    """The names of other portfolios to choose, with their labels."""


class Match(NamedTuple):
    identity: Identity
    security: Security
    how: str


@dataclass
class Preview:
    user: User
    outcome: Outcome
    query: QueryDict

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = self.outcome.counts
        return {status.value: counts[status] for status in Status}

    @property
    def problems(self) -> list[str]:
        return listed(self.outcome.skipped)

    @cached_property
    def accounts(self) -> list[Account]:
        existing = list(Scope.of(self.user).portfolios().values_list("name", flat=True))
        accounts = []
        for name, portfolio in sorted(self.outcome.accounts.items()):
            others, own = {each: each for each in existing}, name or _("Imported")
            if name_key(own) not in map(name_key, existing):
                others[own] = _("%s (new)") % own
            others.pop(portfolio.name, None)
            accounts.append(Account(name, portfolio, portfolio.name not in existing, others))
        return accounts

    @cached_property
    def matches(self) -> list[Match]:
        """One for each way of naming a security, the least certain first."""
        new = set(self.outcome.securities)
        fullest = sorted(self.outcome.matches, key=lambda each: sum(map(bool, each)))
        matches = []
        for identity in {each.key: each for each in fullest}.values():
            security = self.outcome.matches[identity]
            how = _("New") if security in new else _how(identity, security)
            if identity.key in self.outcome.corrected:
                how = _("Your choice")
            matches.append(Match(identity, security, how))
        return sorted(
            matches, key=lambda each: (each.security in new, each.security.name.casefold())
        )

    def position_rows(self) -> SafeString:
        """Joined here: a template would take longer over hundreds than the rest of the page."""
        return SafeString("".join(map(_position_row, self.outcome.positions)))

    @cached_property
    def doubts(self) -> list[str]:
        """Not about prices and rates, which are fetched afterwards, or what an opening mends."""
        outcome = self.outcome
        touched = {each.pk for each in outcome.accounts.values()}
        mended = {
            (Topic.SHORT if row.security_id else Topic.OVERDRAFT, row.portfolio_id, row.security_id)
            for row in (each.transaction for each in outcome.openings if not each.is_booked)
        }
        concerns = (
            each.text
            for each in outcome.concerns
            if each.portfolio in touched
            and (each.topic, each.portfolio, each.security) not in mended
        )
        return [*map(str, outcome.differences), *outcome.remarks.doubts, *concerns]

    @property
    def proposes_openings(self) -> bool:
        return any(not each.is_certain for each in self.outcome.openings)

    @cached_property
    def lists(self) -> dict[str, tuple[Any, list[Line]]]:
        """Those that have rows. A duplicate that is to be booked stays among the duplicates."""
        found = {}
        for name, (title, statuses) in _LISTS.items():
            lines = [
                line
                for line in self.outcome.lines
                if (Status.DUPLICATE if line.twin else line.status) in statuses
            ]
            if lines:
                found[name] = title, lines
        return found

    @cached_property
    def shown(self) -> str:
        asked = self.query.get("show", "")
        return asked if asked in self.lists else next(iter(self.lists), "")

    @cached_property
    def page(self) -> Page[Line]:
        lines, length = self.lists[self.shown][1], self.user.preferences[ROWS_A_PAGE]
        return Paginator(lines, length).get_page(self.query.get("page"))

    @property
    def rows(self) -> list[ShownRow]:
        return shown_rows(list(self.page), self.outcome.matches)


def _position_row(position: Position) -> str:
    portfolio, security, currency, amount, value = position
    name = security.name if security else _("Cash")
    held = display.quantity(amount) if security else f"{display.money(amount)} {currency}"
    return (
        f'<tr class="{"shortposition" if amount < 0 else ""}">'
        f'<th scope="row">{escape(name)}<small>{escape(portfolio.name)}</small></th>'
        f'<td class="number">{escape(held)}</td><td class="number">{display.money(value)}</td></tr>'
    )


def _how(identity: Identity, security: Security) -> str:
    if identity.isin and identity.isin == security.isin:
        return _("By ISIN")
    if name_key(identity.symbol) == name_key(security.symbol):
        return _("By symbol")
    return (
        _("By name")
        if name_key(identity.name) == name_key(security.name)
        else _("By an earlier name")
    )
