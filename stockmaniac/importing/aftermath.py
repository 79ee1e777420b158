"""How the book stands after an import."""

from stockmaniac.importing.outcome import Outcome, Position
from stockmaniac.ledger.attention import concerns
from stockmaniac.ledger.reading import Ledger


def look_at_book(ledger: Ledger, outcome: Outcome) -> None:
    """Note it in the outcome, which may be kept for longer than a ledger should."""
    holdings = ledger.holdings(ledger.scope.viewer.today)
    portfolios, securities = ledger.records.portfolios, ledger.records.securities
    shares = [
        Position(portfolios[h.portfolio], securities[h.security], h.currency, h.quantity, h.value)
        for h in holdings.open
    ]
    cash = [
        Position(portfolios[each.portfolio], None, each.currency, each.amount, each.value)
        for each in holdings.accounts
    ]
    touched = {each.pk for each in outcome.accounts.values()}
    outcome.positions = sorted(
        (each for each in shares + cash if each.portfolio.pk in touched),
        key=lambda p: (p.portfolio.name, not p.security, str(p.security or p.currency).casefold()),
    )
    outcome.currency, outcome.concerns = ledger.currency, concerns(ledger, holdings)
