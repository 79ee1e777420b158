"""What the user has said about a draft so far, in JSON's types."""

from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.problems import Source
from stockmaniac.importing.statement import Identity, Stated
from stockmaniac.notation.numbers import NUMBER_FORMATS


class Held(NamedTuple):
    """Shares as of today; without a symbol, cash."""

    portfolio: str
    symbol: str
    currency: str
    amount: str
    cost: str


@dataclass
class Decisions:
    numbers: str = ""
    dates: str = ""
    layouts: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    accounts: dict[str, str] = field(default_factory=dict)
    securities: dict[str, int] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    not_duplicates: list[str] = field(default_factory=list)
    transfers: list[str] = field(default_factory=list)
    holdings: list[Held] = field(default_factory=list)
    openings: list[str] = field(default_factory=list)
    splits: list[str] = field(default_factory=list)
    not_splits: list[str] = field(default_factory=list)
    spin_offs: dict[str, list[str]] = field(default_factory=dict)
    skips_unknown: bool = False

    @classmethod
    def stored_as(cls, stored: dict[str, Any]) -> "Decisions":
        """A draft may be older than an upgrade."""
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    def __post_init__(self) -> None:
        self.holdings = [Held(*each) for each in self.holdings]

    @property
    def conventions(self) -> Conventions:
        order = DateOrder(self.dates) if self.dates else None
        return Conventions(NUMBER_FORMATS.get(self.numbers), order)

    def choices(self, today: date) -> Choices:
        return Choices(
            accounts=self.accounts,
            securities=self.securities,
            skipped=set(self.skipped),
            not_duplicates=set(self.not_duplicates),
            transfers=set(self.transfers),
            holdings=[_stated(each, today) for each in self.holdings],
            openings=set(self.openings),
            splits=set(self.splits),
            not_splits=set(self.not_splits),
            spin_offs={new: (old, Decimal(share)) for new, (old, share) in self.spin_offs.items()},
        )

    def send(self, account: str, old: str, new: str) -> None:
        """Have an account go to another portfolio. The holdings typed for it go along."""
        self.accounts[account] = new
        self.holdings = [
            each._replace(portfolio=new) if each.portfolio == old else each
            for each in self.holdings
        ]


def _stated(held: Held, today: date) -> Stated:
    return Stated(
        Source(_("What you hold today")),
        held.portfolio,
        today,
        Identity(held.symbol),
        held.currency,
        Decimal(held.amount),
        is_opening=True,
        is_typed=True,
        cost=Decimal(held.cost) if held.cost else None,
    )
