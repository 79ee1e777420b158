"""What a heading says of its column, with its currency and other trimmings taken off."""

import re
from functools import lru_cache

from stockmaniac.importing.currency_signs import is_currency_word
from stockmaniac.importing.headings import HEADINGS, SUMMED
from stockmaniac.importing.rows import folded

Rank = tuple[int, str]
"""A heading's place among those of a role, and the role."""

_RANKS = {word: (rank, role) for role, all_ in HEADINGS.items() for rank, word in enumerate(all_)}
_LAST = max(map(len, HEADINGS.values()))
_LINKS = frozenset({"in", "en", "i", "em", "of", "de", "di", "der", "and", "und", "et", "y", "or"})
_COUNTING = frozenset({"no", "n", "nr", "nb", "num", "number", "nombre", "numero", "total"})
_WITH_VAT = re.compile(r"(inc|incl|inkl|including|mit)_(gst|vat|mwst|ust|btw)|ttc")
_OF_A_CHARGE = frozenset({"amount", "paid", "charged", "betrag", "montant", "importe", "importo"})
_OF_A_PURCHASE = frozenset({"buy", "purchase", "kauf", "achat", "compra", "acquisto", "aankoop"})
_OF_A_SALE = frozenset({"sell", "sale", "verkauf", "vente", "venta", "vendita", "venda", "verkoop"})


@lru_cache(maxsize=4096)
def bare(heading: str) -> str:
    """As the usual headings are listed: `Amount (in EUR)` is `amount`."""
    return "".join(_words(heading))


@lru_cache(maxsize=4096)
def rank_of(heading: str) -> Rank | None:
    if rank := _RANKS.get(folded(heading).replace("_", "")) or _RANKS.get(bare(heading)):
        return rank
    words = set(_WITH_VAT.sub("", "_".join(_words(heading))).split("_")) - _LINKS - {""}
    for trimmings, meanings in (
        (frozenset[str](), {role: role for role in HEADINGS}),
        (_COUNTING, {"quantity": "quantity"}),
        (_OF_A_CHARGE | _OF_A_PURCHASE, {"fee": "fee", "tax": "tax"}),
        (_OF_A_SALE, {"fee": "sale_fee"}),
    ):
        roles = {_RANKS.get(word, (0, ""))[1] for word in words - trimmings}
        if len(roles) == 1 and (role := meanings.get(roles.pop())):
            return _LAST, role
    return None


def role_of(heading: str) -> str:
    rank = rank_of(heading)
    return rank[1] if rank else ""


def may_be_a_charge(heading: str) -> bool:
    return not rank_of(heading) and role_of(heading.partition("_")[0]) in SUMMED


def _words(heading: str) -> list[str]:
    words = heading.split("_")
    if len(words) > 1 and is_currency_word(words[-1]):
        words.pop()
    elif len(words) > 1 and is_currency_word(words[0]):
        words.pop(0)
    if len(words) > 1 and words[-1] in _LINKS:
        words.pop()
    return list(map(folded, words))
