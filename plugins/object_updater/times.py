"""Moments in words."""

from datetime import datetime
from typing import NamedTuple

from babel.dates import format_timedelta
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from stockmaniac.notation import display


class Moment(NamedTuple):
    relative: str
    exact: str


def moment(time: datetime | None) -> Moment | None:
    if time is None:
        return None
    distance = time - timezone.now()
    locale = translation.to_locale(translation.get_language() or "en")
    words = format_timedelta(distance, add_direction=True, threshold=1.5, locale=locale)
    relative = _("now") if abs(distance.total_seconds()) < 5 else words
    return Moment(relative, display.moment(time))
