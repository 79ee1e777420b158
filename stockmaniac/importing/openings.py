"""What must have been there before a short history begins, given what is held at its end."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date
from functools import cache

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import rounded
from stockmaniac.accounting.records import Replay, most_missing
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.splits import ratio_between, scaled
from stockmaniac.importing.reconciling import Claim
from stockmaniac.ledger.models import Portfolio, Security, Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display

ORIGIN = "opening balance"
"""As `Transaction.imported_from`."""


def for_claims(book: Replay, claims: Iterable[Claim]) -> Iterator[tuple[Claim, Transaction]]:
    """The last claim about each position or balance counts."""
    last = {claim.subject: claim for claim in sorted(claims, key=lambda claim: claim.stated.day)}
    starts = _starts(book)
    for claim in last.values():
        if claim.lacking(book) <= 0 or (opening := claim.remedy(book)) is None:
            continue
        day = claim.stated.day
        opening.day = min(starts(claim.portfolio.pk), day)
        if claim.security and opening.quantity:
            ratio = ratio_between(book.terms.splits.get(claim.security.pk, ()), opening.day, day)
            opening.quantity = scaled(opening.quantity, 1 / ratio)
            opening.price = claim.stated.cost and scaled(claim.stated.cost, ratio)
        yield claim, _marked(opening)


def for_surpluses(book: Replay, claims: Iterable[Claim]) -> Iterator[Transaction]:
    """What is gone by a claim's day leaves on it, since nothing tells when, or for how much."""
    for claim in {claim.subject: claim for claim in claims}.values():
        if claim.lacking(book) < 0 and (closing := claim.remedy(book)):
            closing.note = _("No longer held")
            yield closing


def for_overdrafts(
    book: Replay, portfolios: Collection[Portfolio], claims: Sequence[Claim]
) -> Iterator[Transaction]:
    """Enough for cash that ends below zero never to have been there, where no balance is known."""
    stated = {(c.portfolio.pk, c.stated.currency) for c in claims if not c.security}
    by_id, starts = {each.pk: each for each in portfolios}, _starts(book)
    for (pk, currency), account in book.accounts.items():
        if pk in by_id and (pk, currency) not in stated and rounded(account.steps[-1].amount) < 0:
            deposit = Transaction(kind=Kind.DEPOSIT, portfolio=by_id[pk], currency=currency)
            deposit.day, deposit.amount = starts(pk), -min(step.amount for step in account.steps)
            yield _marked(deposit)


def for_shorts(
    book: Replay, positions: Iterable[tuple[Portfolio, Security]]
) -> Iterator[Transaction]:
    """Enough shares for none of these positions ever to be below zero."""
    starts = _starts(book)
    for portfolio, security in positions:
        day, splits = starts(portfolio.pk), book.terms.splits.get(security.pk, ())
        lacking = most_missing(book.positions[portfolio.pk, security.pk].short_steps, splits, day)
        delivery = Transaction(
            kind=Kind.DELIVER_IN, day=day, portfolio=portfolio, security=security
        )
        delivery.quantity, delivery.currency, delivery.restated = (
            lacking,
            security.currency,
            AS_TRADED,
        )
        yield _marked(delivery)


def outdated(scope: Scope, new: Sequence[Transaction]) -> Iterator[str]:
    """Say where earlier history arrives that an opening balance has stood in for."""
    earliest = {t.portfolio_id: t.day for t in sorted(new, key=lambda t: t.day, reverse=True)}
    openings = scope.transactions().filter(imported_from=ORIGIN, portfolio__in=earliest)
    for pk, name, day in set(openings.values_list("portfolio", "portfolio__name", "day")):
        if earliest[pk] <= day:
            text = _(
                "%(portfolio)s has opening balances on %(day)s, and these rows begin earlier. "
                "Delete the balances that they replace, or those count twice."
            )
            yield text % {"portfolio": name, "day": display.day(day)}


def _starts(book: Replay) -> Callable[[int], date]:
    """For a portfolio, the day before its first transaction. Without one, the last day of all."""

    @cache
    def start(portfolio: int) -> date:
        own = (e for e in book.entries if portfolio in (e.portfolio, e.to_portfolio))
        return next((entry.day - date.resolution for entry in own), date.max)

    return start


def _marked(opening: Transaction) -> Transaction:
    opening.note, opening.imported_from = _("Opening balance"), ORIGIN
    return opening
