"""A stand-in for Yahoo and the ECB on loopback, and the detour that sends yfinance to it."""

import io
import json
import threading
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit
from zoneinfo import ZoneInfo

import curl_cffi.requests
import numpy as np

NOT_FOUND = {"chart": {"result": None, "error": {"code": "Not Found", "description": "No data"}}}


@dataclass
class Stock:
    """What really happened to a listing. The stand-in restates it as Yahoo does."""

    symbol: str
    closes: dict[date, float]
    name: str = "Example Corp"
    currency: str = "USD"
    splits: dict[date, tuple[int, int]] = field(default_factory=dict)
    zone: str = "America/New_York"
    exchange: str = "NasdaqGS"
    isin: str = ""
    dividends: dict[date, float] = field(default_factory=dict)
    quote_type: str = "EQUITY"
    profile: dict = field(default_factory=dict)
    """Yahoo's assetProfile."""
    holdings: dict = field(default_factory=dict)
    """Yahoo's topHoldings."""
    hour: int = 16
    """Of the latest trade."""

    def moment(self, day, hour):
        return int(datetime.combine(day, time(hour), ZoneInfo(self.zone)).timestamp())

    def restated(self, day, close):
        for split_day, (new, old) in self.splits.items():
            close *= old / new if split_day > day else 1
        return float(np.float32(round(close, 6)))

    def quote(self):
        last = max(self.closes)
        return {
            "symbol": self.symbol,
            "longName": self.name,
            "currency": self.currency,
            "fullExchangeName": self.exchange,
            "exchangeTimezoneName": self.zone,
            "instrumentType": self.quote_type,
            "regularMarketPrice": self.closes[last],
            "regularMarketTime": self.moment(last, self.hour),
            "currentTradingPeriod": {
                "regular": {"start": self.moment(last, 9) + 1800, "end": self.moment(last, 16)}
            },
            "validRanges": ["1d", "5d", "max"],
        }

    def chart(self, query):
        first, end = int(query.get("period1", -(2**40))), int(query.get("period2", 2**40))
        days = [day for day in sorted(self.closes) if first <= self.moment(day, 10) < end]
        closes = [self.restated(day, self.closes[day]) for day in days]
        bars = dict.fromkeys(("open", "high", "low", "close"), closes) | {"volume": [1] * len(days)}
        splits = {
            str(at): {"date": at, "numerator": new, "denominator": old}
            for day, (new, old) in self.splits.items()
            if first <= (at := self.moment(day, 10)) < end
        }
        dividends = {
            str(at): {"date": at, "amount": round(self.restated(day, amount), 6)}
            for day, amount in self.dividends.items()
            if first <= (at := self.moment(day, 10)) < end
        }
        result = {"meta": self.quote(), "indicators": {"quote": [bars if days else {}]}}
        if days:
            result["timestamp"] = [self.moment(day, 10) for day in days]
        if events := {"splits": splits} if splits else {}:
            result["events"] = events
        if dividends:
            result["events"] = events | {"dividends": dividends}
        return {"chart": {"result": [result], "error": None}}


class StandIn:
    def __init__(self):
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def reset(self):
        self.stocks = {}
        self.recordings = {"headline": b'<rss version="2.0"><channel></channel></rss>'}
        """Bodies to serve as they are, by the last part of the path."""
        self.rates = {}
        """The ECB's, by day and currency."""
        self.failure = None
        """A status and a body to answer everything with."""
        self.requests = []
        self.before_answering = lambda name: None
        """Is given the last part of each path, and may keep the caller waiting."""

    def add(self, symbol, closes, **facts):
        self.stocks[symbol] = Stock(symbol, dict(closes), **facts)
        return self.stocks[symbol]

    def answer(self, path, query):
        last = unquote(path.rpartition("/")[2])
        if last in {"", "getcrumb", "consent", "collectConsent", "copyConsent"}:
            return 200, b"crumb"
        self.requests.append((last, query))
        self.before_answering(last)
        if self.failure:
            return self.failure
        if "quoteSummary" in path and last in self.stocks:
            stock = self.stocks[last]
            summary = {"assetProfile": stock.profile, "topHoldings": stock.holdings}
            return 200, json.dumps({"quoteSummary": {"result": [summary]}}).encode()
        if last in self.recordings:
            return 200, self.recordings[last]
        if last == "eurofxref-hist.zip":
            return 200, self._ecb_history()
        status, body = self._yahoo(last, query)
        return status, json.dumps(body).encode()

    def _yahoo(self, last, query):
        if last == "quote":
            asked = [self.stocks[s] for s in query["symbols"].split(",") if s in self.stocks]
            return 200, {"quoteResponse": {"result": [stock.quote() for stock in asked]}}
        if last == "search":
            hits = [
                {"symbol": stock.symbol, "longname": stock.name, "exchDisp": stock.exchange}
                for stock in self.stocks.values()
                if query["q"].lower() in f"{stock.symbol} {stock.name} {stock.isin}".lower()
            ]
            return 200, {"quotes": hits}
        return (200, self.stocks[last].chart(query)) if last in self.stocks else (404, NOT_FOUND)

    def _ecb_history(self):
        rates = self.rates or {date(1999, 1, 4): {"USD": 1.1789}}
        codes = sorted({code for day in rates.values() for code in day})
        lines = [",".join(["Date", *codes, ""])] + [
            ",".join([str(day), *(str(rates[day].get(code, "N/A")) for code in codes), ""])
            for day in sorted(rates, reverse=True)
        ]
        with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
            archive.writestr("eurofxref-hist.csv", "\n".join(lines))
        return zipped.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        status, body = self.server.stand_in.answer(url.path, query)
        self.send_response(status)
        self.send_header("Set-Cookie", "A3=x; Domain=.yahoo.com; Path=/; Max-Age=99999")
        self.send_header("Content-Length", str(len(body)))
        with suppress(ConnectionError):  # the caller may have given up
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        pass


class _Detour(curl_cffi.requests.Session):
    port = 0

    def request(self, method, url, **options):
        parts = urlsplit(url)
        options["headers"] = {**(options.get("headers") or {}), "Host": parts.netloc}
        options["allow_redirects"] = False
        local = parts._replace(scheme="http", netloc=f"127.0.0.1:{self.port}")
        return super().request(method, local.geturl(), **options)


def detour_yfinance(port):
    """Send all of yfinance's requests to this port on loopback."""
    import yfinance

    session = _Detour(impersonate="chrome", trust_env=False)
    session.port = port
    yfinance.data.YfData(session=session)


def utc_today():
    return datetime.now(UTC).date()
