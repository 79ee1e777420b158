"""Yahoo Finance, through yfinance.

Yahoo divides every close by all later splits, also by those outside the requested days. So history
is always asked for through today, and multiplied back to what was traded.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from fractions import Fraction
from functools import cache
from math import isfinite
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from django.conf import settings
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Floats, Series
from stockmaniac.accounting.splits import Split, ratios_until, simplest_ratio
from stockmaniac.market.sources import History, Hit, Quote
from stockmaniac.updater.work import FetchError

# yfinance has no public call for several quotes in one request.
QUOTES_URL = "https://query1.finance.yahoo.com/v7/finance/quote"
SEARCH_SECONDS = 8


class Yahoo:
    name = "yahoo"

    def search(self, text: str) -> list[Hit]:
        with _asking() as yfinance:
            found = yfinance.Search(
                text, news_count=0, lists_count=0, timeout=SEARCH_SECONDS
            ).quotes
        quotes: Mapping[str, Quote] = {}
        # Only a quote tells a listing's currency, but the hits are of use without it.
        with suppress(FetchError):
            quotes = self.latest([row["symbol"] for row in found]) if found else {}
        return [
            Hit(
                self.name,
                row["symbol"],
                row.get("longname") or row.get("shortname") or row["symbol"],
                row.get("exchDisp") or row.get("exchange") or "",
                quotes[row["symbol"]].currency if row["symbol"] in quotes else "",
            )
            for row in found
        ]

    def history(self, symbol: str, since: date | None) -> History:
        with _asking() as yfinance:
            ticker = yfinance.Ticker(symbol)
            days = {"start": since.isoformat()} if since else {"period": "max"}
            table = ticker.history(**days, auto_adjust=False, actions=True)
            meta = ticker.get_history_metadata()
            # The table's own column moves a split onto the nearest row, and merges those that meet.
            reported = ticker._price_history._splits  # noqa: SLF001
            splits = [
                Split(at.date(), simplest_ratio(Fraction(x))) for at, x in reported.items() if x > 0
            ]
            closes = Series.of([at.toordinal() for at in table.index], table["Close"])
            return History(
                meta.get("longName") or meta.get("shortName") or symbol,
                meta.get("fullExchangeName") or meta.get("exchangeName") or "",
                meta.get("currency") or "",
                _as_traded(closes[closes.values > 0], splits),
                splits,
                _quote(meta),
            )

    def latest(self, symbols: Sequence[str]) -> Mapping[str, Quote]:
        with _asking() as yfinance:
            reply = yfinance.data.YfData().get_raw_json(
                QUOTES_URL, {"symbols": ",".join(symbols)}, timeout=SEARCH_SECONDS
            )
            rows = reply["quoteResponse"]["result"]
            return {row["symbol"]: quote for row in rows if (quote := _quote(row))}


@cache
def _yfinance() -> Any:
    import yfinance

    yfinance.set_tz_cache_location(str(settings.DATA_DIR / "yfinance"))
    yfinance.config.debug.hide_exceptions = False
    return yfinance


@contextmanager
def _asking() -> Iterator[Any]:
    """Gives yfinance, and turns its many kinds of failure into words."""
    yfinance = _yfinance()
    # yfinance would otherwise repeat a failed reply for ever.
    yfinance.data.YfData.cache_get.cache_clear()
    try:
        yield yfinance
    except yfinance.exceptions.YFRateLimitError:
        raise FetchError(_("Yahoo is refusing requests for a while.")) from None
    except yfinance.exceptions.YFTickerMissingError:
        raise FetchError(_("Yahoo has no prices for this symbol.")) from None
    except (ValueError, LookupError, TypeError, yfinance.exceptions.YFException):
        raise FetchError(_("Yahoo's reply could not be read.")) from None
    except OSError:
        raise FetchError(_("Yahoo could not be reached.")) from None


def _quote(row: Mapping[str, Any]) -> Quote | None:
    price, at = row.get("regularMarketPrice"), row.get("regularMarketTime")
    if not (price and isfinite(price) and price > 0 and at and row.get("currency")):
        return None
    seconds = at if isinstance(at, int) else at.timestamp()
    time = datetime.fromtimestamp(seconds, ZoneInfo(row["exchangeTimezoneName"]))
    return Quote(price, row["currency"], time.date(), time)


def _as_traded(closes: Series, splits: Sequence[Split]) -> Series:
    ratios = ratios_until(splits, closes.days)
    traded = closes.values * ratios
    # Yahoo keeps 32-bit floats, and of an adjusted close six decimal places at most.
    tolerance = traded * 1.2e-7 + np.where(ratios > 1, np.minimum(5e-7 * ratios, traded * 1e-4), 0)
    return Series(closes.days, _shortest(traded, tolerance))


def _shortest(prices: Floats, tolerance: Floats) -> Floats:
    """Each price with the fewest decimal places that its tolerance allows."""
    shortest = prices
    for places in range(14, 1, -1):
        candidate = prices.round(places)
        shortest = np.where(abs(candidate - prices) <= tolerance, candidate, shortest)
    return shortest
