"""Buy and sell limits, and the alert that watches them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounting.series import Floats
from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import (
    About,
    Condition,
    Notice,
    PriceKind,
    Rule,
    price_sentence,
)
from stockmaniac.expressions.converting import Conversion
from stockmaniac.expressions.formulas import Use, limit_values, short_price
from stockmaniac.expressions.terms import OPERATIONS
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.plugins.watchlist.models import Entry


@dataclass(frozen=True)
class Side:
    field: str
    comparison: str
    reached: StrOrPromise

    def values(self, entry: Entry, scene: Scene, count: int = 1) -> Floats:
        return limit_values(getattr(entry, self.field), entry.written, scene, count)

    def truths(self, entry: Entry, scene: Scene, count: int = 1) -> Floats:
        return OPERATIONS[self.comparison](scene.closes(count), self.values(entry, scene, count))


BUY = Side("buy_limit", "<=", _("%(name)s has fallen to your buy limit of %(limit)s"))
SELL = Side("sell_limit", ">=", _("%(name)s has risen to your sell limit of %(limit)s"))


class WatchlistLimit(PriceKind):
    name = "watchlist"
    title = _("Watchlist limit reached")
    explanation = _("A price reaches a buy or sell limit in one of your watchlists.")
    about = About.NONE
    order = 150

    def conditions(self, rule: Rule) -> Iterator[Condition]:
        for entry in rule.watch.once(_entries):
            for side in (BUY, SELL):
                if (text := getattr(entry, side.field)) and rule.concerns(entry.security_id, text):
                    scene = rule.watch.scene(entry.security_id)
                    # With the limit in the key, a new limit is armed anew.
                    key = f"{entry.pk} {side.field} {text}"
                    notice = partial(_notice, entry, side, scene)
                    yield Condition(key, scene, partial(side.truths, entry), notice)


def limits_of(user: User) -> Iterator[tuple[str, Use]]:
    for limits in Entry.objects.filter(watchlist__owner=user).values_list(BUY.field, SELL.field):
        yield from ((text, Use.LIMIT) for text in limits)


def convert_entries(conversion: Conversion) -> None:
    conversion.limits(
        Entry.objects.filter(watchlist__owner=conversion.owner), BUY.field, SELL.field
    )


def _entries(watch: Watch) -> list[Entry]:
    entries = Entry.objects.filter(watchlist__owner=watch.user).exclude(buy_limit="", sell_limit="")
    return [each for each in entries if each.security_id in watch.securities]


def _notice(entry: Entry, side: Side, scene: Scene) -> Notice:
    words = {"name": scene.security.name, "limit": short_price(side.values(entry, scene).item())}
    return Notice(
        str(side.reached) % words,
        f"{price_sentence(scene)}\n{entry.note}".strip(),
        reverse("watchlist:list", args=[entry.watchlist_id]),
    )
