"""The three places that a security's prices can come from."""

from copy import copy
from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.money import MINOR_UNITS
from stockmaniac.accounts.middleware import Request
from stockmaniac.importing.dates import DateOrder
from stockmaniac.ledger.listings import own_work_key
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.forms import SymbolForm
from stockmaniac.market.listings import fetched_listing
from stockmaniac.market.models import Listing
from stockmaniac.notation.currencies import currency_choices
from stockmaniac.pages.forms import BookForm
from stockmaniac.plugins.object_manager.addresses import ADDRESSES, forget_prices
from stockmaniac.plugins.object_manager.linking import link
from stockmaniac.plugins.object_manager.models import PriceAddress
from stockmaniac.updater.queue import schedule
from stockmaniac.updater.status import count_wish
from stockmaniac.updater.work import FetchError

_RECOGNISE = "", _("Recognise")


def _currencies_and_pence() -> list[tuple[str, str]]:
    parts = [(code, f"{code} · 1/{per} {major}") for code, (major, per) in MINOR_UNITS.items()]
    return [*currency_choices(), *parts]


class SourceForm(BookForm):
    """Several share a page, so each is bound only when its own button was pressed."""

    button: str

    was_wrong = forms.BooleanField(
        label=_("The present listing is the wrong one: drop its past prices and splits"),
        required=False,
    )

    def __init__(self, request: Request, security: Security) -> None:
        options: dict[str, Any] = {"auto_id": f"{self.button}_%s"}
        options["data"] = request.POST if self.button in request.POST else None
        super().__init__(request, Scope.of(request.user), security, **options)
        self.security = security
        self.listing: Listing | None = None
        if not security.listing:
            del self.fields["was_wrong"]

    def book(self, edit: Edit) -> None:
        keep = not self.cleaned_data.get("was_wrong")
        link(edit, self.filled(copy(self.security)), self.listing, keep=keep)


class ByHandForm(SourceForm):
    button = "by_hand"


class ListingForm(SourceForm, SymbolForm):
    """The button of a search's hit says `SOURCE:SYMBOL`, in place of the two fields."""

    button = "listing"

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request, security)
        if security.listing:
            self.initial.update(source=security.listing.source, symbol=security.listing.symbol)
        source, is_hit, symbol = self.data.get(self.button, "").partition(":")
        if is_hit:
            self.data = {**request.POST.dict(), "source": source, "symbol": symbol}

    def clean(self) -> None:
        if self.errors:
            return
        try:
            count_wish(self.request.user)
            self.listing = fetched_listing(self.cleaned_data["source"], self.cleaned_data["symbol"])
        except FetchError as error:
            self.add_error("symbol", str(error))


class AddressForm(SourceForm):
    button = "address"
    field_order = ["url", "day_field", "price_field", "currency"]
    folded = ("decimal_mark", "date_order")

    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        validators=[URLValidator(["http", "https"])],
        widget=forms.URLInput,
    )
    day_field = forms.CharField(
        label=_("Date field"),
        max_length=200,
        required=False,
        help_text=_("A column, or a path such as data[*].date. Empty for today's price alone."),
    )
    price_field = forms.CharField(
        label=_("Price field"),
        max_length=200,
        help_text=_("A column, or a path such as data[*].nav."),
    )
    currency = forms.ChoiceField(label=_("Its prices are in"), choices=_currencies_and_pence)
    decimal_mark = forms.ChoiceField(
        label=_("Numbers"),
        required=False,
        choices=[_RECOGNISE, ("point", "1,234.56"), ("comma", "1.234,56")],
    )
    date_order = forms.ChoiceField(
        label=_("Dates"),
        required=False,
        choices=[
            _RECOGNISE,
            (DateOrder.DAY_FIRST, _("Day first")),
            (DateOrder.MONTH_FIRST, _("Month first")),
        ],
    )

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request, security)
        stored = PriceAddress.objects.filter(security=security).first()
        self.address = stored or PriceAddress(security_id=security.pk, currency=security.currency)
        self._columns = [name for name in self.fields if name in vars(self.address)]
        self.initial.update({name: getattr(self.address, name) for name in self._columns})

    def book(self, edit: Edit) -> None:
        super().book(edit)
        if "currency" in self.changed_data and "url" not in self.changed_data:
            forget_prices(edit, self.address)
        vars(self.address).update({name: self.cleaned_data[name] for name in self._columns})
        self.address.save()
        schedule(ADDRESSES, [own_work_key(self.security.pk)])
