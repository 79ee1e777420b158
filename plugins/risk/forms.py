from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting import risk
from stockmaniac.accounting.money import ONE, UNKNOWN, rounded
from stockmaniac.expressions.fields import LimitsForm, MarginField
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.ledger.models import Security
from stockmaniac.notation import display
from stockmaniac.notation.fields import LongSelect, NumberField, offer
from stockmaniac.plugins.risk.models import Exit

_IN_RANGE = [MinValueValidator(Decimal("0.00000001")), MaxValueValidator(10**12)]


class ExitForm(LimitsForm):
    limits = {"stop": _("Stop"), "target": _("Target")}

    trailing = MarginField(
        label=_("Trailing stop, in percent"),
        required=False,
        help_text=_("From the best price since you set it. Of two stops, the nearer counts."),
    )

    def __init__(self, scene: Scene, planned: Exit, data: Any) -> None:
        super().__init__(scene, planned, data)
        if planned.trailing:
            self.initial["trailing"] = display.number_format().editable(planned.trailing)

    def fill(self) -> None:
        """Changing a trailing stop's distance keeps the best price that it has seen."""
        super().fill()
        if not (self.row.trailing and self.row.trailing_since):
            self.row.trailing_since = self.scene.day if self.row.trailing else None
            self.row.best_quotes, self.row.quotes_seen = [], timezone.now()


class Size(NamedTuple):
    security: Security | None
    entry: Decimal
    is_short: bool
    quantity: Decimal
    value: Decimal
    weight: Decimal
    at_risk: Decimal
    reward_to_risk: Decimal


class SizeForm(forms.Form):
    security = forms.ChoiceField(label=_("Security"), required=False, widget=LongSelect)
    entry = NumberField(
        label=_("Entry price"),
        required=False,
        validators=_IN_RANGE,
        help_text=_("Empty for the security’s latest."),
    )
    stop = NumberField(
        label=_("Stop"), validators=_IN_RANGE, help_text=_("Above the entry for a short sale.")
    )
    target = NumberField(label=_("Target"), required=False, validators=_IN_RANGE)
    percent = MarginField(label=_("Risk, in percent of the capital"), initial="1")
    capital = NumberField(label=_("Capital"), validators=_IN_RANGE)

    def __init__(self, watch: Watch, data: Any) -> None:
        capital = rounded(watch.holdings.value.amount)
        super().__init__(data, initial={"capital": capital if capital > 0 else None})
        self.watch = watch
        own = [(pk, each.label) for pk, each in watch.securities.items()]
        other = _("Another, priced in %s") % watch.ledger.currency
        offer(self.fields["security"], [("", other), *own])

    def size(self) -> Size | None:
        """None if something is wrong, which the form then says."""
        if not self.is_valid():
            return None
        typed, ledger, day = self.cleaned_data, self.watch.ledger, self.watch.day
        security = self.watch.securities.get(int(typed["security"] or 0))
        entry, stop, unit = typed["entry"], typed["stop"], ONE
        if security:
            price = ledger.prices(security.pk).on(day)
            entry = entry or (price and price.value)
            rate = ledger.terms.rates.on(day, security.currency, ledger.currency)
            unit = security.multiplier * rate.value
        if not entry:
            self.add_error("entry", _("Enter the price at which you would trade."))
        elif entry == stop:
            self.add_error("stop", _("The stop must differ from the entry price."))
        elif unit.is_nan():
            self.add_error("security", _("Its currency has no exchange rate yet."))
        if self.errors:
            return None
        loss = abs(entry - stop) * unit
        quantity = risk.position_size(typed["capital"] * typed["percent"] / 100, loss)
        value, is_short = quantity * entry * unit, stop > entry
        reward = risk.reward_to_risk(entry, stop, typed["target"] or UNKNOWN, short=is_short)
        weight = value / typed["capital"]
        return Size(security, entry, is_short, quantity, value, weight, quantity * loss, reward)
