"""The listing by day, month or year, with the time tags beside it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import UNKNOWN, exact
from stockmaniac.accounting.stretches import Stretch, Stretches, Unit
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.analysis.focus import Focus
from stockmaniac.notation import display
from stockmaniac.pages.value_chart import paid_in_title
from stockmaniac.plugins.asset.models import TimeTag

_PATTERNS = {Unit.DAY: "EEE d MMM y", Unit.MONTH: "MMM y", Unit.YEAR: "y"}
_LONGEST_BY_DAY = 100


class Tagged(NamedTuple):
    """A time tag, and how the chosen portfolios did in all of its days so far."""

    tag: TimeTag
    url: str
    gain: Decimal
    twr: float | None


class Row(NamedTuple):
    title: str
    stretch: Stretch
    tags: list[tuple[Tagged, bool]]
    """Each with whether this is the first row that it stands beside."""


def chosen_unit(focus: Focus) -> Unit:
    usual = Unit.DAY if (focus.last - focus.first).days < _LONGEST_BY_DAY else Unit.MONTH
    return next((unit for unit in Unit if unit == focus.request.GET.get("by")), usual)


def time_tags(focus: Focus) -> list[Tagged]:
    return [_tagged(focus, tag) for tag in TimeTag.objects.filter(owner=focus.request.user)]


def rows(stretches: Stretches, numbers: Iterable[int], tags: Sequence[Tagged]) -> list[Row]:
    found: list[Row] = []
    above: list[Tagged] = []
    for stretch in map(stretches.__getitem__, numbers):
        beside = _beside(stretch, tags)
        title = display.day(stretch.last, _PATTERNS[stretches.unit])
        found.append(Row(title, stretch, [(each, each not in above) for each in beside]))
        above = beside
    return found


def listing_download(stretches: Stretches, tags: Sequence[Tagged]) -> HttpResponse:
    header = [_("From"), _("To"), _("Value"), paid_in_title(stretches.performance)]
    header += [_("Payments"), _("Gain"), _("Return"), _("Time tags")]
    lines = (
        [
            each.first,
            each.last,
            cents(each.value) if each.is_complete else None,
            *map(cents, (each.paid_in, each.net_flows, each.gain)),
            each.twr,
            ", ".join(tagged.tag.name for tagged in _beside(each, tags)),
        ]
        for each in map(stretches.__getitem__, range(len(stretches)))
    )
    return csv_download(f"assets-by-{stretches.unit}", header, lines)


def tags_download(tags: Sequence[Tagged]) -> HttpResponse:
    header = [_("Time tag"), _("From"), _("To"), _("Gain"), _("Return")]
    lines = ([tag.name, tag.first, tag.last, cents(gain), twr] for tag, _url, gain, twr in tags)
    return csv_download("time-tags", header, lines)


def _tagged(focus: Focus, tag: TimeTag) -> Tagged:
    today = focus.request.user.today
    if tag.first > today:
        return Tagged(tag, "", UNKNOWN, None)
    url = focus.url("asset:index", period=tag.period.name, to=None, **{"from": None})
    performance = focus.ledger.performance(tag.first, min(tag.last, today))
    if not performance.was_invested or performance.lacks_rate.any():
        return Tagged(tag, url, UNKNOWN, None)
    return Tagged(tag, url, exact(performance.approximate_gain), performance.twr)


def _beside(stretch: Stretch, tags: Sequence[Tagged]) -> list[Tagged]:
    return [t for t in tags if t.tag.first <= stretch.last and stretch.first <= t.tag.last]
