"""The forms that correct a draft: its columns, a match, and today's holdings."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.money import rounded
from stockmaniac.importing.choices import NEW_SECURITY
from stockmaniac.importing.columns import Grid, Layout
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.headings import ROLES, SUMMED, TYPES
from stockmaniac.importing.outcome import SpinOff
from stockmaniac.ledger.rules import LARGEST
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.notation.fields import CurrencyField, LongSelect, NumberField, offer
from stockmaniac.notation.numbers import plain
from stockmaniac.plugins.importer.decisions import Held

_MOST_COLUMNS = 200
_SAMPLES = 3


def _choice(label: str, choices: dict[str, Any], blank: Any, initial: str) -> forms.ChoiceField:
    options = [("", blank), *choices.items()]
    return forms.ChoiceField(
        label=label, choices=options, required=False, initial=initial, widget=LongSelect
    )


class ColumnsForm(forms.Form):
    def __init__(self, data: Any, grid: Grid, layout: Layout) -> None:
        super().__init__(data)
        self._grid, self._layout = grid, layout
        self._headings = [name for name in grid.headings if grid.cells(name)][:_MOST_COLUMNS]
        self._words = grid.type_words(layout.columns.get("type", ""))
        roles = {heading: role for role, heading in layout.pairs}
        for number, heading in enumerate(self._headings):
            label, role = grid.spelling(heading), roles.get(heading, "")
            field = self.fields[f"column_{number}"] = _choice(label, ROLES, _("Not read"), role)
            samples = list(dict.fromkeys(grid.cells(heading)[:100]))[:_SAMPLES]
            shown = " · ".join(sample[:40] for sample in samples)
            field.help_text = display.HIDDEN if display.hides_amounts() else shown
        for number, (key, word) in enumerate(self._words.items()):
            kind = layout.types.get(key, "")
            self.fields[f"type_{number}"] = _choice(word[:80], TYPES, _("Not known"), kind)

    def columns(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column_")]

    def types(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("type_")]

    def clean(self) -> None:
        chosen: list[tuple[str, str]] = []
        for number, heading in enumerate(self._headings):
            role = self.cleaned_data.get(f"column_{number}")
            if role in dict(chosen).keys() - SUMMED:
                self.add_error(f"column_{number}", _("Another column has this meaning."))
            elif role:
                chosen.append((role, heading))
        # An empty column is not shown, and the next file may have a charge in it.
        empty = [p for p in self._layout.pairs if p[0] in SUMMED and p[1] not in self._headings]
        columns = Layout.of(chosen + empty, {}).columns
        self.has_new_types = columns.get("type") not in {None, self._layout.columns.get("type")}
        said = {key: self.cleaned_data.get(f"type_{n}", "") for n, key in enumerate(self._words)}
        types = {} if self.has_new_types else self._layout.types | said
        self.layout = self._grid.completed(Layout(columns, types))
        if self.layout.lack:
            raise forms.ValidationError(self.layout.lack)


class MatchForm(forms.Form):
    def __init__(self, data: Any, scope: Scope, chosen: int | None) -> None:
        super().__init__(data)
        securities = [
            (each.pk, " · ".join(filter(None, (each.name, each.symbol, each.isin, each.currency))))
            for each in scope.securities()
        ]
        self.fields["security"] = forms.TypedChoiceField(
            label=_("It is"),
            choices=[("", _("As proposed")), (NEW_SECURITY, _("A new security")), *securities],
            coerce=int,
            empty_value=None,
            required=False,
            initial=chosen,
            widget=LongSelect,
        )


class SpinOffForm(forms.Form):
    parent = forms.ChoiceField(label=_("Spun off from"), required=False, widget=LongSelect)
    percent = NumberField(
        label=_("Share of the cost that moves, in per cent"),
        required=False,
        help_text=_("The company publishes it, usually as a notice for taxpayers."),
    )

    def __init__(self, data: Any, spin_off: SpinOff, said: Sequence[str] | None) -> None:
        parent, share = spin_off.parent.symbol if spin_off.parent else "", spin_off.cost_share
        if said:
            parent, share = said[0], Decimal(said[1])
        initial = {"parent": parent, "percent": share and Decimal(plain(share * 100))}
        super().__init__(data, initial=initial)
        held = [(each.symbol, each.name) for each in spin_off.held]
        offer(self.fields["parent"], [("", _("Not known")), *held])

    def clean(self) -> None:
        parent, percent = map(self.cleaned_data.get, ("parent", "percent"))
        if percent is not None and not 0 <= percent <= 100:
            self.add_error("percent", _("This must be between 0 and 100."))
        elif not self.errors and bool(parent) != (percent is not None):
            self.add_error("percent" if parent else "parent", _("This field is required."))

    @property
    def answer(self) -> list[str] | None:
        """As `Decisions` keeps it."""
        parent, percent = self.cleaned_data["parent"], self.cleaned_data["percent"]
        return [parent, str(rounded(percent / 100, 10))] if parent else None


class HeldForm(forms.Form):
    """The figures of one position or balance. If none were sent for it, the earlier ones stay."""

    amount = NumberField(label=_("Held today"), required=False)
    cost = NumberField(label=_("Cost per missing share"), required=False)

    def __init__(self, data: Any, held: Held, prefix: str = "") -> None:
        figures = {name: Decimal(v) for name in ("amount", "cost") if (v := getattr(held, name))}
        # Not by its place in the list, which may be another when the form comes back.
        prefix = prefix or derived(ascii((type(self).__name__, *held[:3])))[:12]
        data = data if data and f"{prefix}-amount" in data else None
        super().__init__(data, prefix=prefix, initial=held._asdict() | figures)
        self._asked = held
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = f"{field.label} {held.symbol}".strip()

    def clean(self) -> None:
        for name in ("amount", "cost"):
            number = self.cleaned_data.get(name)
            if number and abs(number) >= LARGEST:
                self.add_error(name, _("This number is too large."))
            elif number and number < 0 and name == "cost":
                self.add_error(name, _("This cannot be negative."))
        is_begun = self.cleaned_data.get("symbol") or self.cleaned_data.get("cost") is not None
        # Emptying an earlier figure takes it back.
        if is_begun and self.cleaned_data.get("amount", 0) is None and not self._asked.amount:
            self.add_error("amount", _("Say how much you hold."))

    @property
    def held(self) -> Held | None:
        sent = self.cleaned_data if self.is_bound else {}
        held = self._asked._replace(**{k: "" if v is None else str(v) for k, v in sent.items()})
        return held if held.amount and held.portfolio else None


class FurtherHeldForm(HeldForm):
    """One that the preview does not list, so it must be named too."""

    portfolio = forms.CharField(label=_("Portfolio"), max_length=100, required=False)
    symbol = forms.CharField(label=_("Symbol or ISIN"), max_length=40, required=False)
    currency = CurrencyField(label=_("Currency"), required=False)

    def __init__(self, data: Any, held: Held, portfolios: Sequence[str], prefix: str = "") -> None:
        super().__init__(data, held, prefix)
        choices = [(each, each) for each in portfolios]
        self.fields["portfolio"].widget = LongSelect(self.fields["portfolio"].widget.attrs, choices)
        self.fields["symbol"].widget.attrs["placeholder"] = self.fields["symbol"].label
