"""Book the shares that a broker gives for nothing as the spin-off that they are.

It takes a share of its parent's cost, which no broker's file states. The user says it, or it
follows from the market values of the two. As with a merger, the ratio holds for a whole position,
so unless the user names the parent, the file's ratio must show that the book has all of its shares.
Otherwise the row stays a purchase for nothing.
"""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO, exact, rounded
from stockmaniac.accounting.prices import Closes, PriceHistory
from stockmaniac.accounting.records import Replay
from stockmaniac.accounting.splits import scaled
from stockmaniac.importing.matching import Names
from stockmaniac.importing.outcome import SpinOff
from stockmaniac.importing.reconciling import held
from stockmaniac.importing.share_changes import as_action
from stockmaniac.importing.statement import Identity, Parentage
from stockmaniac.ledger.loading import load_closes
from stockmaniac.ledger.models import Portfolio, Security, Transaction

_CLOSE_WITHIN_DAYS = 7


class SpinningOff:
    def __init__(
        self, book: Replay, names: Names, portfolio: Portfolio, purchase: Transaction
    ) -> None:
        self._book, self._names, self._portfolio, self._purchase = book, names, portfolio, purchase
        self._child, self._quantity = (
            names.by_id(purchase.security_id or 0),
            purchase.quantity or ZERO,
        )
        self._held = {
            names.by_id(security): quantity
            for _portfolio, security in book.positions
            if (quantity := held(book, portfolio.pk, security, purchase.day)) > 0
            and security != self._child.pk
        }

    def settle(
        self, told: Parentage, said: Mapping[str, tuple[str, Decimal]]
    ) -> tuple[SpinOff, Transaction]:
        """What is known about it, and what is to be booked."""
        symbol, share = said.get(self._child.symbol, ("", None))
        parent = (
            self._names.find(Identity(symbol) if symbol else told.parent)
            if symbol or told.parent
            else None
        )
        transaction = self._purchase
        if parent is None or parent not in self._held:
            if symbol:
                cause = _("%(portfolio)s held no %(parent)s when %(child)s was spun off.")
                raise ValidationError(
                    cause
                    % {"portfolio": self._portfolio, "parent": symbol, "child": self._child.symbol}
                )
            parent = None
        elif symbol or (
            told.ratio and abs(scaled(self._held[parent], told.ratio) - self._quantity) < 1
        ):
            share = share if symbol else self._share_by_value(parent, told.worth)
            ratio = Fraction(self._quantity) / Fraction(self._held[parent])
            transaction = as_action(self._purchase, Kind.SPINOFF, ratio)
            transaction.security_id, transaction.to_security_id = parent.pk, self._child.pk
            transaction.amount, transaction.cost_share = None, share
        candidates = sorted(self._held, key=lambda each: each.name.casefold())
        return SpinOff(
            transaction.day, self._portfolio, self._child, self._quantity, candidates, parent, share
        ), transaction

    def _share_by_value(self, parent: Security, worth: Decimal | None) -> Decimal | None:
        """With the parent's first close after the spin-off, if the book has one."""
        if not worth or parent.currency != self._purchase.currency:
            return None
        stored = load_closes(Security.objects.filter(pk=parent.pk)).get(parent.pk, Closes())
        closes, day = (
            PriceHistory.merge(self._book.terms, parent.pk, stored).points,
            self._purchase.day.toordinal(),
        )
        after = closes[(closes.days >= day) & (closes.days <= day + _CLOSE_WITHIN_DAYS)]
        if not len(after):
            return None
        rest = self._held[parent] * exact(float(after.values[0])) * parent.multiplier
        return rounded(worth / (worth + rest), 4)
