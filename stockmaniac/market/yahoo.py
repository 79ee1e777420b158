"""Yahoo Finance, through yfinance, which keeps up with its cookies and crumbs.

Replies are taken as JSON, not as yfinance's tables. Those cost a second request for each new
symbol, move events onto other days, and report an empty weekend as a delisting.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote as escaped

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.market.sources import (
    History,
    Hit,
    Profile,
    Quote,
    QuoteSource,
    UnknownSymbolError,
)
from stockmaniac.market.yahoo_replies import read_chart, read_hit, read_profile, read_quote
from stockmaniac.updater.budgets import Budget, RefusedError
from stockmaniac.updater.work import FetchError

CHART_URL = "https://query2.finance.yahoo.com/v8/finance/chart/"
QUOTES_URL = "https://query1.finance.yahoo.com/v7/finance/quote"
SUMMARY_URL = "https://query2.finance.yahoo.com/v10/finance/quoteSummary/"
TIMEOUT_SECONDS = 10
_ALL_TIME = timedelta(days=99 * 365)  # Yahoo refuses more than a hundred years


class Yahoo(QuoteSource):
    name = "yahoo"
    title = "Yahoo"
    budget = Budget(name, title, per_minute=60, per_day=8000)

    def search(self, text: str) -> list[Hit]:
        with self._asking() as yfinance:
            # yfinance would otherwise repeat a failed reply for ever.
            yfinance.data.YfData.cache_get.cache_clear()
            found = yfinance.Search(text, news_count=0, lists_count=0, timeout=TIMEOUT_SECONDS)
            if "quotes" not in found.response:
                raise ValueError(found.response)
            hits = [read_hit(self.name, row) for row in found.quotes]
        quotes: Mapping[str, Quote] = {}
        # Only a quote tells a listing's currency, but the hits are of use without it.
        with suppress(FetchError):
            quotes = self.latest([hit.symbol for hit in hits]) if hits else {}
        return [
            hit._replace(currency=quotes[hit.symbol].currency) if hit.symbol in quotes else hit
            for hit in hits
        ]

    def history(self, symbol: str, since: date | None) -> History:
        now = timezone.now()
        start = datetime.combine(since, time(), UTC) if since else now - _ALL_TIME
        query = {
            "period1": int(start.timestamp()),
            "period2": int(now.timestamp()),  # through today, for the sake of the splits
            "interval": "1d",
            "includePrePost": "false",
            "events": "div,splits",
        }
        with self._asking():
            chart = _json(CHART_URL + escaped(symbol, safe="="), query)["chart"]
            if not chart["result"]:
                raise UnknownSymbolError(self)
            return read_chart(chart["result"][0])

    def latest(self, symbols: Sequence[str]) -> Mapping[str, Quote]:
        with self._asking():
            rows = _json(QUOTES_URL, {"symbols": ",".join(symbols)})["quoteResponse"]["result"]
            return {row["symbol"]: quote for row in rows if (quote := read_quote(row))}

    def profile(self, symbol: str) -> Profile:
        query = {"modules": "assetProfile,topHoldings", "formatted": "false"}
        # Currencies and indices have none, and answer as an unknown symbol does.
        with suppress(UnknownSymbolError), self._asking():
            summary = _json(SUMMARY_URL + escaped(symbol, safe="="), query)["quoteSummary"]
            return read_profile(summary["result"][0])
        return Profile()

    @contextmanager
    def _asking(self) -> Iterator[Any]:
        """Gives yfinance for one request, and turns its many kinds of failure into words."""
        from curl_cffi.requests import exceptions as http

        yfinance = _yfinance()
        with self.budget.request():
            try:
                yield yfinance
            except yfinance.exceptions.YFRateLimitError as error:
                raise RefusedError(str(error)) from None
            except http.HTTPError as error:
                status = getattr(error.response, "status_code", 0)
                if status == HTTPStatus.NOT_FOUND:
                    raise UnknownSymbolError(self) from None
                raise FetchError(_("Yahoo answered with error %d.") % status) from None
            except http.Timeout:
                raise FetchError(_("Yahoo took too long to answer.")) from None
            except (*_MALFORMED, yfinance.exceptions.YFException):
                raise FetchError(_("Yahoo's reply could not be read.")) from None
            except OSError:
                raise FetchError(_("Yahoo could not be reached.")) from None


_MALFORMED = ValueError, LookupError, TypeError, AttributeError, ArithmeticError


@cache
def _yfinance() -> Any:
    import yfinance

    yfinance.set_tz_cache_location(str(settings.DATA_DIR / "yfinance"))
    yfinance.config.debug.hide_exceptions = False
    return yfinance


def _json(url: str, query: Mapping[str, object]) -> Any:
    return _yfinance().data.YfData().get_raw_json(url, dict(query), timeout=TIMEOUT_SECONDS)
