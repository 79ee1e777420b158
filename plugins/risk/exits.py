"""Stops and targets: what they come to, as names in expressions, and as alerts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial, reduce

import numpy as np
from django.db import transaction
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounting import indicators
from stockmaniac.accounting.series import Floats, Series
from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import (
    Condition,
    Notice,
    PriceKind,
    Rule,
    check_alerts,
    price_notice,
)
from stockmaniac.expressions.converting import Conversion
from stockmaniac.expressions.formulas import Use, limit_values, short_price
from stockmaniac.expressions.terms import OPERATIONS
from stockmaniac.expressions.vocabulary import unknown
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.plugins.risk.models import Exit


@dataclass(frozen=True)
class Plan:
    """An exit, while its position is open."""

    exit: Exit
    is_short: bool

    def stops(self, scene: Scene, count: int = 1) -> Floats:
        """The fixed stop or the trailing one, whichever is nearer."""
        fixed = limit_values(self.exit.stop, self.exit.written, scene, count)
        since = self.exit.trailing_since
        if not (self.exit.trailing and since and since <= scene.day):
            return fixed
        distance = float(self.exit.trailing) / 100
        trail = indicators.trailing_stop(
            self.best_prices(scene).values, distance, short=self.is_short
        )
        return self.higher(fixed, indicators.last(trail, count))

    def best_prices(self, scene: Scene) -> Series:
        """For each close since the trailing stop was set, that or a better quote of its day."""
        since = (self.exit.trailing_since or scene.day).toordinal()
        closes = scene.prices[max(scene.prices.last_index(since), 0) :]
        quotes = {
            day: scene.watch.in_todays_shares(scene.security, day, price, currency)
            for text, listing, price, currency in self.exit.best_quotes
            if listing == scene.security.listing_id
            and (day := date.fromisoformat(text)) <= scene.day
        }
        if scene.quotes_so_far:
            quotes[scene.day] = (min if self.is_short else max)(scene.quotes_so_far)
        if not quotes:
            return closes
        quoted = Series.from_dates(quotes)
        same_day = np.where(quoted.has(closes.days), quoted.at(closes.days), np.nan)
        return Series(closes.days, self.higher(closes.values, same_day))

    def targets(self, scene: Scene, count: int = 1) -> Floats:
        return limit_values(self.exit.target, self.exit.written, scene, count)

    def is_stopped(self, scene: Scene, count: int = 1) -> Floats:
        return self._is_at_least(self.stops(scene, count), scene.closes(count))

    def is_at_target(self, scene: Scene, count: int = 1) -> Floats:
        return self._is_at_least(scene.closes(count), self.targets(scene, count))

    def higher(self, first: Floats, second: Floats) -> Floats:
        """For a short, the lower."""
        return np.fmin(first, second) if self.is_short else np.fmax(first, second)

    def _is_at_least(self, first: Floats, second: Floats) -> Floats:
        return OPERATIONS["<=" if self.is_short else ">="](first, second)


def plans(watch: Watch) -> dict[tuple[int, int], Plan]:
    """By portfolio and security. They are the owner's own, so a guest has none."""
    if watch.ledger.scope.is_guest:
        return {}
    positions, found = watch.ledger.records.replay.positions, {}
    for each in Exit.objects.filter(portfolio__owner=watch.user):
        key = each.portfolio_id, each.security_id
        if key in positions and (held := positions[key].held(watch.day)):
            later = (
                s for s in positions[key].steps_between(each.saved, watch.day) if s.day > each.saved
            )
            if all(step.quantity * held > 0 for step in later):
                found[key] = Plan(each, is_short=held < 0)
    return found


def stops(scene: Scene, count: int) -> Floats:
    """Of several positions, the one that would be hit first; likewise for targets."""
    found = _plans_in(scene)
    return (
        reduce(found[0].higher, [p.stops(scene, count) for p in found]) if found else unknown(count)
    )


def targets(scene: Scene, count: int) -> Floats:
    found = _plans_in(scene)
    return (
        -reduce(found[0].higher, [-p.targets(scene, count) for p in found])
        if found
        else unknown(count)
    )


@transaction.atomic
def save_exit(user: User, planned: Exit) -> None:
    """The user gets the alerts that watch stops and targets."""
    Exit.objects.filter(portfolio=planned.portfolio_id, security=planned.security_id).delete()
    planned.pk, planned.saved = None, user.today
    has_stop = planned.stop or planned.trailing
    if has_stop or planned.target:
        planned.save()
    check_alerts(user, wanted=StopHit.name if has_stop else "")
    check_alerts(user, wanted=TargetReached.name if planned.target else "")


def limits_of(user: User) -> Iterator[tuple[str, Use]]:
    for limits in Exit.objects.filter(portfolio__owner=user).values_list("stop", "target"):
        yield from ((text, Use.LIMIT) for text in limits)


def convert_exits(conversion: Conversion) -> None:
    conversion.limits(Exit.objects.filter(portfolio__owner=conversion.owner), "stop", "target")


class StopHit(PriceKind):
    name = "stop"
    title = _("Stop hit")
    explanation = _("A position reaches the stop or trailing stop that it has under Risk.")
    order = 200

    def conditions(self, rule: Rule) -> Iterator[Condition]:
        for plan, scene in _watched(rule, "stop"):
            if plan.exit.stop or plan.exit.trailing:
                key = f"{scene.portfolio}-{scene.security.pk} {plan.exit.stop} {plan.exit.trailing}"
                title = _("%(name)s has hit its stop of %(limit)s")
                yield Condition(
                    key, scene, plan.is_stopped, partial(_notice, title, plan.stops, scene)
                )


class TargetReached(PriceKind):
    name = "target"
    title = _("Target reached")
    explanation = _("A position reaches the target that it has under Risk.")
    order = 210

    def conditions(self, rule: Rule) -> Iterator[Condition]:
        for plan, scene in _watched(rule, "target"):
            if plan.exit.target:
                key = f"{scene.portfolio}-{scene.security.pk} {plan.exit.target}"
                title = _("%(name)s has reached its target of %(limit)s")
                yield Condition(
                    key, scene, plan.is_at_target, partial(_notice, title, plan.targets, scene)
                )


def _watched(rule: Rule, field: str) -> Iterator[tuple[Plan, Scene]]:
    for (portfolio, security), plan in rule.watch.once(plans).items():
        if rule.security in {None, security} and rule.concerns(security, getattr(plan.exit, field)):
            yield plan, rule.watch.scene(security, portfolio)


def _notice(title: StrOrPromise, limit: Callable[[Scene], Floats], scene: Scene) -> Notice:
    words = {"name": scene.security.name, "limit": short_price(limit(scene).item())}
    notice = price_notice(str(title) % words, scene)
    portfolio = scene.watch.ledger.records.portfolios[scene.portfolio or 0]
    return notice._replace(text=f"{portfolio.name}: {notice.text}")


def _plans_in(scene: Scene) -> list[Plan]:
    known = scene.watch.once(plans)
    return [
        known[key] for each in scene.positions if (key := (each.portfolio, each.security)) in known
    ]
