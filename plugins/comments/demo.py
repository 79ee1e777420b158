"""What the demo's household thought when it traded."""

from datetime import timedelta

from stockmaniac.accounting.entries import TRADES
from stockmaniac.accounts.models import User
from stockmaniac.documents.targets import Target
from stockmaniac.ledger.scope import Scope
from stockmaniac.plugins.comments.keeping import add

# By symbol: the reason for holding it, and that for the latest trade.
REASONS = {
    "NVLM": (
        "**Why we hold it**\n\n- In most new cars\n- No debt\n\nSell if margins fall for a year.",
        "It had grown too large a part of our shares. Trimmed, with *no change* of opinion.",
    ),
    "HRBF": (
        "Dull on purpose. It has raised its dividend in each of the last twenty years.",
        "Added after the recall, which concerns one factory of fourteen.",
    ),
    "PDLX": (
        "A small bet on cargo bikes. Never more than 3% of the portfolio.",
        "Third capital increase in two years. **Lesson:** read the cash flow first.",
    ),
}
PLAN = "### Our rules\n\n1. Save first, every month\n2. Wait a week before any sale"


def fill_demo(user: User) -> None:
    scope = Scope.of(user)
    for symbol, (holding, trading) in REASONS.items():
        trades = scope.transactions().filter(kind__in=TRADES, security__symbol=symbol)
        first, last = trades.earliest("day"), trades.latest("day")
        position = Target.of("position", first.portfolio_id or 0, first.security_id or 0)
        add(scope, position, first.day + timedelta(2), holding)
        add(scope, Target.of("transaction", last.pk), last.day, trading)
    add(scope, Target.of("portfolio", first.portfolio_id or 0), first.day, PLAN)
