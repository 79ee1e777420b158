from decimal import Decimal

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounts.models import User
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.pages.periods import shift_months
from stockmaniac.plugins.income.models import SavingsPlan


def add_savings_plans(user: User) -> None:
    """One that the book already follows, and a new one whose purchases wait to be booked."""
    scope = Scope.of(user)
    saved = scope.transactions().filter(kind=Kind.BUY, amount__isnull=False, currency="EUR")
    purchase, last = saved.earliest("day", "pk"), saved.latest("day", "pk")
    month = shift_months(user.today, -2)
    with editing(scope, "income") as edit:
        for like, amount, first in (
            (last, last.amount, month.replace(day=1)),
            (purchase, Decimal(50), month.replace(day=15)),
        ):
            position = {"portfolio_id": like.portfolio_id, "security_id": like.security_id}
            edit.save(
                SavingsPlan(amount=amount, currency="EUR", rhythm="1m", first=first, **position)
            )
