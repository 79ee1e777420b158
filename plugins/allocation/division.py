"""The chosen portfolios, divided by one grouping."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.http import Http404
from django.utils.translation import gettext as _

from stockmaniac.accounting import rebalancing
from stockmaniac.accounting.money import ONE, UNKNOWN, ZERO, major_unit, rounded
from stockmaniac.accounting.rebalancing import UNASSIGNED, Shares, Stake
from stockmaniac.accounting.valuation import Cash, Holding, Holdings
from stockmaniac.categories.groupings import assigned_weights, groupings_of, targets_of
from stockmaniac.categories.models import Basis
from stockmaniac.categories.reported import CASH, USUAL_NAMES, reported_weights, title_of
from stockmaniac.ledger.reading import Ledger


class Member(NamedTuple):
    """A position or a cash account that has a value."""

    held: Holding | Cash
    stake: Stake


class Category(NamedTuple):
    name: str
    title: str
    value: Decimal
    share: Decimal
    target: Decimal
    """Unknown where the user has set none."""

    @property
    def drift(self) -> Decimal:
        return self.share - self.target


class Division:
    """A guest sees the built-in groupings, and none of the owner's own or of their targets."""

    def __init__(self, book: Ledger, ledger: Ledger, day: date, key: str) -> None:
        """`ledger` is the chosen part of the `book`, and `key` names the grouping."""
        self.book, self.ledger, self.day = book, ledger, day
        self.is_guest = book.scope.is_guest
        self.groupings = [
            each
            for each in groupings_of(book.scope.owner)
            if not (self.is_guest and each.basis == Basis.OWN)
        ]
        found = [each for each in self.groupings if each.key == key]
        if not found and not self.is_guest:
            raise Http404
        self.grouping = (found or self.groupings)[0]

    @cached_property
    def holdings(self) -> Holdings:
        return self.ledger.holdings(self.day)

    @cached_property
    def assigned(self) -> dict[int, Shares]:
        return assigned_weights(self.grouping)

    @cached_property
    def reported(self) -> dict[int, Shares]:
        return reported_weights(self.grouping.basis, self.ledger.securities.values())

    @cached_property
    def members(self) -> list[Member]:
        return self._members(self.holdings)

    @cached_property
    def values(self) -> dict[str, Decimal]:
        return rebalancing.by_category([member.stake for member in self.members])

    @property
    def total(self) -> Decimal:
        return self.holdings.value.amount

    @cached_property
    def has_shares(self) -> bool:
        """Shares of nothing, or of a debt, have no meaning."""
        return rounded(self.total) > 0

    @property
    def chosen_portfolios(self) -> Collection[int]:
        """None for all of them, since that includes those to come."""
        chosen = self.ledger.portfolios
        return () if len(chosen) == len(self.book.portfolios) else chosen

    @cached_property
    def own_targets(self) -> Shares:
        """Those for just this choice of portfolios."""
        return {} if self.is_guest else self._existing(self.chosen_portfolios)

    @cached_property
    def targets(self) -> Shares:
        """Without their own, some portfolios are held against the targets for all."""
        is_part = self.chosen_portfolios and self.grouping.basis != Basis.PORTFOLIO
        return self._existing(()) if is_part and not self.own_targets else self.own_targets

    @cached_property
    def categories(self) -> list[Category]:
        """Largest first, and what is unassigned last."""
        values = dict.fromkeys(self.targets, ZERO) | self.values
        found = [
            Category(
                name,
                self.title(name),
                value,
                value / self.total if self.has_shares else UNKNOWN,
                self.targets.get(name, UNKNOWN),
            )
            for name, value in values.items()
        ]
        return sorted(found, key=lambda each: (each.name == UNASSIGNED, -each.value, each.title))

    def shares_on(self, day: date) -> dict[str, Decimal]:
        """On another day, if anything was held then."""
        then = self.ledger.holdings(day)
        values = rebalancing.by_category([member.stake for member in self._members(then)])
        total = then.value.amount
        return {name: value / total for name, value in values.items()} if rounded(total) > 0 else {}

    @cached_property
    def known_names(self) -> list[str]:
        """The categories to suggest."""
        weights = (*self.assigned.values(), *self.reported.values(), self.targets)
        names = {name for shares in weights for name in shares}
        return sorted(names.union(USUAL_NAMES.get(self.grouping.basis, ())), key=title_of)

    def title(self, name: str) -> str:
        if name == UNASSIGNED:
            return _("Unassigned")
        if self.grouping.basis == Basis.PORTFOLIO:
            return self.ledger.portfolios[int(name)].name
        return title_of(name)

    def describe(self, held: Holding | Cash) -> tuple[str, str]:
        """What it is, and in which portfolio."""
        records = self.ledger.records
        portfolio = records.portfolios[held.portfolio].name
        if isinstance(held, Cash):
            return _("Cash in %s") % held.currency, portfolio
        return records.securities[held.security].name, portfolio

    def _existing(self, portfolios: Collection[int]) -> Shares:
        targets = targets_of(self.grouping, portfolios)
        if self.grouping.basis != Basis.PORTFOLIO:
            return targets
        return {str(pk): targets[str(pk)] for pk in self.ledger.portfolios if str(pk) in targets}

    def _members(self, holdings: Holdings) -> list[Member]:
        everything: list[Holding | Cash] = [*holdings.open, *holdings.accounts]
        return [
            Member(held, Stake(held.value, self._weights(held)))
            for held in everything
            if held.value and held.value.is_finite()
        ]

    def _weights(self, held: Holding | Cash) -> Shares:
        if self.grouping.basis == Basis.PORTFOLIO:
            return {str(held.portfolio): ONE}
        if self.grouping.basis == Basis.CURRENCY:
            return {major_unit(held.currency)[0]: ONE}
        if isinstance(held, Cash):
            return {CASH: ONE}
        weights = self.assigned.get(held.security) or self.reported.get(held.security, {})
        return rebalancing.completed(weights)
