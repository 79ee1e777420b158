"""What US brokers' files share: options and bonds known by their names, and workplace plans."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.importing.events import BOND, OPTION, Action, Event
from stockmaniac.importing.rows import Vocabulary
from stockmaniac.importing.statement import Identity

CUSIP = re.compile(r"[0-9A-Z]\d\d[0-9A-Z]{5}\d")
_OPTION = re.compile(r"-?[A-Z.]{1,6}\d? *\d{6} ?[CP] ?[\d.]+|\S+ \d\d/\d\d/\d{4} [\d.]+ [CP]")
_OPTION_NAME = re.compile(r"(CALL|PUT) .*\d")
_BOND_NAME = re.compile(r"\d ?%(?! ?PFD)|\b(TREAS|TREASURY|BILLS?|CPN|DUE|MATURED|BDS|NTS)\b")
_OPENS = Vocabulary(
    {
        r"to ?open|opening transaction|short sale|sell ?short": True,
        r"to ?close|closing transaction": False,
    }
)


def multiplier_of(security: Identity) -> Decimal:
    """Options are priced by the share, and bonds per 100 of face value."""
    has_ticker = security.symbol and not CUSIP.fullmatch(security.symbol)
    if _OPTION.fullmatch(security.symbol) or (not has_ticker and _OPTION_NAME.match(security.name)):
        return OPTION
    return BOND if not has_ticker and _BOND_NAME.search(security.name) else ONE


def opens(action: str) -> bool | None:
    """Whether a trade's words say that it opens a position, or that it closes one."""
    return _OPENS.get(action)


def in_a_workplace_plan(event: Event) -> Iterator[Event]:
    """Such a plan has no cash: each row buys or sells a fund for its amount."""
    worth = abs(event.cash or ZERO).copy_sign(event.quantity)
    if event.action not in {Action.TRADE, Action.SHARE_LEG}:
        yield replace(event, cash=worth, quantity=ZERO, fee=ZERO)
    yield replace(event, action=Action.TRADE, cash=-worth)
