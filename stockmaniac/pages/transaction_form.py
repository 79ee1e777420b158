"""The base of the forms for one transaction."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from copy import copy
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.choices import capped, choices_text, parse_choices
from stockmaniac.accounting.entries import TAKING_LOTS, Kind
from stockmaniac.ledger import rules
from stockmaniac.ledger.entering import confirm_short, fill_defaults, goes_short
from stockmaniac.ledger.models import KIND_LABELS, Change, Security, Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField, DayField, LongSelect, NumberField
from stockmaniac.pages.additions import TRANSACTION_FIELDS
from stockmaniac.pages.forms import BookForm
from stockmaniac.pages.place import Place

_REFERENCES = ("portfolio", "to_portfolio", "security", "to_security")


def id_field(label: Any, *, required: bool = True) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, coerce=int, empty_value=None, required=required, widget=LongSelect
    )


class TransactionForm(BookForm):
    """A subclass lists its fields in `field_order`; a transaction keeps what has no field here.

    A link can fill in a new one: `?new_kind=deposit&new_amount=12.5`.
    """

    kinds: ClassVar[Sequence[Kind]]
    only_for: ClassVar[Mapping[str, Collection[Kind]]] = {}
    """Fields that only some of the kinds use."""
    field_order: list[str]

    kind = forms.ChoiceField(label=_("Type"), widget=forms.RadioSelect)
    portfolio = id_field(_("Portfolio"))
    to_portfolio = id_field(_("To portfolio"), required=False)
    security: forms.Field = id_field(_("Security"))
    day = DayField(label=_("Date"))
    quantity = NumberField(label=_("Quantity"), required=False)
    price = NumberField(label=_("Price"), required=False)
    amount = NumberField(label=_("Amount"), required=False)
    fee = NumberField(label=_("Fee"), required=False)
    tax = NumberField(label=_("Tax"), required=False)
    currency = CurrencyField(label=_("Currency"), blank_label=_("As the security"))
    settled = NumberField(
        label=_("Settled amount"),
        required=False,
        help_text=_("What left or reached the account in all, if in another currency."),
    )
    settled_currency = CurrencyField(label=_("Settled in"), blank_label="–")
    note = forms.CharField(label=_("Note"), required=False, widget=forms.Textarea({"rows": 2}))
    go_short = forms.BooleanField(label=_("Yes, this is a short position"), required=False)
    redirect_to = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, place: Place, transaction: Transaction | None = None) -> None:
        super().__init__(
            place.request, place.book.scope, transaction, files=place.request.FILES or None
        )
        self.place, self.transaction = place, transaction
        kept = {*self.field_order, "token", "version", "redirect_to", "go_short"}
        self.fields = {name: field for name, field in self.fields.items() if name in kept}
        self.fields["go_short"].widget = forms.HiddenInput()
        self.fields["day"].widget.attrs["max"] = place.request.user.today.isoformat()
        for name, kinds in self.only_for.items():
            self.fields[name].widget.attrs["data-kinds"] = " ".join(kinds)
        self._offer_choices()
        if transaction is None:
            self.initial = self._suggestions()
        self._added = TRANSACTION_FIELDS.permitted(place.request.user.permitted)
        self.fields |= {added.name: added.field(place) for added in self._added}
        self.folded = [*self.folded, *(added.name for added in self._added if added.folded)]

    @classmethod
    def select(cls, transactions: QuerySet[Transaction]) -> QuerySet[Transaction]:
        """Those of the transactions that this form edits."""
        return transactions.filter(kind__in=cls.kinds)

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if day > self.request.user.today and day != self.initial["day"]:
            raise ValidationError(_("This day is still to come."))
        return day

    def clean(self) -> None:
        kind = self.cleaned_data.get("kind")
        # An imported row may have more than its kind shows, and keeps that.
        unshown = vars(
            self.transaction
            if self.transaction and self.transaction.kind == kind
            else Transaction()
        )
        for name, kinds in self.only_for.items():
            if kind not in kinds:
                self.errors.pop(name, None)
                self.cleaned_data[name] = unshown.get(name)
        if self.cleaned_data.get("settled") and not self.cleaned_data.get("settled_currency"):
            self.add_error("settled_currency", _("Give the currency of the settled amount."))

    def chosen_security(self, edit: Edit) -> Security | None:
        return self.place.book.records.securities.get(self.cleaned_data.get("security") or 0)

    def book(self, edit: Edit) -> None:
        transaction = self.build(self.chosen_security(edit))
        rules.check(transaction)
        if goes_short(self.place.book, transaction):
            if not self.cleaned_data["go_short"]:
                self.fields["go_short"].widget = forms.CheckboxInput()
                message = _(
                    "That is more than the portfolio holds then. Correct it, or confirm here."
                )
                raise ValidationError({"go_short": message})
            confirm_short(edit, transaction)
        edit.save(transaction)
        self.transaction = transaction

    def submit(self) -> bool:
        is_booked = super().submit()
        for added in self._added if is_booked else ():
            added.save(self.place, self.saved())
        return is_booked

    def saved(self) -> Transaction:
        """The transaction after `submit`, also where an earlier click has booked it."""
        if self.transaction:
            return self.transaction
        changes = Change.objects.filter(
            changeset__owner=self.scope.owner, changeset__token=self.booking_token
        )
        return Transaction.objects.get(pk=changes.filter(table="transaction").earliest("pk").row)

    def build(self, security: Security | None) -> Transaction:
        plain = [
            name
            for name in self.field_order
            if name not in _REFERENCES and hasattr(Transaction, name)
        ]
        transaction = self.filled(copy(self.transaction) or Transaction(), *plain)
        transaction.portfolio_id = self.cleaned_data["portfolio"]
        transaction.to_portfolio_id = self.cleaned_data.get("to_portfolio")
        transaction.security_id = security.pk if security else None
        transaction.lots = transaction.lots and self._lots_left(transaction)
        if transaction.settled is None:
            transaction.settled_currency = ""
        fill_defaults(self.place.book, transaction, security)
        return transaction

    @property
    def is_owners_alone(self) -> bool:
        """Whether a guest has opened a transaction that reaches beyond their portfolio."""
        return bool(self.transaction and self.transaction.kind not in self._open_kinds)

    @property
    def _open_kinds(self) -> list[Kind]:
        return [kind for kind in self.kinds if self.scope.may_enter(kind)]

    def _lots_left(self, changed: Transaction) -> str:
        """The lots that were chosen, as far as they still fit."""
        is_same_security = self.transaction and self.transaction.security_id == changed.security_id
        if changed.kind not in TAKING_LOTS or not is_same_security or not changed.quantity:
            return ""
        return choices_text(capped(parse_choices(changed.lots), abs(changed.quantity)))

    def _offer_choices(self) -> None:
        book, stored = self.place.book, self.initial
        selected = self.place.position_portfolio
        in_use = {stored.get("portfolio"), stored.get("to_portfolio"), selected and selected.pk}
        portfolios = [
            (pk, p.name) for pk, p in book.portfolios.items() if not p.archived or pk in in_use
        ]
        securities = [(pk, each.label) for pk, each in book.securities.items()]
        blank = [("", "–")]
        for name, choices in {
            "kind": [(kind.value, KIND_LABELS[kind]) for kind in self._open_kinds],
            "portfolio": portfolios if len(portfolios) == 1 else [*blank, *portfolios],
            "to_portfolio": [*blank, *portfolios],
            "security": [*blank, *securities],
        }.items():
            if isinstance(field := self.fields.get(name), forms.ChoiceField):
                field.choices = choices
        if len(self.kinds) == 1:
            self.fields["kind"].widget = forms.HiddenInput()

    def _suggestions(self) -> dict[str, Any]:
        place, query = self.place, self.request.GET
        suggested: dict[str, Any] = {
            "kind": self._open_kinds[0].value,
            "day": place.day,
            "portfolio": place.position_portfolio and place.position_portfolio.pk,
            "security": place.position and place.position.security,
            "redirect_to": query.get("redirect_to"),
        }
        for name, field in self.fields.items():
            if text := query.get(f"new_{name}"):
                with suppress(InvalidOperation):
                    suggested[name] = Decimal(text) if isinstance(field, NumberField) else text
        return suggested
