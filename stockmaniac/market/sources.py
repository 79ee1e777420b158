"""What a quote source offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Split
from stockmaniac.market.hours import TradingHours
from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.work import FetchError


class Quote(NamedTuple):
    """A latest price. `day` is the exchange's own."""

    price: float
    currency: str
    day: date
    time: datetime
    is_trading: bool = False
    """The source says that the exchange is open now."""


class Dividend(NamedTuple):
    """What one share was paid, as shares were counted on the ex-date."""

    day: date
    amount: Decimal
    currency: str


class History(NamedTuple):
    """Closes as they were traded, through today, and the events among them."""

    name: str
    exchange: str
    currency: str
    closes: Series
    splits: Sequence[Split] = ()
    latest: Quote | None = None
    dividends: Sequence[Dividend] = ()
    hours: TradingHours | None = None
    """Without them, the listing is polled at all times."""
    quote_type: str = ""


class Profile(NamedTuple):
    """What a company does, or what a fund holds. See `Listing`."""

    country: str = ""
    sector: str = ""
    weights: Mapping[str, Mapping[str, float]] = {}


class Hit(NamedTuple):
    """A listing that a search found. Its currency is empty where the source did not say."""

    source: str
    symbol: str
    name: str
    exchange: str
    currency: str


class UnknownSymbolError(FetchError):
    def __init__(self, source: "QuoteSource") -> None:
        super().__init__(_("%s has no prices for this symbol.") % source.title)


class QuoteSource(ABC):
    """Each method raises FetchError when the source fails. Prices are screened after it."""

    name: str
    title: str

    @abstractmethod
    def history(self, symbol: str, since: date | None) -> History:
        """The closes from that day on; without one, all."""

    @abstractmethod
    def latest(self, symbols: Sequence[str]) -> Mapping[str, Quote]:
        """The latest quotes. Unknown symbols are left out."""

    def search(self, text: str) -> list[Hit]:
        """Listings by name, symbol or ISIN."""
        return []

    def profile(self, symbol: str) -> Profile:
        return Profile()


QUOTE_SOURCES = Hook[QuoteSource]()


def source_named(name: str) -> QuoteSource:
    """That source, if it may be asked."""
    source = next((source for source in _reachable() if source.name == name), None)
    if source is None:
        raise FetchError(_("The quote source “%s” is not installed.") % name)
    return source


def search(text: str) -> list[Hit]:
    """Ask the sources. Stored listings are never searched: they tell what others hold."""
    return [hit for source in _reachable() for hit in source.search(text)]


def _reachable() -> list[QuoteSource]:
    if settings.DEMO:
        raise FetchError(_("The demo does not use the network."))
    return list(QUOTE_SOURCES)
