"""The alert for quotes that no longer arrive, whether their source fails or has gone silent."""

from collections.abc import Iterator
from datetime import date
from functools import partial

import numpy as np
from django import forms
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from stockmaniac.accounting.series import Days
from stockmaniac.expressions.alert_kinds import (
    AlertKind,
    Finding,
    Notice,
    Rule,
)
from stockmaniac.expressions.replaying import LONG_REPLAY, Firing
from stockmaniac.expressions.watching import Watch
from stockmaniac.ledger.listings import OWN_WORK, own_work_key
from stockmaniac.ledger.models import Security
from stockmaniac.market.polling import QUOTES, listing_id
from stockmaniac.notation import display
from stockmaniac.updater.models import WorkItem


class QuotesFailing(AlertKind):
    name = "failing"
    title = _("Quotes failing")
    explanation = _("A security with a source has had no new price for some working days.")
    order = 800

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        days = forms.IntegerField(label=_("Working days"), initial=3, min_value=1, max_value=365)
        return {"days": days}

    def summary(self, rule: Rule) -> str:
        days = int(rule.parameters["days"])
        return ngettext("No price for %d working day", "No price for %d working days", days) % days

    def findings(self, rule: Rule) -> Iterator[Finding]:
        watch = rule.watch
        for security, error in self._fetched(rule):
            price = watch.ledger.valuation.prices(security.pk).on(watch.day)
            since = price.day if price else rule.created.date()
            missed = _missed(np.array([since.toordinal(), watch.day.toordinal()])).item()
            notice = partial(self._notice, watch, security, price and price.day, error)
            yield Finding(str(security.pk), missed >= int(rule.parameters["days"]), notice)

    def replay(self, rule: Rule) -> Iterator[Firing]:
        least, today = int(rule.parameters["days"]), rule.watch.day
        for security, _error in self._fetched(rule):
            days = np.append(rule.watch.scene(security.pk).prices.days, today.toordinal())
            for last in map(date.fromordinal, days[:-1][_missed(days) >= least].tolist()):
                missed = np.busday_offset(last, least, roll="backward")
                day = date.fromisoformat(str(missed)) + date.resolution
                if day >= today - LONG_REPLAY:
                    yield Firing(day, security.name, gettext("Last price: %s") % display.day(last))

    def _fetched(self, rule: Rule) -> Iterator[tuple[Security, str]]:
        """Those whose prices should arrive by themselves, each with its latest error."""
        for security in (rule.watch.securities[pk] for pk in rule.securities if rule.concerns(pk)):
            errors = rule.watch.once(_errors)
            own = own_work_key(security.pk)
            if security.listing_id or own in errors:
                yield security, errors.get(own) or errors.get(security.listing_id or 0, "")

    def _notice(self, watch: Watch, security: Security, last: date | None, error: str) -> Notice:
        known = gettext("The last price is from %s.") % display.day(last) if last else ""
        path = reverse("object_updater:index") if "object_updater" in watch.user.permitted else ""
        return Notice(gettext("No quotes for %s") % security.name, f"{known} {error}".strip(), path)


def _missed(days: Days) -> NDArray[np.int_]:
    """The whole working days between each of the days and the next."""
    dates = np.datetime64("0001-01-01") + (days - 1).astype("timedelta64[D]")
    return np.asarray(np.busday_count(dates[:-1] + np.timedelta64(1, "D"), dates[1:]))


def _errors(watch: Watch) -> dict[int | str, str]:
    """By listing, or by the key of a source of the user's own."""
    items = WorkItem.objects.filter(kind=QUOTES) | WorkItem.objects.filter(key__startswith=OWN_WORK)
    rows = items.values_list("kind", "key", "last_error")
    return {listing_id(key) if kind == QUOTES else key: error for kind, key, error in rows}
