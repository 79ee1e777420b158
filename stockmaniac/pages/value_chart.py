"""Value against money paid in."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.stretches import paid_in
from stockmaniac.pages.charts import Band, Line, chart_json, thinned


def paid_in_title(performance: Performance) -> str:
    return _("Start value and paid in") if performance.days.start else _("Paid in")


def value_chart(
    performance: Performance, *, more: Sequence[Line] = (), bands: Sequence[Band] = ()
) -> str:
    """Empty for a single day. Further lines have a value for each of `performance.days`."""
    values = performance.timeline.values[performance.days]
    # The empty day before the first transaction would only squeeze the scale.
    skipped = int(performance.days.start == 0)
    shown = thinned(len(values) - skipped) + skipped
    if len(shown) < 2:
        return ""
    lines = [
        Line(_("Value"), "area", values),
        Line(paid_in_title(performance), "dashed", paid_in(performance)),
        *more,
    ]
    return chart_json(
        shown + performance.day_at(0).toordinal(),
        [line._replace(values=line.values[shown]) for line in lines],
        bands=bands,
    )
