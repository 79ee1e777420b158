"""How many entries the history has, month by month."""

from collections import Counter
from datetime import UTC, datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.analysis.months import month_label, months_between
from stockmaniac.ledger.loading import values_at_once
from stockmaniac.ledger.models import Changeset
from stockmaniac.pages.charts import Bars, bars_json

MOST_MONTHS = 36


def activity_chart(changesets: QuerySet[Changeset]) -> str:
    """The latest months that have any, and those between."""
    times = (
        datetime.fromisoformat(at).replace(tzinfo=UTC) for at in values_at_once(changesets, "at")
    )
    zone = timezone.get_current_timezone()
    counts = Counter(time.astimezone(zone).date().replace(day=1) for time in times)
    if not counts:
        return ""
    months = months_between(min(counts), max(counts))[-MOST_MONTHS:]
    entries = Bars(_("Entries"), [counts[month] for month in months])
    return bars_json([month_label(month) for month in months], [entries], places=0)
