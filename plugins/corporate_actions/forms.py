from copy import copy
from datetime import timedelta
from decimal import Decimal

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import CONVERSIONS, DELIVERIES, Kind
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.accounting.replay import replay_security
from stockmaniac.accounting.splits import SAME_EVENT_DAYS
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import DayField, NumberField, RatioField
from stockmaniac.notation.numbers import plain
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.place import Place
from stockmaniac.plugins.corporate_actions.preview import PreviewedForm

_MOVES = (Kind.TRANSFER, *sorted(DELIVERIES))
_CONVERSIONS = (Kind.SPINOFF, Kind.MERGER)
_IN_A_PORTFOLIO = (*_CONVERSIONS, *_MOVES, Kind.CAPITAL_RETURN)


class ActionForm(PreviewedForm):
    kinds = (Kind.SPLIT, *_IN_A_PORTFOLIO)
    only_for = {
        "portfolio": _IN_A_PORTFOLIO,
        "ratio": (Kind.SPLIT, *_CONVERSIONS),
        "to_security": _CONVERSIONS,
        "cost_share": _CONVERSIONS,
        "everywhere": _CONVERSIONS,
        "to_portfolio": {Kind.TRANSFER},
        "quantity": _MOVES,
        "price": {Kind.DELIVER_IN},
        "acquired": {Kind.DELIVER_IN},
        "amount": (*_CONVERSIONS, Kind.CAPITAL_RETURN, Kind.DELIVER_IN),
        "fee": _IN_A_PORTFOLIO,
        "tax": (*_CONVERSIONS, Kind.CAPITAL_RETURN),
        "currency": _IN_A_PORTFOLIO,
    }
    folded = ("fee", "tax", "note")
    field_order = [
        *("kind", "security", "day", "to_security", "ratio", "cost_share", "portfolio"),
        *("to_portfolio", "quantity", "price", "acquired", "amount", "currency", "everywhere"),
        *folded,
    ]

    to_security = forms.CharField(
        label=_("New security"),
        max_length=200,
        required=False,
        help_text=_("Name, symbol or ISIN. Leave it empty for a takeover in cash."),
    )
    ratio = RatioField(
        label=_("New shares to old"),
        required=False,
        help_text=_("Like 4:1 or 1:10. A split holds for all your portfolios."),
    )
    cost_share = NumberField(
        label=_("Cost that moves, in %"),
        required=False,
        help_text=_("The company's tax notice gives it. Empty is all of it in a merger."),
    )
    everywhere = forms.BooleanField(
        label=_("Also in my other portfolios, with the same cash per share"),
        required=False,
        initial=True,
    )
    price = NumberField(
        label=_("Cost per share"), required=False, help_text=_("Leave it empty if it is not known.")
    )
    acquired = DayField(label=_("Bought on"), required=False)
    amount = NumberField(
        label=_("Amount"),
        required=False,
        help_text=_("The cash for all shares, or a delivery's cost."),
    )

    def __init__(self, place: Place, transaction: Transaction | None = None) -> None:
        super().__init__(place, transaction)
        self._successor: Security | None = None
        if transaction:
            successor, share = transaction.to_security, transaction.cost_share
            self.initial["to_security"] = successor.symbol if successor else ""
            self.initial["cost_share"] = share and Decimal(plain(share * 100))
        if transaction or len(place.book.portfolios) == 1:
            self.fields["everywhere"].widget = forms.HiddenInput()
            self.initial["everywhere"] = ""
        typed = self["to_security"].value() if self["kind"].value() in CONVERSIONS else ""
        sent = (self.data.get(name, "") for name in ("choice", "found"))
        self.choice = SecurityChoice(place.book, typed or "", *sent)

    @classmethod
    def select(cls, transactions: QuerySet[Transaction]) -> QuerySet[Transaction]:
        return super().select(transactions).filter(security__isnull=False)

    def clean_to_security(self) -> str:
        if self.choice.text and not self.choice.is_made:
            raise ValidationError(_("Choose below which security this is, then save."))
        return self.choice.text

    def clean_cost_share(self) -> Decimal | None:
        percent: Decimal | None = self.cleaned_data["cost_share"]
        if percent is None and self.cleaned_data.get("kind") == Kind.SPINOFF and not self.record:
            raise ValidationError(_("Give the new shares' part of the cost, even if it is 0."))
        if percent is not None and not 0 <= percent <= 100:
            raise ValidationError(_("This must be between 0 and 100."))
        return percent and percent / 100

    def chosen_security(self, edit: Edit) -> Security | None:
        security = super().chosen_security(edit)
        if security and self.choice.text:
            self._successor = self.choice.security(edit, security.currency)
        return security

    def build(self, security: Security | None) -> Transaction:
        transaction = super().build(security)
        transaction.to_security = self._successor
        return transaction

    def book(self, edit: Edit) -> None:
        super().book(edit)
        action = self.saved()
        if action.kind not in CONVERSIONS:
            return
        held = self._held_before(action)
        if not held.get(action.portfolio_id or 0):
            raise ValidationError({"day": _("The portfolio has none of these shares on that day.")})
        booked = self._portfolios_with_the_same(action)
        if action.portfolio_id in booked and not self.record:
            raise ValidationError(_("This is already booked for that portfolio and week."))
        for portfolio in held.keys() - booked - {action.portfolio_id}:
            if self.cleaned_data["everywhere"] and held[portfolio]:
                factor = abs(held[portfolio] / held[action.portfolio_id or 0])
                edit.save(_copied(action, portfolio, factor))

    def _held_before(self, action: Transaction) -> dict[int, Decimal]:
        book = replay_security(
            self.place.book.records.replay,
            action.security_id or 0,
            changed=action.as_entry()._replace(to_security=None),
            until=action.day,
            before=action.pk,
        )
        positions = (
            each for each in book.positions.values() if each.security == action.security_id
        )
        return {each.portfolio: each.lots.quantity for each in positions}

    def _portfolios_with_the_same(self, action: Transaction) -> set[int | None]:
        week = timedelta(SAME_EVENT_DAYS)
        same = self.scope.transactions().filter(
            kind=action.kind,
            security=action.security_id,
            to_security=action.to_security_id,
            day__range=(action.day - week, action.day + week),
        )
        return set(same.exclude(pk=action.pk).values_list("portfolio", flat=True))


class VestForm(PreviewedForm):
    """Shares from an employer. They are a delivery whose cost is their value on that day."""

    kinds = (Kind.DELIVER_IN,)
    folded = ("fee", "note")
    field_order = [
        *("kind", "security", "portfolio", "day", "quantity", "withheld", "price", "currency"),
        *folded,
    ]

    quantity = NumberField(label=_("Shares that vested"))
    withheld = NumberField(
        label=_("Withheld for tax"), required=False, help_text=_("Shares that never reached you.")
    )
    price = NumberField(
        label=_("Value per share"),
        required=False,
        help_text=_("It becomes their cost. Empty is that day's close."),
    )

    def clean(self) -> None:
        super().clean()
        values = self.cleaned_data
        if (
            not self.errors
            and values["withheld"]
            and not 0 < values["withheld"] < values["quantity"]
        ):
            self.add_error("withheld", _("This must be between zero and the shares that vested."))

    def build(self, security: Security | None) -> Transaction:
        vest = super().build(security)
        vest.quantity = self.cleaned_data["quantity"] - (self.cleaned_data["withheld"] or ZERO)
        vest.note = vest.note or str(_("Vest"))
        if vest.price is None and security:
            book = self.place.book
            close = book.prices(security.pk).on(vest.day)
            rate = book.terms.rates.on(vest.day, security.currency, vest.currency).value
            if close is None or close.is_old(vest.day) or rate.is_nan():
                raise ValidationError({"price": _("No price is known for that day. Give it.")})
            vest.price = Decimal(plain(rounded(close.value * rate, 8)))
        return vest


def _copied(action: Transaction, portfolio: int, factor: Decimal) -> Transaction:
    """Fee and tax are each broker's own, so they are left out."""
    other = copy(action)
    vars(other).update(id=None, fee=None, tax=None, portfolio_id=portfolio)
    other.amount = action.amount and rounded(action.amount * factor)
    return other
