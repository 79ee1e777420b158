"""Finding a user's security from what they call it, and making a new one."""

import re
from collections.abc import Iterable

from stockmaniac.ledger.models import Security

_LONGEST_MADE_UP_SYMBOL = 20


def find_securities(securities: Iterable[Security], text: str) -> list[Security]:
    """Those with exactly this symbol; else this ISIN; else this name. Case does not matter."""
    candidates, wanted = list(securities), text.strip().casefold()
    for field in ("symbol", "isin", "name") if wanted else ():
        if found := [each for each in candidates if getattr(each, field).casefold() == wanted]:
            return found
    return []


def free_symbol(name: str, taken: Iterable[str]) -> str:
    """A symbol made from a name, for a security that came without one."""
    used = {symbol.casefold() for symbol in taken}
    stem = re.sub(r"[^\w.^=]+", "-", name).strip("-").upper()[:_LONGEST_MADE_UP_SYMBOL].rstrip("-")
    symbol = stem = stem or "X"
    number = 1
    while symbol.casefold() in used:
        number += 1
        symbol = f"{stem}-{number}"
    return symbol
