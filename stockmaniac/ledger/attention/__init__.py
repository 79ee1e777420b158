"""What needs the user's attention before the figures can be trusted."""

from stockmaniac.accounting.valuation import Holdings
from stockmaniac.ledger.attention.concern import IDS_IN_DISMISSALS, Concern, Topic, short_key
from stockmaniac.ledger.attention.positions import GAPS, SHORTFALLS
from stockmaniac.ledger.attention.splits import DOUBTS
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation import display

__all__ = ["IDS_IN_DISMISSALS", "Concern", "Topic", "concerns", "short_key"]


def concerns(ledger: Ledger, holdings: Holdings) -> list[Concern]:
    """Everything open for the ledger's portfolios on the holdings' day."""
    is_guest = ledger.scope.is_guest
    checks = (*GAPS, *(() if is_guest else DOUBTS), *SHORTFALLS)
    found = (concern for check in checks for concern in check(ledger, holdings))
    return ledger.remember(
        (concerns, holdings.day, is_guest, display.notation()),
        lambda: [each for each in found if each.dismissal not in ledger.records.dismissed],
    )
