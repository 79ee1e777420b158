"""How the portfolios stand after an import."""

from stockmaniac.importing.outcome import Outcome, Position
from stockmaniac.ledger.attention import concerns
from stockmaniac.ledger.reading import Ledger


def look_at_book(ledger: Ledger, outcome: Outcome) -> None:
    """Note it in the outcome, which may be kept for longer than a ledger should."""
    touched = {each.pk for each in outcome.accounts.values()}
    ledger = ledger.only(*touched) if touched else ledger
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
    outcome.positions = sorted(
        shares + cash if touched else (),
        key=lambda p: (p.portfolio.name, not p.security, str(p.security or p.currency).casefold()),
    )
    outcome.currency, outcome.concerns = ledger.currency, concerns(ledger, holdings)
