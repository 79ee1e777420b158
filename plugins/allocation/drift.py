"""The alert for a category that has drifted from its target."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from django import forms
from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.categories.groupings import groupings_of
from stockmaniac.expressions.alert_kinds import About, AlertKind, Finding, Notice, Rule
from stockmaniac.expressions.fields import MarginField
from stockmaniac.expressions.replaying import Firing
from stockmaniac.expressions.watching import Watch
from stockmaniac.notation import display
from stockmaniac.plugins.allocation.division import Category, Division

REPLAYED_WEEKS = 52


class Drifted(AlertKind):
    name = "drift"
    title = _("Allocation drift")
    explanation = _("A category of all your portfolios strays from its target.")
    replayed = _("Week by week over the last year, with today’s targets.")
    about = About.NONE
    order = 500

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        return {
            "by": forms.ChoiceField(label=_("Grouping"), choices=list(watch.once(_titles).items())),
            "points": MarginField(label=_("By at least, in percentage points"), initial="5"),
        }

    def summary(self, rule: Rule) -> str:
        words = {
            "grouping": rule.watch.once(_titles).get(rule.parameters["by"], display.NOT_KNOWN),
            "points": display.number_format().trimmed(Decimal(rule.parameters["points"])),
        }
        return gettext("%(grouping)s drifts by %(points)s points") % words

    def findings(self, rule: Rule) -> Iterator[Finding]:
        for each in rule.watch.once(_with_targets, rule.parameters["by"], rule.watch.day):
            yield Finding(each.name, _has_drifted(rule, each), partial(_notice, rule, each))

    def replay(self, rule: Rule) -> Iterator[Firing]:
        before: set[str] = set()
        for weeks in range(REPLAYED_WEEKS, -1, -1):
            day = rule.watch.day - timedelta(weeks=weeks)
            categories = _with_targets(rule.watch, rule.parameters["by"], day)
            drifted = [each for each in categories if _has_drifted(rule, each)]
            for each in drifted:
                if each.name not in before and weeks < REPLAYED_WEEKS:
                    yield Firing(day, each.title, display.percent(each.share, 1))
            before = {each.name for each in drifted}


def _titles(watch: Watch) -> dict[str, str]:
    return {each.key: str(each) for each in groupings_of(watch.user)}


def _with_targets(watch: Watch, grouping: str, day: date) -> list[Category]:
    """As the allocation page shows them for all portfolios."""
    try:
        division = Division(watch.ledger, watch.ledger, day, grouping)
    except Http404:  # the grouping has been deleted
        return []
    return [each for each in division.categories if each.target.is_finite()]


def _has_drifted(rule: Rule, category: Category) -> bool | None:
    if category.drift.is_nan():
        return None
    return abs(category.drift) * 100 >= Decimal(rule.parameters["points"])


def _notice(rule: Rule, category: Category) -> Notice:
    words = {
        "share": display.percent(category.share, 1),
        "target": display.percent(category.target, 1),
    }
    return Notice(
        gettext("%s has drifted from its target") % category.title,
        gettext("Its share is %(share)s, and its target %(target)s.") % words,
        reverse("allocation:index", query={"by": rule.parameters["by"]}),
    )
