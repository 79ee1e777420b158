"""Form fields that read figures as their user types them."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from html import escape
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.forms.utils import flatatt
from django.utils.choices import BaseChoiceIterator
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from stockmaniac.notation import display
from stockmaniac.notation.currencies import (
    currency_choices,
    currency_code,
    currency_named_in,
    is_currency,
)
from stockmaniac.notation.numbers import ratio_text


class LongSelect(forms.Select):
    """A flat list of many choices. Django would render a template for each, at 0.15 ms apiece."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = _options(tuple((str(choice), str(label)) for choice, label in self.choices))
        chosen = f'<option value="{escape("" if value is None else str(value))}"'
        options = options.replace(chosen, f"{chosen} selected", 1)
        attributes = flatatt({"name": name, **self.build_attrs(self.attrs, attrs)})
        return SafeString(f"<select{attributes}>{options}</select>")


@lru_cache(maxsize=16)
def _options(choices: tuple[tuple[str, str], ...]) -> str:
    return "".join(f'<option value="{escape(x)}">{escape(label)}</option>' for x, label in choices)


def offer(field: forms.Field, choices: Iterable[tuple[Any, Any]]) -> None:
    """Fill a choice field whose choices depend on the user."""
    cast(forms.ChoiceField, field).choices = list(choices)


class _DiscreetNumber(forms.BoundField):
    """Under the privacy switch a stored number shows as dots, and dots sent back leave it as is."""

    @property
    def data(self) -> Any:
        if self._is_left_hidden():
            return self.field.prepare_value(self.initial)
        return super().data

    def value(self) -> Any:
        is_stored = self._is_left_hidden() if self.form.is_bound else self._has_stored_number()
        return display.HIDDEN if is_stored and display.hides_amounts() else super().value()

    def _has_stored_number(self) -> bool:
        return isinstance(self.initial, Decimal)

    def _is_left_hidden(self) -> bool:
        return super().data == display.HIDDEN and self._has_stored_number()


class NumberField(forms.Field):
    """An exact number in the user's format."""

    bound_field_class = _DiscreetNumber
    widget = forms.TextInput(
        attrs={"inputmode": "decimal", "autocomplete": "off", "class": "number"}
    )

    def prepare_value(self, value: Any) -> Any:
        return display.number_format().editable(value) if isinstance(value, Decimal) else value

    def to_python(self, value: Any) -> Decimal | None:
        if not (value or "").strip():
            return None
        try:
            return display.number_format().parse(value)
        except ValueError:
            if currency := currency_named_in(value):
                message = _("Leave out “%(currency)s”: this field takes only the number.")
                raise ValidationError(message, params={"currency": currency}) from None
            example = display.number_format().fixed(Decimal("1234.56"))
            message = _("This is not a number in your format, which looks like %(example)s.")
            raise ValidationError(message, params={"example": example}) from None


class PercentField(NumberField):
    """So many percent, typed with or without the sign."""

    def to_python(self, value: Any) -> Decimal | None:
        return super().to_python((value or "").strip().removesuffix("%"))


class RatioField(forms.Field):
    """A split's ratio."""

    def prepare_value(self, value: Any) -> Any:
        return ratio_text(value) if isinstance(value, Fraction) else value

    def to_python(self, value: Any) -> Fraction | None:
        try:
            return display.number_format().parse_ratio(value) if value else None
        except ValueError:
            raise ValidationError(_("Write it as new shares to old, like 4:1 or 1:10.")) from None


class DayField(forms.DateField):
    """A day, from the browser's own date picker."""

    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date", "min": "1900-01-01"})
    # Browsers send this form whatever they show; any other could be read two ways.
    input_formats = ["%Y-%m-%d"]

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and not 1900 <= value.year < 2200:
            raise ValidationError(_("The year must be between 1900 and 2199."))


class _Currencies(BaseChoiceIterator):
    """As a plain list or a function, Django would check each choice whenever it looks at them."""

    def __init__(self, first: list[tuple[str, Any]]) -> None:
        self.first = first

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(self.first + currency_choices())


class CurrencyField(forms.ChoiceField):
    """One of today's currencies. A former one or a unit such as pence stays, once it is there."""

    widget = LongSelect

    def __init__(self, *, blank_label: Any = None, **kwargs: Any) -> None:
        blank = [("", blank_label)] if blank_label else []
        kwargs.setdefault("required", not blank)
        super().__init__(choices=_Currencies(blank), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        if value and is_currency(value) and not super().valid_value(value):
            self.choices = [*self.widget.choices, (value, value)]
        return value

    def to_python(self, value: Any) -> str:
        return currency_code(value or "")

    def valid_value(self, value: str) -> bool:
        return is_currency(value)
