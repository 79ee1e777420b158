"""Yahoo's JSON as quotes and histories.

Yahoo divides every close and dividend by all later splits, so they are multiplied back to what was
traded and paid. That is right only for a chart that runs through today.
"""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import nan
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from stockmaniac.accounting.money import exact
from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Split, ratios_until, simplest_ratio
from stockmaniac.market.hours import ALWAYS, TradingHours
from stockmaniac.market.sources import Dividend, History, Hit, Profile, Quote

Json = Mapping[str, Any]


def read_hit(source: str, row: Json) -> Hit:
    name = row.get("longname") or row.get("shortname") or row["symbol"]
    return Hit(source, row["symbol"], name, row.get("exchDisp") or row.get("exchange") or "", "")


def read_quote(row: Json) -> Quote | None:
    """From a row of quotes, or from a chart's `meta`."""
    if not (row.get("regularMarketTime") and row.get("exchangeTimezoneName")):
        return None
    time = datetime.fromtimestamp(row["regularMarketTime"], ZoneInfo(row["exchangeTimezoneName"]))
    price = row.get("regularMarketPrice")
    return Quote(
        float(price) if isinstance(price, int | float) else nan,
        row.get("currency") or "",
        time.date(),
        time,
        row.get("marketState") == "REGULAR",
    )


def read_chart(chart: Json) -> History:
    meta, events = chart["meta"], chart.get("events") or {}
    zone, currency = ZoneInfo(meta["exchangeTimezoneName"]), meta.get("currency") or ""
    splits = _splits(events.get("splits") or {}, zone)
    return History(
        meta.get("longName") or meta.get("shortName") or meta["symbol"],
        meta.get("fullExchangeName") or meta.get("exchangeName") or "",
        currency,
        _as_traded(_closes(chart, zone), splits),
        splits,
        read_quote(meta),
        _dividends(events.get("dividends") or {}, zone, splits, currency),
        _hours(meta, zone),
        meta.get("instrumentType") or "",
    )


def read_profile(summary: Json) -> Profile:
    company, fund = summary.get("assetProfile") or {}, summary.get("topHoldings") or {}
    sectors = {name: x for row in fund.get("sectorWeightings") or () for name, x in row.items()}
    classes = {name: share for name, share in fund.items() if name.endswith("Position")}
    weights = {"sector": _shares(sectors), "asset_class": _shares(classes)}
    return Profile(
        company.get("country") or "",
        company.get("sector") or "",
        {name: shares for name, shares in weights.items() if shares},
    )


def _shares(reported: Json) -> dict[str, float]:
    numbers = {name: x.get("raw") if isinstance(x, dict) else x for name, x in reported.items()}
    return {name: float(share) for name, share in numbers.items() if share}


def _day(seconds: float, zone: ZoneInfo) -> date:
    start = datetime.fromtimestamp(seconds, zone)
    # Where Yahoo mistakes summer time, a day that starts at midnight starts an hour or two early.
    is_early = start.hour >= 22 and not (start.minute or start.second)
    return start.date() + timedelta(is_early)


def _closes(chart: Json, zone: ZoneInfo) -> Series:
    stamps, bars = chart.get("timestamp") or [], chart["indicators"]["quote"][0]
    closes = bars["close"] if stamps else []
    days = [_day(at, zone) for at in stamps]
    # The last row may bear the time of the latest trade, however late in the day that was.
    if stamps and stamps[-1] == chart["meta"].get("regularMarketTime"):
        days[-1] = datetime.fromtimestamp(stamps[-1], zone).date()
    # A row with nothing at all is a holiday; one that lacks only its close is a fault.
    return Series.from_dates(
        {
            day: nan if close is None else close
            for day, close, opening in zip(days, closes, bars.get("open") or closes, strict=True)
            if close is not None or opening is not None
        }
    )


def _splits(reported: Json, zone: ZoneInfo) -> list[Split]:
    ratios = {
        _day(row["date"], zone): Fraction(row["numerator"]) / Fraction(row["denominator"])
        for row in reported.values()
        if row["numerator"] > 0 and row["denominator"] > 0
    }
    return sorted(Split(day, simplest_ratio(ratio)) for day, ratio in ratios.items() if ratio != 1)


def _dividends(
    reported: Json, zone: ZoneInfo, splits: Sequence[Split], currency: str
) -> list[Dividend]:
    rows = [(_day(row["date"], zone), row) for row in reported.values() if row["amount"] > 0]
    totals: dict[date, float] = {}
    for day, row in rows:
        totals[day] = totals.get(day, 0) + row["amount"]
    currencies = {day: row.get("currency") or currency for day, row in rows}
    paid = _as_traded(Series.from_dates(totals), splits).by_date()
    return [Dividend(day, exact(amount), currencies[day]) for day, amount in paid.items()]


def _hours(meta: Json, zone: ZoneInfo) -> TradingHours | None:
    if meta.get("instrumentType") == "CRYPTOCURRENCY":
        return ALWAYS
    session = (meta.get("currentTradingPeriod") or {}).get("regular")
    if not session or session["end"] <= session["start"]:
        return None
    opens = datetime.fromtimestamp(session["start"], zone).time()
    length = timedelta(seconds=session["end"] - session["start"])
    return TradingHours(zone.key, opens, min(length, ALWAYS.open_for))


def _as_traded(adjusted: Series, splits: Sequence[Split]) -> Series:
    """Multiplied back, each with the fewest decimal places that Yahoo's rounding allows."""
    ratios = ratios_until(splits, adjusted.days)
    traded = shortest = adjusted.values * ratios
    # Yahoo keeps 32-bit floats, and of an adjusted figure six decimal places at most.
    tolerance = traded * 1.2e-7 + np.where(ratios > 1, np.minimum(5e-7 * ratios, traded * 1e-4), 0)
    for places in range(14, 1, -1):
        candidate = traded.round(places)
        shortest = np.where(abs(candidate - traded) <= tolerance, candidate, shortest)
    return Series(adjusted.days, shortest)
