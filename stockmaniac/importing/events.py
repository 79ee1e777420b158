"""What a broker's row says, in terms that all brokers share.

Quantity and cash are signed as they change the account, and cash is net: after fee and tax.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction

from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.importing.problems import Source
from stockmaniac.importing.statement import NO_SECURITY, Identity, Parentage, ShareChange

BOND, OPTION = Decimal("0.01"), Decimal(100)
"""The multipliers of their prices."""


class Action(Enum):
    # For files without signs: these four give quantity and cash their direction.
    BUY = auto()
    SELL = auto()
    DEPOSIT = auto()
    WITHDRAWAL = auto()

    TRADE = auto()
    DIVIDEND = auto()
    INTEREST = auto()
    FEE = auto()
    TAX = auto()
    CAPITAL_RETURN = auto()
    PAYMENT = auto()
    """Cash from or to outside."""
    DELIVERY = auto()
    """Shares from or to outside, at the cost `price`; without a quantity, a payment."""
    TRANSFER = auto()
    """Shares or cash that leave for `to_account`."""
    EXCHANGE = auto()
    """`cash` is one side, and `worth` in `price_currency` the other."""
    CURRENCY_LEG = auto()
    """One side of an exchange."""
    SHARE_LEG = auto()
    """Shares that come or go in a merger, a redemption or a change of ISIN."""
    PROCEEDS = auto()
    """The cash for shares that go in another row."""
    EXTRA_SHARES = auto()
    """What a split adds, or one of its two legs."""
    SPIN_OFF = auto()
    """Shares of another company that come for nothing, or the cash for a fraction of one."""
    SPLIT = auto()
    """With its `ratio`."""
    HOLDING = auto()
    """A stated position, which moves nothing."""
    BALANCE = auto()
    """Stated cash."""
    INTERNAL = auto()
    """A movement inside the account, such as a cash sweep."""


@dataclass
class Event:
    source: Source
    action: Action
    day: dt.date
    currency: str
    security: Identity = NO_SECURITY
    quantity: Decimal = ZERO
    price: Decimal | None = None
    cash: Decimal | None = None
    fee: Decimal = ZERO
    tax: Decimal = ZERO
    price_currency: str = ""
    """Where it is not the currency of the cash."""
    worth: Decimal | None = None
    """Quantity x price x multiplier, where the file has it."""
    multiplier: Decimal = ONE
    ratio: Fraction | None = None
    account: str = ""
    to_account: str = ""
    time: dt.time | None = None
    note: str = ""
    reference: str = ""
    """An id that is this row's alone."""
    group: str = ""
    """What the rows of one order or corporate action share."""
    change: ShareChange | None = None
    is_undated: bool = False
    only_with_cash: bool = False
    parentage: Parentage | None = None
    opens: bool | None = None
    """Whether a trade opens a position or closes one, if the file says."""
    fee_as_written: Decimal | None = None
    """Where `fee` corrects the file's unit."""

    def __post_init__(self) -> None:
        if self.action is Action.SPIN_OFF:
            self.spin_off(Parentage())
        sign = -1 if self.action in {Action.BUY, Action.WITHDRAWAL} else 1
        if self.action in {Action.BUY, Action.SELL}:
            self.action, self.quantity = Action.TRADE, -sign * abs(self.quantity)
        elif self.action in {Action.DEPOSIT, Action.WITHDRAWAL}:
            self.action = Action.PAYMENT
        else:
            return
        self.cash = self.cash and sign * abs(self.cash)

    def spin_off(self, parentage: Parentage) -> None:
        """Make it one."""
        self.action = Action.TRADE if self.quantity else Action.PROCEEDS
        self.cash, self.parentage = self.cash or ZERO, parentage

    @property
    def gross(self) -> Decimal:
        """The cash before fee and tax."""
        return (self.cash or ZERO) + self.fee + self.tax

    @property
    def may_go_short(self) -> bool:
        """Options are often sold first."""
        is_option = self.multiplier == OPTION and bool(self.cash)
        is_sale = self.action is Action.TRADE and self.quantity < 0
        return is_sale and (is_option if self.opens is None else self.opens)

    def without_accrued_interest(self, accrued: Decimal) -> Iterator["Event"]:
        """A trade, and apart from it the interest that its cash includes."""
        interest = abs(accrued).copy_sign(-self.quantity)
        yield replace(self, cash=self.cash and self.cash - interest)
        if interest:
            yield replace(self, action=Action.INTEREST, cash=interest, fee=ZERO, tax=ZERO)

    @property
    def position(self) -> tuple[str, str]:
        return self.account, self.security.key.casefold()
