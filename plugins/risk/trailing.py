"""A trailing stop follows the day's quotes too. It keeps the best, since the log is pruned."""

from collections.abc import Sequence
from datetime import date, datetime, time
from math import inf

from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import check_alerts
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.market import intraday
from stockmaniac.market.models import Tick
from stockmaniac.plugins.risk.exits import Plan, plans
from stockmaniac.plugins.risk.models import Exit
from stockmaniac.updater.work import Outcome, WorkKind


def _log_state() -> list[str]:
    """A new quote makes a new key, which the updater does once."""
    if not Exit.objects.exclude(trailing=None).exists():
        return []
    return [str(Tick.objects.aggregate(last=Max("pk"))["last"] or 0)]


def _follow_quotes(keys: Sequence[str]) -> dict[str, Outcome]:
    owners = Exit.objects.exclude(trailing=None).values("portfolio__owner")
    for user in User.objects.filter(pk__in=owners, is_active=True):
        watch = Watch.of(user)
        trailing = {key: plan for key, plan in plans(watch).items() if plan.exit.trailing}
        moved = [_follow(plan, watch.scene(key[1], key[0])) for key, plan in trailing.items()]
        if any(moved):
            check_alerts(user)
    return {}


def _follow(plan: Plan, scene: Scene) -> bool:
    """Note the quotes that beat all before them. Says whether one has."""
    planned, listing = plan.exit, scene.security.listing_id or 0
    zone, since = scene.watch.user.time_zone, planned.trailing_since or date.min
    after = planned.quotes_seen or datetime.combine(since, time.max, zone)
    ticks = list(intraday.replay([listing], after).select_related("listing"))
    if not ticks:
        return False
    best, sign = plan.best_prices(scene), -1 if plan.is_short else 1
    noted = {row[0]: row for row in planned.best_quotes if row[1] == listing}
    records = {}
    for tick in ticks:
        price = scene.watch.in_todays_shares(
            scene.security, tick.day, tick.price, tick.listing.currency
        )
        # That day's own close is no rival: while the day lasts, it is only the latest quote.
        earlier = best.values[best.days < tick.day.toordinal()]
        day = tick.day.isoformat()
        beats_the_day = day not in noted or sign * tick.price > sign * noted[day][2]
        if beats_the_day and sign * price > max(sign * earlier, default=-inf):
            noted[day] = records[day] = [day, listing, tick.price, tick.listing.currency]
    Exit.objects.filter(pk=planned.pk).update(
        best_quotes=sorted(noted.values()), quotes_seen=ticks[-1].time
    )
    return bool(records)


FOLLOWING_QUOTES = WorkKind(
    "trailing_stops",
    _("Moving trailing stops"),
    wanted=_log_state,
    run=_follow_quotes,
    every=None,
    needs_network=False,
    part_of="alerts",
)
