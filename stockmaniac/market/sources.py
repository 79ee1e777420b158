"""What a quote source offers."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple, Protocol

from django.conf import settings
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Split
from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.work import FetchError


class Quote(NamedTuple):
    """A latest price. `day` is the exchange's own."""

    price: float
    currency: str
    day: date
    time: datetime


class History(NamedTuple):
    """Closes as they were traded, through today, and the splits among them."""

    name: str
    exchange: str
    currency: str
    closes: Series
    splits: Sequence[Split]
    latest: Quote | None


class Hit(NamedTuple):
    """A listing that a search found. Its currency is empty where the source did not say."""

    source: str
    symbol: str
    name: str
    exchange: str
    currency: str


class QuoteSource(Protocol):
    """Each method raises FetchError when the source fails."""

    name: str

    def search(self, text: str) -> list[Hit]:
        """Listings by name, symbol or ISIN."""

    def history(self, symbol: str, since: date | None) -> History:
        """The closes from that day on; without one, all."""

    def latest(self, symbols: Sequence[str]) -> Mapping[str, Quote]:
        """The latest quotes. Unknown symbols are left out."""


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
