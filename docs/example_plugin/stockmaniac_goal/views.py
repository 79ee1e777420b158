from decimal import Decimal

from django.http import HttpResponse
from django.shortcuts import render

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac_goal.apps import TARGET


def progress(request: Request) -> HttpResponse:
    ledger = Ledger(Scope.of(request.user))
    value = ledger.holdings(request.user.today).value.amount
    target = Decimal(request.preferences[TARGET])
    context = {"target": target, "reached": value / target, "currency": ledger.currency}
    return render(request, "goal/progress.html", context)
