"""The "what I hold today" grid: a portfolio's opening balances, without its history."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.series import Series
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField, DayField, NumberField, offer
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.forms import BookForm
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_form import id_field

ROWS_AT_A_TIME = 5
MOST_ROWS = 100


def _row_fields() -> dict[str, forms.Field]:
    return {
        "security": forms.CharField(
            label=_("Name, symbol or ISIN"), max_length=200, required=False
        ),
        "quantity": NumberField(label=_("Quantity"), required=False),
        "price": NumberField(label=_("Cost per share"), required=False),
        "acquired": DayField(label=_("Bought on"), required=False),
        "close": NumberField(label=_("Price today"), required=False),
        "currency": CurrencyField(label=_("Currency"), blank_label=_("As the security")),
    }


@dataclass(frozen=True)
class Row:
    suffix: str
    fields: dict[str, forms.BoundField]
    choice: SecurityChoice

    @property
    def is_filled(self) -> bool:
        return any(
            (field.value() or "").strip()
            for name, field in self.fields.items()
            if name != "currency"
        )


class OpeningForm(BookForm):
    portfolio = id_field(_("Portfolio"))
    cash = NumberField(label=_("Cash"), required=False)

    def __init__(self, place: Place) -> None:
        super().__init__(place.request, place.book.scope)
        self.place = place
        self.wants_more = "more" in self.data
        portfolios = [
            each
            for each in place.ledger.portfolios.values()
            if not each.archived or place.portfolio
        ]
        offer(self.fields["portfolio"], [(each.pk, each.name) for each in portfolios])
        self.fields["cash"].label = _("Cash, in %s") % place.book.currency
        if not any(each.tracks_cash for each in portfolios):
            self.fields["cash"].widget = forms.HiddenInput()
        sent = sum(name.startswith("security_") for name in self.data)
        count = min(sent + ROWS_AT_A_TIME if self.wants_more or not sent else sent, MOST_ROWS)
        self.rows = [self._add_row(number) for number in range(count)]

    def full_clean(self) -> None:
        super().full_clean()
        if self.wants_more:
            self.errors.clear()

    def submit(self) -> bool:
        return not self.wants_more and super().submit()

    def clean(self) -> None:
        filled = [row for row in self.rows if row.is_filled]
        for row in filled:
            if not row.choice.text:
                self.add_error(f"security{row.suffix}", _("This field is required."))
            elif not row.choice.is_made:
                self.add_error(
                    f"security{row.suffix}", _("Choose below which security this is, then save.")
                )
        portfolio = self.place.book.portfolios.get(self.cleaned_data.get("portfolio") or 0)
        if self.cleaned_data.get("cash") and portfolio and not portfolio.tracks_cash:
            self.add_error("cash", _("This portfolio does not track cash."))
        if not filled and not self["cash"].value():
            raise ValidationError(_("Fill in at least one row."))

    def book(self, edit: Edit) -> None:
        today = {"portfolio_id": self.cleaned_data["portfolio"], "day": self.request.user.today}
        for row in self.rows:
            if row.is_filled:
                self._book_row(edit, row, today)
        if amount := self.cleaned_data["cash"]:
            with _errors_at({"amount": "cash"}):
                edit.save(
                    Transaction(
                        kind=Kind.DEPOSIT, amount=amount, currency=self.place.book.currency, **today
                    )
                )

    def _book_row(self, edit: Edit, row: Row, today: dict[str, Any]) -> None:
        names = {name: field.name for name, field in row.fields.items()}
        values = {name: self.cleaned_data[field] for name, field in names.items()}
        with _errors_at(names):
            security = row.choice.security(edit, values["currency"])
            currency = values["currency"] or security.currency
            held = {name: values[name] for name in ("quantity", "price", "acquired")}
            edit.save(
                Transaction(
                    kind=Kind.DELIVER_IN, security=security, currency=currency, **held, **today
                )
            )
        if values.get("close") is not None:
            with _errors_at({"price": names["close"]}):
                close = Series.from_dates({today["day"]: float(values["close"])})
                edit.set_prices(
                    security,
                    self.place.book.terms.rates.convert(close, currency, security.currency),
                )

    def _add_row(self, number: int) -> Row:
        fields = _row_fields()
        if self.scope.is_guest:  # a price holds for all of the owner's portfolios
            del fields["close"]
        self.fields.update({f"{name}_{number}": field for name, field in fields.items()})
        sent = (self.data.get(f"{name}_{number}", "") for name in ("security", "choice", "found"))
        return Row(
            f"_{number}",
            {name: self[f"{name}_{number}"] for name in fields},
            SecurityChoice(self.place.book, *sent),
        )


@contextmanager
def _errors_at(names: dict[str, str]) -> Iterator[None]:
    """Move the ledger's refusals to this form's fields."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError(
            {names.get(name, ""): errors for name, errors in error.error_dict.items()}
        ) from None
