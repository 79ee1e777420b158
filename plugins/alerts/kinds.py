"""The kinds of alert on prices that need no other plugin."""

from abc import abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import numpy as np
from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.series import Floats
from stockmaniac.expressions.alert_kinds import (
    About,
    Condition,
    Notice,
    PriceKind,
    Rule,
    position_path,
    price_notice,
    price_sentence,
)
from stockmaniac.expressions.fields import ExpressionField, MarginField
from stockmaniac.expressions.formulas import (
    Formula,
    Use,
    in_words,
    limit_values,
    short_price,
    usable,
)
from stockmaniac.expressions.terms import OPERATIONS
from stockmaniac.expressions.vocabulary import day_changes, unknown
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.notation import display


class _ForSecurities(PriceKind):
    """One condition for the chosen security, or for each that is held."""

    @abstractmethod
    def truths(self, rule: Rule, scene: Scene, count: int) -> Floats: ...

    @abstractmethod
    def notice(self, rule: Rule, scene: Scene) -> Notice: ...

    def concerns(self, rule: Rule, security: int) -> bool:
        return rule.concerns(security)

    def conditions(self, rule: Rule) -> Iterator[Condition]:
        for security in rule.securities:
            if self.concerns(rule, security):
                scene = rule.watch.scene(security)
                # No id for the chosen one, which a merge with another security would change.
                key = "" if rule.security else str(security)
                notice = partial(self.notice, rule, scene)
                yield Condition(key, scene, partial(self.truths, rule), notice)


class _WithFormula(_ForSecurities):
    """Its parameter of this name is an expression."""

    parameter: str
    use: Use

    def formula(self, rule: Rule) -> Formula | None:
        return usable(rule.parameters[self.parameter], rule.watch.definitions, self.use)

    def concerns(self, rule: Rule, security: int) -> bool:
        return rule.concerns(security, rule.parameters[self.parameter], self.use)

    def text(self, rule: Rule, scene: Scene | None = None) -> str:
        scene = scene or (rule.watch.scene(rule.security) if rule.security else None)
        if formula := self.formula(rule):
            return formula.shown(scene, rule.written)
        return display.HIDDEN if display.hides_amounts() else rule.parameters[self.parameter]


class LimitReached(_WithFormula):
    name = "limit"
    title = _("Limit reached")
    explanation = _("A security’s price rises or falls to a limit.")
    about = About.ONE
    order = 100
    parameter, use = "limit", Use.LIMIT

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        directions = [("below", _("Falls to")), ("above", _("Rises to"))]
        hint = _("A price in its currency, or an expression such as sma(200).")
        return {
            "direction": forms.ChoiceField(label=_("The price"), choices=directions),
            "limit": ExpressionField(watch, self.use, label=_("Limit"), help_text=hint),
        }

    def summary(self, rule: Rule) -> str:
        words = gettext("Rises to %s") if _is_upward(rule) else gettext("Falls to %s")
        return words % self.text(rule)

    def truths(self, rule: Rule, scene: Scene, count: int) -> Floats:
        limits = limit_values(rule.parameters["limit"], rule.written, scene, count)
        return OPERATIONS[">=" if _is_upward(rule) else "<="](scene.closes(count), limits)

    def notice(self, rule: Rule, scene: Scene) -> Notice:
        limit = limit_values(rule.parameters["limit"], rule.written, scene).item()
        words = {"name": scene.security.name, "limit": short_price(limit)}
        if _is_upward(rule):
            return price_notice(gettext("%(name)s has risen to %(limit)s") % words, scene)
        return price_notice(gettext("%(name)s has fallen to %(limit)s") % words, scene)


class DayMove(_ForSecurities):
    name = "move"
    title = _("A day’s move")
    explanation = _("A price moves by so many percent from the close before.")
    order = 300
    is_daily = True

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        directions = [("either", _("Up or down")), ("above", _("Up")), ("below", _("Down"))]
        return {
            "direction": forms.ChoiceField(label=_("Direction"), choices=directions),
            "percent": MarginField(label=_("By at least, in percent"), initial="5"),
        }

    def summary(self, rule: Rule) -> str:
        words = {
            "either": gettext("Moves %s%% in a day"),
            "above": gettext("Rises %s%% in a day"),
            "below": gettext("Falls %s%% in a day"),
        }[rule.parameters["direction"]]
        return words % display.number_format().trimmed(Decimal(rule.parameters["percent"]))

    def truths(self, rule: Rule, scene: Scene, count: int) -> Floats:
        toward = {"either": np.abs, "above": np.positive, "below": np.negative}
        moves = toward[rule.parameters["direction"]](day_changes(scene, count))
        return OPERATIONS[">="](moves, np.array([float(rule.parameters["percent"]) / 100]))

    def notice(self, rule: Rule, scene: Scene) -> Notice:
        change = display.percent(day_changes(scene, 1).item(), signed=True)
        words = {"name": scene.security.name, "change": change}
        return price_notice(gettext("%(name)s has moved %(change)s") % words, scene)


class OwnCondition(_WithFormula):
    name = "expression"
    title = _("Your own condition")
    explanation = _("An expression becomes true, such as crosses_above(sma(50), sma(200)).")
    order = 900
    parameter, use = "condition", Use.CONDITION

    def fields(self, watch: Watch) -> dict[str, forms.Field]:
        hint = _("Such as rsi(14) < 30 and price > sma(200), or one of your named expressions.")
        return {"condition": ExpressionField(watch, self.use, label=_("Condition"), help_text=hint)}

    def summary(self, rule: Rule) -> str:
        return self.text(rule)

    def truths(self, rule: Rule, scene: Scene, count: int) -> Floats:
        formula = self.formula(rule)
        return formula.values(scene, count, rule.written) if formula else unknown(count)

    def notice(self, rule: Rule, scene: Scene) -> Notice:
        formula = self.formula(rule)
        figures = [
            f"{name.name} = {in_words(name.values(scene, 1).item(), name.unit)}"
            for name in (formula.names.values() if formula else ())
            if name.name != "price"
        ]
        return Notice(
            gettext("%s meets your condition") % scene.security.name,
            "\n".join([self.text(rule, scene), price_sentence(scene), *figures]),
            position_path(scene),
        )


def _is_upward(rule: Rule) -> bool:
    return rule.parameters["direction"] == "above"
