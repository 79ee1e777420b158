from copy import copy
from datetime import date

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.series import Series
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.models import Listing
from stockmaniac.notation.fields import CurrencyField, DayField, NumberField
from stockmaniac.pages.forms import BookForm


class SecurityForm(BookForm):
    name = forms.CharField(label=_("Name"), max_length=200)
    symbol = forms.CharField(label=_("Symbol"), max_length=40)
    isin = forms.CharField(label=_("ISIN"), max_length=12, required=False)
    currency = CurrencyField(label=_("Currency"), help_text=_("Your own prices are in it."))
    multiplier = NumberField(
        label=_("Multiplier"), help_text=_("1 for shares, 0.01 for bonds, 100 for options.")
    )
    quoted_as = forms.RegexField(
        r"^[A-Za-z0-9^][A-Za-z0-9.=&_-]*$",
        label=_("Symbol at Yahoo"),
        max_length=40,
        required=False,
        strip=True,
        help_text=_("Leave it empty to enter prices yourself."),
    )

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request, Scope.of(request.user), security)
        self.security = security
        self.initial["quoted_as"] = security.listing.symbol if security.listing else ""

    def clean_isin(self) -> str:
        return str(self.cleaned_data["isin"]).upper()

    def book(self, edit: Edit) -> None:
        security = self.filled(
            copy(self.security), "name", "symbol", "isin", "currency", "multiplier"
        )
        if "quoted_as" in self.changed_data:
            symbol = self.cleaned_data["quoted_as"].upper()
            security.listing = (
                Listing.objects.get_or_create(source="yahoo", symbol=symbol)[0] if symbol else None
            )
        edit.save(security)


class PointForm(BookForm):
    """Sets or removes one day of a series."""

    day = DayField(label=_("Date"))

    def __init__(self, request: Request) -> None:
        super().__init__(request, Scope.of(request.user))
        self.is_removal = "remove" in self.data
        self.initial = {"day": request.user.today, **request.GET.dict()}
        for name in {"price", "rate"} & self.fields.keys():
            self.fields[name].required = not self.is_removal

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if day > self.request.user.today and not self.is_removal:
            raise forms.ValidationError(_("This day is still to come."))
        return day

    def point(self, name: str) -> Series:
        return Series.from_dates({self.cleaned_data["day"]: float(self.cleaned_data[name])})


class PriceForm(PointForm):
    price = NumberField(label=_("Price"))

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request)
        self.security = security
        self.fields["price"].label = _("Price, in %s") % security.currency

    def book(self, edit: Edit) -> None:
        if self.is_removal:
            edit.remove_price(self.security, self.cleaned_data["day"])
        else:
            edit.set_prices(self.security, self.point("price"))


class RateForm(PointForm):
    base = CurrencyField(label=_("One unit of"))
    rate = NumberField(label=_("is worth"))
    quote = CurrencyField(label=_("in currency"))

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.initial.setdefault("quote", request.user.base_currency)
        self.initial.setdefault("base", "EUR" if request.user.base_currency == "USD" else "USD")

    def book(self, edit: Edit) -> None:
        pair = self.cleaned_data["base"], self.cleaned_data["quote"]
        if self.is_removal:
            edit.remove_rate(*pair, self.cleaned_data["day"])
        else:
            edit.set_rates(*pair, self.point("rate"))
