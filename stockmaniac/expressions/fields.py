"""Form fields for expressions and limits."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from stockmaniac.expressions.checking import suggestion
from stockmaniac.expressions.formulas import (
    PLAIN_NUMBER,
    Formula,
    Use,
    formula,
    in_words,
    limit_values,
    usable,
    without_numbers,
)
from stockmaniac.expressions.grammar import ExpressionError
from stockmaniac.expressions.vocabulary import Unit
from stockmaniac.expressions.watching import Definitions, Scene, Watch
from stockmaniac.notation import display
from stockmaniac.notation.fields import PercentField
from stockmaniac.notation.numbers import plain


def checked(text: str, watch: Watch, use: Use, definitions: Definitions | None = None) -> Formula:
    """Like `formula`, and its symbols must be the user's."""
    found = formula(text, watch.definitions if definitions is None else definitions, use)
    for symbol, place in found.symbols.items():
        if watch.security_named(symbol) is None:
            known = [each.symbol.upper() for each in watch.securities.values()]
            message = _("None of your securities has the symbol “%s”.") % symbol.upper()
            raise ExpressionError(message + suggestion(symbol.upper(), known), *place)
    return found


def as_typed(text: str, use: Use, written: date, scene: Scene | None) -> str:
    """A stored text as its user would type it today: after any split, and in their format."""
    if scene and (found := usable(text, scene.watch.definitions, use)):
        text = found.restated(scene, written)
    return display.number_format().editable(Decimal(text)) if PLAIN_NUMBER.fullmatch(text) else text


class _DiscreetText(forms.BoundField):
    """Under the privacy switch, a stored text that may tell amounts shows dots for its numbers.

    Sent back as it was shown, it is the stored text.
    """

    field: "ExpressionField"

    @property
    def data(self) -> Any:
        return self.initial if self._is_left_hidden() else super().data

    def value(self) -> Any:
        is_stored = not self.form.is_bound or self._is_left_hidden()
        if is_stored and self.initial and display.hides_amounts():
            stored = usable(self.initial, self.field.watch.definitions, self.field.use)
            is_number = self.field.use is Use.LIMIT and not re.search("[A-Za-z]", self.initial)
            if not is_number and (stored is None or stored.tells_amounts):
                return without_numbers(self.initial)
        return super().value()

    def _is_left_hidden(self) -> bool:
        return bool(self.initial) and super().data == without_numbers(self.initial)


class ExpressionField(forms.CharField):
    """Gives the text. As a limit it also takes a bare number in the user's format."""

    bound_field_class = _DiscreetText

    def __init__(self, watch: Watch, use: Use = Use.ANY, **kwargs: Any) -> None:
        plainly = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
        super().__init__(widget=forms.TextInput({**plainly, "class": "expression"}), **kwargs)
        self.watch, self.use = watch, use
        self.definitions: Definitions | None = None
        self.formula: Formula | None = None
        self.marked: tuple[str, str, str] | None = None
        """After an error: the text before its place, at it, and after it."""

    def clean(self, value: Any) -> str:
        text: str = super().clean(value)
        if not text:
            return text
        if display.HIDDEN in text:
            raise ValidationError(
                _("Type the numbers in place of the dots, or show amounts first.")
            )
        if self.use is Use.LIMIT:
            with suppress(ValueError):
                text = plain(display.number_format().parse(text))
        try:
            self.formula = checked(text, self.watch, self.use, self.definitions)
        except ExpressionError as error:
            self.marked = text[: error.start], text[error.start : error.end], text[error.end :]
            raise ValidationError(str(error)) from None
        return text


class MarginField(PercentField):
    """A percentage by which something may move, or be lost."""

    default_validators = [MinValueValidator(Decimal("0.01")), MaxValueValidator(99)]


class LimitsForm(forms.Form):
    """Edits a row that has some limits for one security, and the day they were `written`."""

    limits: ClassVar[Mapping[str, StrOrPromise]]
    """The label of each."""

    def __init__(self, scene: Scene, row: Any, data: Any) -> None:
        super().__init__(data)
        self.scene, self.row = scene, row
        hint = _("A price in %s, or an expression such as sma(200).") % scene.security.currency
        self.fields = {
            name: ExpressionField(
                scene.watch, Use.LIMIT, label=label, help_text=hint, required=False
            )
            for name, label in self.limits.items()
        } | self.fields
        for name in self.limits:
            self.initial[name] = as_typed(getattr(row, name), Use.LIMIT, row.written, scene)

    def fill(self) -> None:
        """Put what was typed into the row. Limits that were left alone stay as they are stored."""
        has_new_limits = bool(self.limits.keys() & self.changed_data)
        for name, value in self.cleaned_data.items():
            if has_new_limits or name not in self.limits:
                setattr(self.row, name, value)
        if has_new_limits:
            self.row.written = self.scene.watch.counting_day(self.scene.security.pk)

    def figures(self) -> list[tuple[StrOrPromise, str]]:
        """The price, and what each limit comes to as it is typed."""
        found = [(_("Price"), self.scene.closes(1))]
        for name, label in self.limits.items():
            if self.is_bound and (text := self.cleaned_data.get(name)):
                found.append((str(label), limit_values(text, self.scene.day, self.scene)))
            elif not self.is_bound and (text := getattr(self.row, name)):
                found.append((str(label), limit_values(text, self.row.written, self.scene)))
        return [(label, in_words(values.item(), Unit.PRICE)) for label, values in found]
