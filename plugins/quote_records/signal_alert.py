"""The alert for signals."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import islice

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.expressions.alert_kinds import (
    AlertKind,
    Finding,
    Notice,
    Rule,
    position_path,
    price_sentence,
)
from stockmaniac.expressions.replaying import LONG_REPLAY, Firing
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.notation import display
from stockmaniac.plugins.quote_records.market_key import DOWN, UP, Signal
from stockmaniac.plugins.quote_records.records import REASONS, SIDES, records_of, swing_of

_WANTED = {"both": {UP, DOWN}, "buy": {UP}, "sell": {DOWN}}
_FRESH_DAYS = 7


class SignalFired(AlertKind):
    name = "signal"
    title = _("Quote Records signal")
    explanation = _("Livermore’s Market Key gives a signal to buy or to sell.")
    order = 600
    is_event = True

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        choices = [("both", _("Buy and sell")), ("buy", SIDES[UP]), ("sell", SIDES[DOWN])]
        return {"signals": forms.ChoiceField(label=_("Signals"), choices=choices)}

    def summary(self, rule: Rule) -> str:
        sides = {"buy": _("Quote Records buy signal"), "sell": _("Quote Records sell signal")}
        return str(sides.get(rule.parameters["signals"], self.title))

    def findings(self, rule: Rule) -> Iterator[Finding]:
        made = timezone.localdate(rule.created, rule.watch.user.time_zone)
        first = max(made.toordinal(), rule.watch.day.toordinal() - _FRESH_DAYS)
        for security in filter(rule.concerns, rule.securities):
            scene = rule.watch.scene(security)
            for day, signal in islice(_signals(rule, scene, first), 1):
                yield Finding.event(str(security), partial(_notice, scene, day, signal), day)

    def replay(self, rule: Rule) -> Iterator[Firing]:
        first = (rule.watch.day - LONG_REPLAY).toordinal()
        for scene in map(rule.watch.scene, rule.securities):
            for day, signal in _signals(rule, scene, first):
                detail = f"{SIDES[signal.side]}: {REASONS[signal]}"
                yield Firing(date.fromordinal(day), scene.security.name, detail)


def _signals(rule: Rule, scene: Scene, first: int) -> Iterator[tuple[int, Signal]]:
    """Each with its day, the latest first."""
    key = records_of(scene.prices.values, swing_of(rule.watch.user.preferences))
    for place, signal in reversed(key.signals.items()):
        if (day := int(scene.prices.days[place])) < first:
            return
        if signal.side in _WANTED[rule.parameters["signals"]]:
            yield day, signal


def _notice(scene: Scene, day: int, signal: Signal) -> Notice:
    title = gettext("Buy signal for %s") if signal.side == UP else gettext("Sell signal for %s")
    text = f"{display.day(date.fromordinal(day))}: {REASONS[signal]} {price_sentence(scene)}"
    return Notice(title % scene.security.name, text, position_path(scene, "quote_records:index"))
