"""When a condition on prices would have become true: at past closes, and in the intraday log."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from math import isnan
from typing import NamedTuple

from stockmaniac.accounting.series import Floats, Series
from stockmaniac.expressions.formulas import short_price
from stockmaniac.expressions.watching import Scene
from stockmaniac.market.models import Tick

FEW_SCENES = 20
LONG_REPLAY, SHORT_REPLAY = timedelta(5 * 365), timedelta(365)
_MOST_TICKS = 5000

Truths = Callable[[Scene, int], Floats]


class Firing(NamedTuple):
    day: date
    subject: str
    detail: str = ""
    time: datetime | None = None
    """None for a close."""


class _Sample(NamedTuple):
    day: int
    truth: float
    price: float
    time: datetime | None = None


def replay_prices(watched: Sequence[tuple[Scene, Truths]], *, is_daily: bool) -> Iterator[Firing]:
    """A few securities are replayed over five years and the log; many, over a year's closes."""
    are_few = len(watched) <= FEW_SCENES
    for scene, truths in watched:
        first = (scene.day - (LONG_REPLAY if are_few else SHORT_REPLAY)).toordinal()
        ticks = _at_ticks(scene, truths, _MOST_TICKS // len(watched)) if are_few else ()
        # The sort is stable, so a day's ticks stay in order and before its close.
        samples = sorted([*ticks, *_at_closes(scene, truths, first)], key=lambda each: each.day)
        fired = None
        for day, truth, price, time in samples:
            occasion = day if is_daily else 0
            if truth == 1 and fired != occasion and day >= first:
                detail = f"{short_price(price)} {scene.security.currency}"
                yield Firing(date.fromordinal(day), scene.security.name, detail, time)
            if not isnan(truth):
                fired = occasion if truth else None


def _at_closes(scene: Scene, truths: Truths, first: int) -> Iterator[_Sample]:
    """From the close before the first day, which says whether it was armed then."""
    closes = scene.prices[max(scene.prices.last_index(first - 1), 0) :]
    if len(closes):
        then = _until(scene, scene.prices)
        found = truths(then, len(closes)).tolist()
        yield from map(_Sample, closes.days.tolist(), found, closes.values.tolist())


def _at_ticks(scene: Scene, truths: Truths, most: int) -> Iterator[_Sample]:
    watch, security = scene.watch, scene.security
    logged = Tick.objects.filter(listing=security.listing_id or 0, day__lte=scene.day)
    rows = logged.order_by("-time").values_list("day", "time", "price", "listing__currency")[:most]
    by_day = defaultdict(list)
    for day, time, quote, currency in reversed(list(rows)):
        by_day[day].append(price := watch.in_todays_shares(security, day, quote, currency))
        before = scene.prices[: scene.prices.last_index(day.toordinal()) + 1]
        then = _until(scene, before.with_point(day.toordinal(), price))
        then.quotes_so_far = by_day[day]
        yield _Sample(day.toordinal(), truths(then, 1).item(), price, time)


def _until(scene: Scene, prices: Series) -> Scene:
    day = date.fromordinal(prices.days[-1])
    return Scene(scene.watch, scene.security, scene.portfolio, prices, day)
