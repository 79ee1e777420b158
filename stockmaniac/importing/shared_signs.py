"""Which dollar a `$` is, or which crown a `kr`, once the book is known."""

from collections.abc import Callable
from functools import cache

from stockmaniac.importing.currency_signs import SHARED_SIGNS, clearest
from stockmaniac.importing.statement import NO_SECURITY, Identity, Statement
from stockmaniac.ledger.models import Security
from stockmaniac.notation.currencies import currency_of

_ENDINGS = {
    **dict.fromkeys(("TO", "V", "NE", "CN"), "CAD"),
    "AX": "AUD",
    "NZ": "NZD",
    "SI": "SGD",
    "HK": "HKD",
    "TW": "TWD",
    "MX": "MXN",
    "ST": "SEK",
    "OL": "NOK",
    "CO": "DKK",
    "IC": "ISK",
    "SS": "CNY",
    "SZ": "CNY",
}


def settle_signs(
    statement: Statement, base: str, find: Callable[[Identity], Security | None]
) -> None:
    """Put codes in their place. A sign that nothing explains stays, and its row is refused."""
    declared = {row.identity.key: row.values.get("currency", "") for row in statement.securities}

    @cache
    def meant(sign: str, security: Identity) -> str:
        known = find(security) if security else None
        listed = _ENDINGS.get("".join(security.symbol.upper().split(".")[1:]), "")
        home = (security.isin and currency_of(security.isin[:2])) or ""
        # Many foreign companies trade in US dollars, so only the crowns go by any ISIN.
        likely = (home, base) if home == "USD" or sign == "kr" else (base,)
        own = known.currency if known else declared.get(security.key, "")
        return clearest(sign, own, listed, *likely, "USD", "JPY")

    for row in statement.transactions:
        for field, security in (("currency", row.security), ("settled_currency", NO_SECURITY)):
            if row.values.get(field) in SHARED_SIGNS:
                row.values[field] = meant(row.values[field], security)
    for security, terms in statement.terms:
        if terms.get("currency") in SHARED_SIGNS:
            terms["currency"] = meant(terms["currency"], security)
    statement.stated[:] = [
        each._replace(currency=meant(each.currency, each.security))
        if each.currency in SHARED_SIGNS
        else each
        for each in statement.stated
    ]
    statement.prices[:] = [
        each._replace(currency=meant(each.currency, each.security))
        if each.currency in SHARED_SIGNS
        else each
        for each in statement.prices
    ]
