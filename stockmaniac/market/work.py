"""The market's kinds of background work."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.market import intraday, polling, rates
from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.installation import INSTALLATION_SETTINGS, SettingGroup
from stockmaniac.updater.work import WORK_KINDS, Subject, WorkKind

Subjects = Hook[Callable[[User], Iterable[Subject]]]

QUOTE_SUBJECTS = Subjects()
"""Each gives the listings that a user holds or watches, under the user's own names for them."""

RATE_SUBJECTS = Subjects()


def _subjects(hook: Subjects, user: User) -> list[Subject]:
    return [subject for of_user in hook.permitted(user.permitted) for subject in of_user(user)]


def add_kinds_of_work() -> None:
    settings = [polling.QUOTE_MINUTES, intraday.INTRADAY_DAYS]
    INSTALLATION_SETTINGS.add(SettingGroup(_("Quotes"), settings), plugin=None)
    for kind in (
        WorkKind(
            polling.QUOTES,
            _("Quotes"),
            wanted=polling.wanted_quotes,
            run=polling.poll_quotes,
            every=timedelta(minutes=polling.QUOTE_MINUTES.default),
            batch_size=50,
            subjects=partial(_subjects, QUOTE_SUBJECTS),
        ),
        WorkKind(
            polling.HISTORY,
            _("Closes, splits and dividends"),
            wanted=polling.wanted_histories,
            run=polling.poll_histories,
            every=timedelta(days=1),
            workers=2,
            part_of=polling.QUOTES,
        ),
        WorkKind(
            rates.RATES,
            _("Exchange rates"),
            wanted=rates.wanted_rates,
            run=rates.refresh_rates,
            every=timedelta(hours=6),
            subjects=partial(_subjects, RATE_SUBJECTS),
        ),
        WorkKind(
            polling.PROFILES,
            _("Countries and sectors"),
            wanted=polling.wanted_profiles,
            run=polling.poll_profiles,
            every=timedelta(days=90),
        ),
        WorkKind(
            "pruning",
            _("Pruning intraday quotes"),
            wanted=lambda: ["intraday"],
            run=intraday.prune,
            every=timedelta(hours=6),
            needs_network=False,
        ),
    ):
        WORK_KINDS.add(kind, plugin=None)
