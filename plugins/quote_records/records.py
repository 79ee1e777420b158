"""A security's records, and its signals in words."""

from threading import Lock

from cachetools import LRUCache, cached
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.series import Floats
from stockmaniac.plugins.quote_records.apps import SWING, UNIT
from stockmaniac.plugins.quote_records.market_key import (
    DOWN,
    UP,
    Cause,
    Column,
    MarketKey,
    Signal,
    Swing,
)
from stockmaniac.registry.preferences import Preferences

COLUMN_TITLES = {
    Column.SECONDARY_RALLY: _("Secondary rally"),
    Column.NATURAL_RALLY: _("Natural rally"),
    Column.UPWARD_TREND: _("Upward trend"),
    Column.DOWNWARD_TREND: _("Downward trend"),
    Column.NATURAL_REACTION: _("Natural reaction"),
    Column.SECONDARY_REACTION: _("Secondary reaction"),
}
SIDES = {UP: _("Buy"), DOWN: _("Sell")}
REASONS = {
    Signal(UP, Cause.TREND_RESUMES): _("The upward trend has passed its pivotal point."),
    Signal(DOWN, Cause.TREND_RESUMES): _("The downward trend has passed its pivotal point."),
    Signal(UP, Cause.TREND_FLIPS): _("The rally has become an upward trend."),
    Signal(DOWN, Cause.TREND_FLIPS): _("The reaction has become a downward trend."),
    Signal(UP, Cause.FALSE_BREAK): _("The fall through the pivotal point did not last."),
    Signal(DOWN, Cause.FALSE_BREAK): _("The rise through the pivotal point did not last."),
    Signal(UP, Cause.PIVOT_HOLDS): _("The reaction has ended near the last low."),
    Signal(DOWN, Cause.PIVOT_HOLDS): _("The rally has ended near the last high."),
}
_MOST_KEPT = 2000
_BLOCK = 64


def swing_of(preferences: Preferences) -> Swing:
    return Swing(preferences[SWING], in_percent=preferences[UNIT] == "percent")


def records_of(closes: Floats, swing: Swing) -> MarketKey:
    """Only the latest closes change from day to day, so the records before them are kept."""
    settled = max(len(closes) - 1, 0) // _BLOCK * _BLOCK
    return _settled(closes[:settled], swing).after(closes[settled:].tolist())


@cached(LRUCache(_MOST_KEPT), lambda closes, swing: (hash(closes.tobytes()), swing), Lock())
def _settled(closes: Floats, swing: Swing) -> MarketKey:
    return MarketKey(swing).after(closes.tolist())
