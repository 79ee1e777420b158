"""One thing that needs attention, and the key under which it can be dismissed."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from stockmaniac.ledger.reading import Ledger

IDS_IN_DISMISSALS = {
    "short": ("portfolio", "security"),
    "overdraft": ("portfolio", "", ""),
    "cost": ("transaction",),
    "lots": ("transaction",),
    "delivered": ("transaction",),
    "split": ("security", "", "transaction"),
    "jump": ("security", ""),
}
"""By a key's first term, whose ids its other terms are. An export needs this for every key."""


class Topic(StrEnum):
    PRICE = "price"
    RATE = "rate"
    SHORT = "short"
    OVERDRAFT = "overdraft"
    UNKNOWN_COST = "unknown_cost"
    ODD_SPLIT = "odd_split"
    DOUBTFUL_ENTRY = "doubtful_entry"
    RESTATED = "restated"
    NO_JUMP = "no_jump"
    CHOSEN_LOTS = "chosen_lots"


@dataclass(frozen=True)
class Concern:
    """One thing to look at, with what a remedy needs to know."""

    topic: Topic
    text: str
    dismissal: str = ""
    """The key under which the user can say that all is well; empty where it cannot be."""
    portfolio: int | None = None
    security: int | None = None
    entry: int | None = None
    day: date | None = None
    currency: str = ""
    amount: Decimal | None = None
    ratio: Fraction | None = None


def short_key(portfolio: int, security: int) -> str:
    return f"short:{portfolio}:{security}"


def names_of(ledger: Ledger, portfolio: int, security: int) -> dict[str, str]:
    return {
        "portfolio": ledger.records.portfolios[portfolio].name,
        "security": ledger.records.securities[security].name,
    }
