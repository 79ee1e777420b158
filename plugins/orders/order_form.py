"""One form for a purchase or a sale, which also finds or creates the security."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation import display
from stockmaniac.notation.fields import NumberField
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.picking import search_field
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_form import TransactionForm
from stockmaniac.plugins.orders.offer import Offer, offered_price

MULTIPLIERS = [
    ("", _("One share or unit")),
    ("0.01", _("100 of face value (a bond)")),
    ("100", _("One of 100 shares (an option)")),
]
_AMOUNT_TOLERANCE = Decimal("0.05")
_PRICE_TOLERANCE = 50


class OrderForm(TransactionForm):
    kinds = (Kind.BUY, Kind.SELL)
    folded = ("amount", "time", "settled", "settled_currency", "multiplier", "counted", "note")
    field_order = [
        *("kind", "security", "portfolio", "day", "quantity", "price", "fee", "tax", "currency"),
        *folded,
        "as_typed",
    ]

    security = search_field(_("Security"))
    amount = NumberField(
        label=_("Amount"),
        required=False,
        help_text=_("Before fee and tax, if not quantity × price."),
    )
    time = forms.TimeField(
        label=_("Time"), required=False, widget=forms.TimeInput({"type": "time", "step": 1})
    )
    multiplier = forms.ChoiceField(
        label=_("A new security's price is for"), choices=MULTIPLIERS, required=False
    )
    counted = forms.ChoiceField(
        label=_("Quantity and price are"),
        required=False,
        choices=[
            ("", _("To be judged by the price")),
            ("traded", _("As traded on the day")),
            ("restated", _("Restated for later splits")),
        ],
    )

    as_typed = forms.BooleanField(
        label=_("Yes, save it as typed"), required=False, widget=forms.HiddenInput
    )

    def __init__(self, place: Place, transaction: Transaction | None = None) -> None:
        super().__init__(place, transaction)
        self.is_lookup = "lookup" in self.data
        suggested = str(self.initial.get("security"))[:20]  # from a link, the id is text
        security = place.book.securities.get(int(suggested) if suggested.isdecimal() else 0)
        self.initial["security"] = security.symbol if security else ""
        self.fields["quantity"].required = True
        self.fields["security"].widget.attrs["autofocus"] = not (security or self.is_bound)
        self.choice = SecurityChoice(
            place.book,
            self["security"].value() or "",
            self.data.get("choice", ""),
            self.data.get("found", ""),
        )
        if transaction and transaction.restated:
            self.initial["counted"] = (
                "restated" if transaction.restated > transaction.day else "traded"
            )
        if self.choice.own:
            self.fields["multiplier"].widget = forms.HiddenInput()
            if not place.book.prices(self.choice.own.pk).splits:
                self.fields["counted"].widget = forms.HiddenInput()

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_lookup:  # the user is not done yet, so nothing is wrong yet
            self.errors.clear()

    def clean_security(self) -> str:
        if not self.choice.is_made:
            raise forms.ValidationError(_("Choose below which security this is, then save."))
        return self.choice.text

    def clean(self) -> None:
        super().clean()
        if self.errors or self.is_lookup:
            return
        if self._has_stale_offer():
            self._fill_in_price(self.offer.editable if self.offer and self.offer.is_fresh else "")
            self.add_error(
                "price", _("The price was filled in for another day. Check it, then save.")
            )
        elif not self.cleaned_data["as_typed"] and (question := self._question()):
            self.fields["as_typed"].widget = forms.CheckboxInput()
            self.add_error("as_typed", question)

    def submit(self) -> bool:
        return not self.is_lookup and super().submit()

    def chosen_security(self, edit: Edit) -> Security:
        multiplier = Decimal(self.cleaned_data["multiplier"] or 1)
        return self.choice.security(edit, self.cleaned_data["currency"], multiplier=multiplier)

    def build(self, security: Security | None) -> Transaction:
        transaction = super().build(security)
        counted = self.cleaned_data["counted"]
        if counted != self.initial.get("counted", ""):
            transaction.restated = {"traded": AS_TRADED, "restated": self.request.user.today}.get(
                counted
            )
        return transaction

    @cached_property
    def offer(self) -> Offer | None:
        """The day's price, for a new order."""
        self.is_valid()
        values: dict[str, Any] = self.cleaned_data if self.is_bound else dict(self.initial)
        day = values.get("day")
        if self.record or not isinstance(day, date):
            return None
        return offered_price(
            self.choice, day, values.get("currency") or "", may_fetch=self.is_lookup
        )

    def price_field(self) -> forms.BoundField:
        """The price, with the offer filled in where nothing is typed."""
        field = self["price"]
        offered = self.offer.editable if self.offer and self.offer.is_fresh else ""
        if self.is_lookup and (
            self._has_stale_offer() or not (field.value() or self["amount"].value())
        ):
            self._fill_in_price(offered)
        elif not self.is_bound and not field.value():
            field.initial = offered
        return field

    @property
    def offer_key(self) -> str:
        """What an offer is for. The form sends it back, with the offer."""
        day, currency = self["day"].value(), self["currency"].value() or ""
        return f"{day} {currency} {self.choice.text} {self.choice.choice}"

    def _has_stale_offer(self) -> bool:
        """Whether the price is an untouched offer, and the day or security has changed under it."""
        price, offered_for = self.data.get("price"), self.data.get("offered_for")
        if not price or price != self.data.get("offered") or offered_for == self.offer_key:
            return False
        return not self.offer or self.offer.editable != price

    def _fill_in_price(self, text: str) -> None:
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["price"] = text

    def _question(self) -> str:
        """What looks like a slip of the hand, among the figures that were just typed."""
        if not {"quantity", "price", "amount"}.intersection(self.changed_data):
            return ""
        quantity, price, amount = (
            self.cleaned_data[name] for name in ("quantity", "price", "amount")
        )
        own = self.choice.own
        multiplier = own.multiplier if own else Decimal(self.cleaned_data["multiplier"] or 1)
        if price and amount and abs(quantity * price * multiplier / amount - 1) > _AMOUNT_TOLERANCE:
            return _("Quantity × price is %s, but the amount is what counts.") % display.money(
                quantity * price * multiplier
            )
        offer = self.offer if price and price > 0 else None
        if offer and offer.is_fresh and offer.price and price / offer.price > _PRICE_TOLERANCE:
            return (
                _("That day's price was %s. Is yours in pence or cents?")
                % f"{display.price(offer.price)} {offer.currency}"
            )
        return ""
