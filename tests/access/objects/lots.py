from datetime import date
from decimal import Decimal

from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.income.models import SavingsPlan
from tests.access.objects import supplies
from tests.access.objects.ledger import booked


@supplies("gains:lots")
def trade(spot):
    return booked(spot, "buy")


@supplies("income:plan")
def plan(spot):
    position = {"portfolio": spot.portfolio, "security": spot.security}
    plan = SavingsPlan(
        amount=Decimal(50), currency="EUR", rhythm="12m", first=date(2024, 1, 2), **position
    )
    with editing(spot.book.scope, "test", spot.word) as edit:
        edit.save(plan)
    return {"pk": plan.pk}


@supplies("history:changeset")
def changeset(spot):
    return {"pk": spot.user.changesets.latest("pk").pk}
