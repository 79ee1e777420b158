"""What the files of US brokers share: no ISINs, and options and bonds known by their names."""

import re
from decimal import Decimal

from stockmaniac.accounting.money import ONE
from stockmaniac.importing.events import BOND, OPTION
from stockmaniac.importing.statement import (
    Identity,
)

CUSIP = re.compile(r"[0-9A-Z]\d\d[0-9A-Z]{5}\d")
_OPTION = re.compile(r"-?[A-Z.]{1,6}\d? *\d{6} ?[CP] ?[\d.]+|\S+ \d\d/\d\d/\d{4} [\d.]+ [CP]")
_OPTION_NAME = re.compile(r"(CALL|PUT) .*\d")
_BOND_NAME = re.compile(r"\d ?%(?! ?PFD)|\b(TREAS|TREASURY|BILLS?|CPN|DUE|MATURED|BDS|NTS)\b")


def multiplier_of(security: Identity) -> Decimal:
    """Options are priced by the share, and bonds per 100 of face value."""
    has_ticker = security.symbol and not CUSIP.fullmatch(security.symbol)
    if _OPTION.fullmatch(security.symbol) or (not has_ticker and _OPTION_NAME.match(security.name)):
        return OPTION
    return BOND if not has_ticker and _BOND_NAME.search(security.name) else ONE
