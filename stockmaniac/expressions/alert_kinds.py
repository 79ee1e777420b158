"""The hook through which plugins offer kinds of alert.

A kind only says how things stand. The alerts plugin remembers that, and tells the user of changes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, auto
from math import isnan
from typing import ClassVar, NamedTuple

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from stockmaniac.accounting.money import exact
from stockmaniac.accounts.models import User
from stockmaniac.expressions.formulas import Use, usable
from stockmaniac.expressions.replaying import Firing, Truths, replay_prices
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.notation import display
from stockmaniac.registry.hooks import Hook


class About(Enum):
    """Whether the user chooses a security for the alert."""

    ONE = auto()
    ONE_OR_ALL = auto()
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Rule:
    """One alert, as its kind sees it."""

    watch: Watch
    security: int | None
    parameters: Mapping[str, str]
    """What its fields gave; numbers with a decimal point."""
    written: date
    """The day whose shares its limits are counted in."""
    created: datetime
    met: Mapping[str, int]
    """The occasion of each finding that it has fired for, by key."""
    moved: Collection[int] | None = None
    """In a check after new quotes, their securities. None when everything is checked."""

    @property
    def securities(self) -> Collection[int]:
        """The chosen one, or else all that are held."""
        return [self.security] if self.security else self.watch.held

    def concerns(self, security: int, text: str = "", use: Use = Use.LIMIT) -> bool:
        """Whether the security needs a look, perhaps for what an expression of it draws on."""
        if self.moved is None or security in self.moved:
            return True
        formula = usable(text, self.watch.definitions, use)
        return formula is not None and (
            any(name.follows_others for name in formula.names.values())
            or any(self.watch.security_named(each) in self.moved for each in formula.symbols)
        )


class Notice(NamedTuple):
    title: str
    text: str = ""
    path: str = ""
    """Of a page that shows more."""


class Finding(NamedTuple):
    """How one of the things that an alert watches stands."""

    key: str
    is_met: bool | None
    """None for unknown, which neither fires nor re-arms."""
    notice: Callable[[], Notice]
    """Amounts go through `display`: it is also asked with the privacy switch on."""
    occasion: int = 0
    """A higher one fires again though the condition never cleared, as for the next day's move."""

    @classmethod
    def event(cls, key: str, notice: Callable[[], Notice], occasion: int) -> "Finding":
        """Something that has happened."""
        return cls(key, is_met=True, notice=notice, occasion=occasion)


class Condition(NamedTuple):
    """One of the things that a `PriceKind` watches."""

    key: str
    scene: Scene
    truths: Truths
    """For this scene or an earlier one, at so many of its last prices: 1, 0, or NaN."""
    notice: Callable[[], Notice]


class AlertKind(ABC):
    name: ClassVar[str]
    title: ClassVar[StrOrPromise]
    explanation: ClassVar[StrOrPromise]
    replayed: ClassVar[StrOrPromise] = gettext_lazy("Over the last five years.")
    """What its replay covers."""
    about: ClassVar[About] = About.ONE_OR_ALL
    order: ClassVar[int] = 500
    is_event: ClassVar[bool] = False
    """Whether it tells of things that happen, such as news, and so has nothing that clears."""

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        return {}

    def summary(self, rule: Rule) -> str:
        return str(self.title)

    @abstractmethod
    def findings(self, rule: Rule) -> Iterable[Finding]:
        """With `rule.moved`, it may leave out what those quotes cannot have changed."""

    @abstractmethod
    def replay(self, rule: Rule) -> Iterable[Firing]:
        """When it would have fired, in any order."""


class PriceKind(AlertKind):
    """Conditions on prices, which can be replayed price by price."""

    replayed = gettext_lazy(
        "Over five years of closes and the intraday log; for more than 20 securities, over one "
        "year of closes. Earlier prices are adjusted for splits."
    )
    is_daily: ClassVar[bool] = False
    """Whether it starts afresh on each trading day."""

    @abstractmethod
    def conditions(self, rule: Rule) -> Iterable[Condition]:
        """Those that the rule `concerns`."""

    def findings(self, rule: Rule) -> Iterator[Finding]:
        for key, scene, truths, notice in self.conditions(rule):
            truth = truths(scene, 1).item()
            occasion = int(scene.prices.days[-1]) if self.is_daily and truth == 1 else 0
            yield Finding(key, None if isnan(truth) else bool(truth), notice, occasion)

    def replay(self, rule: Rule) -> Iterable[Firing]:
        watched = [(each.scene, each.truths) for each in self.conditions(rule)]
        return replay_prices(watched, is_daily=self.is_daily)


ALERT_KINDS = Hook[AlertKind]()

ALERT_CHECKERS = Hook[Callable[[User, str], None]]()
"""Those who listen to `check_alerts`."""


def check_alerts(user: User, *, wanted: str = "") -> None:
    """Say that something other than a quote has changed which the user's alerts may watch.

    `wanted` names a kind without fields, of which the user gets an alert if they have none.
    """
    for check in ALERT_CHECKERS.permitted(user.permitted):
        check(user, wanted)


def price_sentence(scene: Scene) -> str:
    price = display.price(exact(scene.closes(1).item()))
    words = {"price": price, "currency": scene.security.currency}
    return _("The price is %(price)s %(currency)s.") % words


def position_path(scene: Scene, view: str = "main") -> str:
    """The address of its position on the main page, an open one if there is any."""
    positions = sorted(scene.positions, key=lambda each: not each.held(scene.day))
    if not positions:
        return ""
    return reverse(view, query={"position": f"{positions[0].portfolio}-{scene.security.pk}"})


def price_notice(title: str, scene: Scene) -> Notice:
    return Notice(title, price_sentence(scene), position_path(scene))
