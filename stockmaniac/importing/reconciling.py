"""Compare the positions and balances that files state with the book."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.records import Replay
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.importing.statement import Stated
from stockmaniac.ledger.models import Portfolio, Security, Transaction
from stockmaniac.notation import display

_SHARE_ROUNDING, _CASH_ROUNDING = Decimal("0.000001"), Decimal("0.01")


@dataclass(frozen=True)
class Claim:
    """Something stated, with its names matched. Without a security it is about cash."""

    stated: Stated
    portfolio: Portfolio
    security: Security | None

    @property
    def subject(self) -> tuple[Portfolio, Security | str]:
        return self.portfolio, self.security or self.stated.currency

    def booked(self, book: Replay) -> Decimal:
        if self.security:
            return held(book, self.portfolio.pk, self.security.pk, self.stated.day)
        account = book.accounts.get((self.portfolio.pk, self.stated.currency))
        step = account.on(self.stated.day) if account else None
        return step.amount if step else ZERO

    def lacking(self, book: Replay) -> Decimal:
        """How much more the file has than the book, beyond rounding."""
        lacking = self.stated.amount - self.booked(book)
        return (
            lacking
            if abs(lacking) >= (_SHARE_ROUNDING if self.security else _CASH_ROUNDING)
            else ZERO
        )

    def remedy(self, book: Replay) -> Transaction | None:
        """The delivery or payment that makes the claim true on its day."""
        lacking = self.lacking(book)
        if not lacking or not (self.security or self.portfolio.tracks_cash):
            return None
        remedy = Transaction(day=self.stated.day, portfolio=self.portfolio, security=self.security)
        remedy.currency = self.stated.currency or (self.security.currency if self.security else "")
        if self.security:
            remedy.kind = Kind.DELIVER_IN if lacking > 0 else Kind.DELIVER_OUT
            remedy.quantity, remedy.restated = abs(lacking), AS_TRADED
            remedy.price = self.stated.price if lacking > 0 else None
        else:
            remedy.kind = Kind.DEPOSIT if lacking > 0 else Kind.WITHDRAWAL
            remedy.amount = abs(lacking)
        return remedy


@dataclass(frozen=True)
class Difference:
    claim: Claim
    booked: Decimal

    def __str__(self) -> str:
        stated, portfolio, security = self.claim.stated, self.claim.portfolio, self.claim.security
        show = display.quantity if security else display.money
        text = _("%(portfolio)s, %(day)s: the file states %(stated)s %(of)s, the book %(booked)s.")
        if not security and not portfolio.tracks_cash and stated.is_typed:
            text = _("%(portfolio)s does not track cash, so your %(stated)s %(of)s are left out.")
        elif not security and not portfolio.tracks_cash:
            text = _(
                "%(portfolio)s, %(day)s: the file states %(stated)s %(of)s; cash is not tracked."
            )
        return text % {
            "portfolio": portfolio.name,
            "day": display.day(stated.day),
            "of": security.symbol if security else stated.currency,
            "stated": show(stated.amount),
            "booked": show(self.booked),
        }


def held(book: Replay, portfolio: int | None, security: int, day: date) -> Decimal:
    """At the end of that day."""
    position = book.positions.get((portfolio or 0, security))
    return position.held(day) if position else ZERO


def differences(
    book: Replay, claims: list[Claim], securities: Iterable[Security], typed: Iterable[Claim] = ()
) -> list[Difference]:
    """Where the book disagrees. A list of positions also says that there are no others.

    What the user has typed takes the place of what the files state.
    """
    everything = [*claims, *_unlisted(claims, list(securities))]
    said = {c.subject: c for c in typed}
    everything = [c for c in everything if c.subject not in said]
    everything += said.values()
    return [Difference(claim, claim.booked(book)) for claim in everything if claim.lacking(book)]


def _unlisted(claims: list[Claim], securities: list[Security]) -> Iterator[Claim]:
    lists = {
        (c.portfolio, c.stated.day): c for c in claims if c.security and not c.stated.is_binding
    }
    listed = {(claim.portfolio, claim.stated.day, claim.security) for claim in claims}
    for (portfolio, day), example in lists.items():
        nothing = example.stated._replace(amount=ZERO, price=None, cost=None, currency="")
        for security in securities:
            if (portfolio, day, security) not in listed:
                yield Claim(nothing, portfolio, security)
