from datetime import timedelta

from stockmaniac.accounts.models import User
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.periods import NAMED_PERIODS, Period
from stockmaniac.plugins.asset.exporting import TIME_TAGS
from stockmaniac.plugins.asset.models import TimeTag

# With the days before today on which each began and ended.
_DEMO_TAGS = (
    ("Market crash", 2520, 2470),
    ("Parental leave", 1750, 1385),
    ("New kitchen", 760, 640),
)


def _periods(user: User) -> list[Period]:
    return [tag.period for tag in TimeTag.objects.filter(owner=user, first__lte=user.today)]


def _fill_demo(user: User) -> None:
    for name, began, ended in _DEMO_TAGS:
        first, last = user.today - timedelta(began), user.today - timedelta(ended)
        TimeTag.objects.create(owner=user, name=name, first=first, last=last)


NAMED_PERIODS.add(_periods, plugin="asset")
DEMO_DATA.add(_fill_demo, plugin="asset")
EXPORT_PARTS.add(TIME_TAGS, plugin="asset")
