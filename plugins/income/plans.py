"""The purchases that savings plans have made, as far as the book lacks them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import takewhile

from django.db.models import QuerySet

from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.ledger import proposals
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation.display import price_places
from stockmaniac.notation.numbers import plain
from stockmaniac.plugins.income.models import SavingsPlan
from stockmaniac.plugins.income.proposal import Proposal

SHARE_PLACES = 6


def plans_of(ledger: Ledger) -> QuerySet[SavingsPlan]:
    """They are the owner's alone: a guest finds none."""
    plans = SavingsPlan.objects.filter(owner=ledger.scope.viewer, portfolio__in=ledger.portfolios)
    return plans.order_by("pk")


def due_purchases(ledger: Ledger, since: date, until: date) -> Iterator[Proposal]:
    plans = [plan for plan in plans_of(ledger) if not ledger.portfolios[plan.portfolio_id].archived]
    if not plans:
        return
    marks = dict(proposals.accepted(ledger.scope.owner).values_list("fingerprint", "pk"))
    accepted, bought = set(marks.values()), defaultdict(list)
    for entry in ledger.records.replay.entries:
        if entry.kind is Kind.BUY and entry.id not in accepted:
            bought[entry.portfolio, entry.security].append(entry)
    for plan in plans:
        for day in takewhile(lambda day: day <= until, plan.days()):
            if day < since or (mark := proposals.mark(day, "plan", plan.pk)) in marks:
                continue
            purchases = bought[plan.portfolio_id, plan.security_id]
            if own := next((e for e in purchases if _is_its_purchase(ledger, plan, day, e)), None):
                purchases.remove(own)
            elif mark not in ledger.records.dismissed:
                yield _proposal(ledger, plan, day, mark)


def shares_for(amount: Decimal, price: Decimal, multiplier: Decimal) -> Decimal:
    exact = amount / (price * multiplier)
    return Decimal(
        plain(rounded(exact, min(max(SHARE_PLACES, SHARE_PLACES - exact.adjusted() - 1), 18)))
    )


def _is_its_purchase(ledger: Ledger, plan: SavingsPlan, day: date, entry: Entry) -> bool:
    """Loosely, since a plan that buys whole shares never spends its exact amount."""
    nearest = 3 if plan.rhythm == "1w" else proposals.SAME_PURCHASE_DAYS
    if abs((entry.day - day).days) > nearest:
        return False
    gross = entry.gross(ledger.terms.securities[plan.security_id].multiplier) or ZERO
    spent = gross * ledger.terms.rates.on(entry.day, entry.currency, plan.currency).value
    return spent.is_nan() or plan.amount / 2 <= spent <= plan.amount * 2


def _proposal(ledger: Ledger, plan: SavingsPlan, day: date, mark: str) -> Proposal:
    security, portfolio = ledger.securities[plan.security_id], ledger.portfolios[plan.portfolio_id]
    common = {"day": day, "portfolio": portfolio, "currency": plan.currency, "fingerprint": mark}
    invested = plan.amount - (plan.fee or ZERO)
    buy = Transaction(kind=Kind.BUY, security=security, amount=invested, fee=plan.fee, **common)
    close = ledger.prices(security.pk).on(day)
    rate = ledger.terms.rates.on(day, security.currency, plan.currency)
    if close and close.value and not close.is_old(day) and rate.value.is_finite():
        price = close.value * rate.value
        buy.price = Decimal(plain(rounded(price, price_places(price))))
        buy.quantity = shares_for(invested, price, security.multiplier)
    deposit = None
    if plan.with_deposit and portfolio.tracks_cash:
        deposit = Transaction(kind=Kind.DEPOSIT, amount=plan.amount, **common)
    return Proposal(buy, buy.quantity, buy.price, deposit)
