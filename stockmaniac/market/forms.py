from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.market.sources import QUOTE_SOURCES

_SYMBOL = r"^[A-Za-z0-9^][A-Za-z0-9.=&_-]*\Z"


class SymbolForm(forms.Form):
    """Names a listing."""

    source = forms.ChoiceField(
        label=_("Source"), choices=lambda: [(each.name, each.title) for each in QUOTE_SOURCES]
    )
    symbol = forms.RegexField(
        _SYMBOL,
        label=_("Symbol"),
        max_length=40,
        strip=True,
        error_messages={"invalid": _("A symbol looks like AAPL, BMW.DE or BTC-USD.")},
    )

    def clean_symbol(self) -> str:
        return str(self.cleaned_data["symbol"]).upper()
