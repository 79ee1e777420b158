"""Look securities up by what a file calls them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from stockmaniac.importing.statement import Identity
from stockmaniac.ledger.models import Security

LONGEST_NAME = 200


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for names that look the same, however their spaces and accents are encoded."""
    return unicodedata.normalize("NFKC", name).replace("–", "-").casefold()


class Directory:
    """Of two with one symbol the later counts; with one ISIN or name, the earlier."""

    def __init__(self, securities: Iterable[Security]) -> None:
        self.by_symbol: dict[str, Security] = {}
        self.by_isin: dict[str, Security] = {}
        self._by_name: dict[str, Security] = {}
        for security in securities:
            self.add(security)

    def add(self, security: Security) -> None:
        self.by_symbol[name_key(security.symbol)] = security
        self._by_name.setdefault(name_key(security.name), security)
        if security.isin:
            self.by_isin.setdefault(security.isin, security)

    def find(self, identity: Identity) -> Security | None:
        if not identity.symbol and not identity.isin:
            return self._by_name.get(name_key(identity.name[:LONGEST_NAME]))
        by_symbol = self.by_symbol.get(name_key(identity.symbol))
        # One ticker can stand for two companies on two exchanges; their ISINs tell them apart.
        if by_symbol and (not identity.isin or by_symbol.isin == identity.isin):
            return by_symbol
        by_isin = self.by_isin.get(identity.isin or identity.symbol.upper())
        return by_isin or (by_symbol if by_symbol and not by_symbol.isin else None)
