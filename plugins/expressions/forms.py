from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from stockmaniac.expressions.fields import ExpressionField
from stockmaniac.expressions.models import LONGEST_NAME, NamedExpression
from stockmaniac.expressions.naming import checked_name, save_expression
from stockmaniac.expressions.watching import Watch


class ExpressionForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=LONGEST_NAME,
        help_text=_("It stands for the expression in limits, alerts and other expressions."),
    )
    in_positions = forms.BooleanField(label=_("A column in the positions table"), required=False)
    in_watchlists = forms.BooleanField(label=_("A column in watchlists"), required=False)

    def __init__(self, watch: Watch, expression: NamedExpression, data: Any) -> None:
        super().__init__(data, initial=vars(expression))
        self.expression = expression
        self.text_field = ExpressionField(watch, label=_("Expression"))
        self.text_field.widget.attrs["placeholder"] = "price / high(250) - 1"
        self.fields = {"text": self.text_field, **self.fields}
        # Its own name means the new text, so that a circle shows as one.
        own = {expression.name: self["text"].data or ""} if expression.pk else {}
        self.text_field.definitions = frozenset((dict(watch.definitions) | own).items())

    def clean_name(self) -> str:
        return checked_name(self.cleaned_data["name"])

    def save(self) -> bool:
        vars(self.expression).update(self.cleaned_data)
        try:
            save_expression(self.expression)
        except ValidationError as error:
            self.add_error(None, error)
        return not self.errors
