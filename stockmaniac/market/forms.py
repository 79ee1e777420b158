from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.market.sources import QUOTE_SOURCES


class SymbolField(forms.RegexField):
    """A symbol at a quote source, in capitals."""

    default_error_messages = {"invalid": _("A symbol looks like AAPL, BMW.DE or BTC-USD.")}

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[A-Z0-9^][A-Z0-9.=&_-]*\Z", max_length=40, strip=True, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").upper()


class SymbolForm(forms.Form):
    """Names a listing."""

    source = forms.ChoiceField(
        label=_("Source"), choices=lambda: [(each.name, each.title) for each in QUOTE_SOURCES]
    )
    symbol = SymbolField(label=_("Symbol"))
