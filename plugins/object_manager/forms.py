from copy import copy
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.series import Series
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.currency_changes import converted_prices
from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField, DayField, NumberField, offer
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.forms import BookForm
from stockmaniac.pages.transaction_form import id_field
from stockmaniac.plugins.object_manager.models import PriceAddress


class SecurityForm(BookForm):
    name = forms.CharField(label=_("Name"), max_length=200)
    symbol = forms.CharField(label=_("Symbol"), max_length=40)
    isin = forms.CharField(label=_("ISIN"), max_length=12, required=False)
    currency = CurrencyField(
        label=_("Currency"),
        help_text=_(
            "Own prices and limits are in it. With a quote source, a change converts them."
        ),
    )
    multiplier = NumberField(
        label=_("Multiplier"), help_text=_("1 for shares, 0.01 for bonds, 100 for options.")
    )

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request, Scope.of(request.user), security)
        self.security = security

    def clean_isin(self) -> str:
        return str(self.cleaned_data["isin"]).upper()

    def book(self, edit: Edit) -> None:
        security = self.filled(
            copy(self.security), "name", "symbol", "isin", "currency", "multiplier"
        )
        edit.save(security)
        if security.currency != self.security.currency:
            _convert_own_prices(edit, security, self.security.currency)


def _convert_own_prices(edit: Edit, security: Security, old: str) -> None:
    """A source goes on reporting in its own currency, and they must stay in line with that."""
    address = PriceAddress.objects.filter(security=security).first()
    convert = partial(converted_prices, security.owner_id, old=old, new=security.currency)
    for row in security.own_prices.all() if address or security.listing_id else ():
        edit.write_series(row, convert(row.series))
    if address:
        address.series = convert(address.series)
        address.save(update_fields=["packed"])


class _OpenChoice(SecurityChoice):
    """Searches for a name that is in the book too, since other listings may share it."""

    exact = None


class AddForm(BookForm):
    """A security from a search, or an unlisted one."""

    currency = CurrencyField(label=_("Currency"), help_text=_("Only for an unlisted one."))

    def __init__(self, request: Request, text: str) -> None:
        super().__init__(request, Scope.of(request.user))
        self.initial["currency"] = request.user.base_currency
        sent = self.data.get("choice", ""), self.data.get("found", "")
        self.choice = _OpenChoice(Ledger(self.scope), text, *sent)
        self.added: Security | None = None

    def clean(self) -> None:
        if not self.choice.is_made:
            raise forms.ValidationError(_("Choose which one you mean."))

    def book(self, edit: Edit) -> None:
        self.added = self.choice.security(edit, self.cleaned_data["currency"])


class MergeForm(BookForm):
    into = id_field(_("Merge it into"))

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request, Scope.of(request.user), security)
        self.security = security
        others = self.scope.securities().exclude(pk=security.pk).only("name", "symbol")
        choices = [(each.pk, each.label) for each in others]
        offer(self.fields["into"], [("", ""), *choices])

    def book(self, edit: Edit) -> None:
        kept = self.scope.securities().get(pk=self.cleaned_data["into"])
        merge_securities(edit, self.filled(copy(self.security)), kept)


class PointForm(BookForm):
    """Sets or removes one day of a series."""

    day = DayField(label=_("Date"))

    def __init__(self, request: Request) -> None:
        super().__init__(request, Scope.of(request.user))
        self.is_removal = "remove" in self.data
        self.initial = {"day": request.user.today, **request.GET.dict()}

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if day > self.request.user.today and not self.is_removal:
            raise forms.ValidationError(_("This day is still to come."))
        return day

    def point(self, name: str) -> Series:
        return Series.from_dates({self.cleaned_data["day"]: float(self.cleaned_data[name])})


class PriceForm(PointForm):
    price = NumberField(label=_("Price"), required=False)
    total = NumberField(
        required=False, help_text=_("Of all that you hold of it on that day, in all portfolios.")
    )

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request)
        self.security = security
        self.fields["price"].label = _("Price, in %s") % security.currency
        self.fields["total"].label = _("Or total value, in %s") % security.currency

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.is_removal or self.errors:
            return given
        if (given["price"] is None) == (given["total"] is None):
            self.add_error("price", _("Give either a price or a total value."))
        elif given["price"] is None:
            given["price"] = given["total"] / self._units(given["day"])
        return given

    def _units(self, day: date) -> Decimal:
        positions = Ledger(self.scope).positions(self.security.pk)
        held = sum(step.quantity for position in positions if (step := position.on(day)))
        if not held:
            message = _("You held none of it on that day, so give a price.")
            raise forms.ValidationError({"total": message})
        return Decimal(held * self.security.multiplier)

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
        self.fields["rate"].required = not self.is_removal
        self.initial.setdefault("quote", request.user.base_currency)
        self.initial.setdefault("base", "EUR" if request.user.base_currency == "USD" else "USD")

    def book(self, edit: Edit) -> None:
        pair = self.cleaned_data["base"], self.cleaned_data["quote"]
        if self.is_removal:
            edit.remove_rate(*pair, self.cleaned_data["day"])
        else:
            edit.set_rates(*pair, self.point("rate"))
