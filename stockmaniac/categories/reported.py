"""Asset class, country and sector as a quote source reports them, in our categories' names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import ROUND_DOWN, Decimal
from functools import cache

from babel import Locale
from django.utils.translation import get_language, gettext_noop, to_locale
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ONE, exact
from stockmaniac.accounting.rebalancing import Shares
from stockmaniac.categories.models import Basis
from stockmaniac.ledger.models import Security
from stockmaniac.market.models import Listing

CASH = gettext_noop("Cash")
_EQUITY, _BONDS = gettext_noop("Equity"), gettext_noop("Bonds")
_FUNDS, _DERIVATIVES = gettext_noop("Funds"), gettext_noop("Derivatives")
_OTHER = gettext_noop("Other")

_BY_QUOTE_TYPE = {
    "EQUITY": _EQUITY,
    "ETF": _FUNDS,
    "MUTUALFUND": _FUNDS,
    "MONEYMARKET": CASH,
    "CURRENCY": CASH,
    "CRYPTOCURRENCY": gettext_noop("Crypto"),
    "FUTURE": _DERIVATIVES,
    "OPTION": _DERIVATIVES,
}
_BY_MULTIPLIER = {Decimal("0.01"): _BONDS, Decimal(100): _DERIVATIVES}
_BY_FUND_POSITION = {
    "stockPosition": _EQUITY,
    "preferredPosition": _EQUITY,
    "bondPosition": _BONDS,
    "convertiblePosition": _BONDS,
    "cashPosition": CASH,
}
# A fund's sectors come as keys, and a company's as these names.
_SECTORS = {
    "basic_materials": gettext_noop("Basic Materials"),
    "communication_services": gettext_noop("Communication Services"),
    "consumer_cyclical": gettext_noop("Consumer Cyclical"),
    "consumer_defensive": gettext_noop("Consumer Defensive"),
    "energy": gettext_noop("Energy"),
    "financial_services": gettext_noop("Financial Services"),
    "healthcare": gettext_noop("Healthcare"),
    "industrials": gettext_noop("Industrials"),
    "realestate": gettext_noop("Real Estate"),
    "technology": gettext_noop("Technology"),
    "utilities": gettext_noop("Utilities"),
}
USUAL_NAMES: Mapping[str, Iterable[str]] = {
    Basis.ASSET_CLASS: {*_BY_QUOTE_TYPE.values(), _BONDS, _OTHER},
    Basis.SECTOR: {*_SECTORS.values(), _OTHER},
}
_TRANSLATED = {name for names in USUAL_NAMES.values() for name in names}

# Else the cash that every fund keeps would make a target of "no cash" sell them all.
_NEARLY_ALL = Decimal("0.9")


def title_of(name: str) -> str:
    """A usual name or a country in the viewer's language, and any other as it is."""
    return _(name) if name in _TRANSLATED else _countries(get_language()).get(name, name)


def name_of(title: str, known: Iterable[str]) -> str:
    """The category that the user means, in whichever case they type it."""
    names = {title.casefold(): name for name, title in _countries(get_language()).items()}
    names |= {title_of(name).casefold(): name for name in (*known, CASH)}
    return names.get(title.casefold(), title)


def reported_weights(basis: str, securities: Iterable[Security]) -> dict[int, Shares]:
    """By security, for those of which anything is known."""
    read = {Basis.ASSET_CLASS: _asset_class, Basis.COUNTRY: _country, Basis.SECTOR: _sector}
    if basis not in read:
        return {}
    wanted = list(securities)
    listings = Listing.objects.only("quote_type", "country", "sector", "weights").in_bulk(
        {each.listing_id for each in wanted if each.listing_id}
    )
    unlisted = Listing()
    return {
        each.pk: weights
        for each in wanted
        if (weights := read[Basis(basis)](each, listings.get(each.listing_id, unlisted)))
    }


@cache
def _countries(language: str | None) -> dict[str, str]:
    """Those that this language calls otherwise, by their English names, which sources report."""
    english, own = (Locale.parse(to_locale(each)).territories for each in ("en", language or "en"))
    return {name: own[code] for code, name in english.items() if own.get(code, name) != name}


def _asset_class(security: Security, listing: Listing) -> Shares:
    if weights := _fund_weights(listing, "asset_class", _BY_FUND_POSITION):
        main = max(weights, key=weights.__getitem__)
        return {main: ONE} if weights[main] >= _NEARLY_ALL else weights
    name = _BY_QUOTE_TYPE.get(listing.quote_type) or _BY_MULTIPLIER.get(security.multiplier)
    return {name: ONE} if name else {}


def _country(security: Security, listing: Listing) -> Shares:
    return {listing.country: ONE} if listing.country else {}


def _sector(security: Security, listing: Listing) -> Shares:
    if listing.sector:
        return {listing.sector: ONE}
    # They divide only the shares that a fund holds.
    classes = _asset_class(security, listing)
    in_shares = ONE if _FUNDS in classes else classes.get(_EQUITY, 0)
    weights = _fund_weights(listing, "sector", _SECTORS) if in_shares else {}
    return {name: weight * in_shares for name, weight in weights.items()}


def _fund_weights(listing: Listing, kind: str, names: Mapping[str, str]) -> Shares:
    """Made to add up to 1: the source rounds, and reports a fund's borrowing as negative."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for key, share in listing.weights.get(kind, {}).items():
        if share > 0:
            sums[names.get(key, _OTHER)] += exact(share)
    total = sum(sums.values())
    weights = {n: (s / total).quantize(Decimal("0.0001"), ROUND_DOWN) for n, s in sums.items()}
    if weights:
        weights[max(weights, key=weights.__getitem__)] += ONE - sum(weights.values())
    return weights
