from datetime import date, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _

from stockmaniac.ledger.rules import FIRST_DAY
from stockmaniac.pages.main import Fragment
from stockmaniac.pages.periods import shift_months
from stockmaniac.pages.place import Place


class Step(NamedTuple):
    name: str
    sign: str
    title: str
    url: str
    """Empty where there is no such day."""


def day_picker(place: Place) -> Fragment | None:
    if not place.book.portfolios:
        return None
    day, today = place.day, place.request.user.today

    def step(name: str, sign: str, title: str, target: date) -> Step:
        target = min(max(target, FIRST_DAY), today)
        return Step(
            name,
            sign,
            title,
            "" if target == day else place.url(day=None if target == today else target),
        )

    return Fragment(
        "select_day/picker.html",
        {
            "back": [
                step("month_back", "«", _("A month back"), shift_months(day, -1)),
                step("day_back", "‹", _("A day back"), day - timedelta(1)),
            ],
            "forward": [
                step("day_forward", "›", _("A day forward"), day + timedelta(1)),
                step("month_forward", "»", _("A month forward"), shift_months(day, 1)),
            ],
            "today": today,
            "action": place.url().partition("?")[0],
        },
    )
