from copy import copy
from datetime import date
from decimal import Decimal

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.analysis.focus import Focus
from stockmaniac.ledger import proposals
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.rules import LARGEST
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField, DayField, NumberField, offer
from stockmaniac.pages.forms import BookForm
from stockmaniac.pages.transaction_form import id_field
from stockmaniac.plugins.income.models import RHYTHMS, SavingsPlan
from stockmaniac.plugins.income.plans import shares_for
from stockmaniac.plugins.income.proposal import Proposal


class PositionForm(BookForm):
    security = id_field(_("Security"))
    portfolio = id_field(_("Portfolio"))

    def __init__(self, focus: Focus, record: SavingsPlan | None = None) -> None:
        super().__init__(focus.request, focus.book.scope, record)
        self.focus, book = focus, focus.book
        portfolios = [
            (pk, each.name)
            for pk, each in book.portfolios.items()
            if not each.archived or pk == self.initial.get("portfolio")
        ]
        securities = [(pk, each.label) for pk, each in book.securities.items()]
        offer(self.fields["portfolio"], [("", "–"), *portfolios])
        offer(self.fields["security"], [("", "–"), *securities])
        if len(focus.ledger.portfolios) == 1 and not record:
            self.initial["portfolio"] = next(iter(focus.ledger.portfolios))

    def demand_positive(self, *names: str) -> None:
        for name in names:
            number = self.cleaned_data.get(name)
            if number is not None and not 1 / LARGEST < number < LARGEST:
                too_large = number >= LARGEST
                message = (
                    _("This number is too large.")
                    if too_large
                    else _("This must be more than zero.")
                )
                self.add_error(name, message)


class ReinvestmentForm(PositionForm):
    """A dividend and the purchase that it pays for. From a proposal, the purchase is optional."""

    day = DayField(label=_("Paid on"))
    currency = CurrencyField(label=_("Currency"), blank_label=_("As the security"))
    amount = NumberField(label=_("Gross dividend"), help_text=_("For all shares, before tax."))
    tax = NumberField(label=_("Tax withheld"), required=False)
    quantity = NumberField(label=_("New shares"), required=False)
    price = NumberField(
        label=_("Their price"),
        required=False,
        help_text=_("With only one of these two, the whole net dividend is invested."),
    )
    fee = NumberField(label=_("Fee for the purchase"), required=False)

    def __init__(self, focus: Focus, proposal: Proposal | None) -> None:
        super().__init__(focus)
        self.proposal = proposal
        self.initial["day"] = focus.request.user.today
        if proposal:
            names = "security", "portfolio", "day", "currency", "amount", "tax"
            self.initial.update(
                {name: proposal.transaction.serializable_value(name) for name in names}
            )

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if day > self.request.user.today:
            raise ValidationError(_("This day is still to come."))
        return day

    def clean(self) -> None:
        self.demand_positive("amount", "quantity", "price")
        if not (self.errors or self.proposal or self._reinvests):
            self.add_error("quantity", _("Give the new shares, their price, or both."))

    def book(self, edit: Edit) -> None:
        values = self.cleaned_data
        security = self.focus.book.securities[values["security"]]
        dividend = Transaction(
            kind=Kind.DIVIDEND, portfolio_id=values["portfolio"], security=security
        )
        dividend.day, dividend.currency = values["day"], values["currency"] or security.currency
        purchase = copy(dividend)
        if self.proposal:
            dividend.fingerprint = self.proposal.key
            if proposals.accepted(self.scope.owner).filter(fingerprint=self.proposal.key).exists():
                raise ValidationError(_("This dividend has been booked meanwhile."))
        edit.save(self.filled(dividend, "amount", "tax"))
        if self._reinvests:
            purchase.kind = Kind.BUY
            edit.save(self._priced(purchase, security.multiplier))

    @property
    def _reinvests(self) -> bool:
        return bool(self.cleaned_data["quantity"] or self.cleaned_data["price"])

    def _priced(self, purchase: Transaction, multiplier: Decimal) -> Transaction:
        values = self.cleaned_data
        self.filled(purchase, "quantity", "price", "fee")
        if purchase.quantity and purchase.price:
            purchase.amount = rounded(purchase.quantity * purchase.price * multiplier)
            return purchase
        purchase.amount = values["amount"] - (values["tax"] or ZERO) - (values["fee"] or ZERO)
        if purchase.amount <= 0:
            raise ValidationError({"amount": _("Tax and fee leave nothing to invest.")})
        if purchase.price:
            purchase.quantity = shares_for(purchase.amount, purchase.price, multiplier)
        return purchase


class PlanForm(PositionForm):
    amount = NumberField(label=_("Amount each time"), help_text=_("With the fee."))
    currency = CurrencyField(label=_("Currency"))
    rhythm = forms.ChoiceField(label=_("Rhythm"), choices=list(RHYTHMS.items()), initial="1m")
    fee = NumberField(label=_("Fee"), required=False)
    first = DayField(label=_("First purchase"))
    last = DayField(label=_("Ends on"), required=False)
    with_deposit = forms.BooleanField(
        label=_("Book a deposit with each purchase"),
        required=False,
        help_text=_("For a portfolio that tracks cash."),
    )

    def __init__(self, focus: Focus, plan: SavingsPlan | None) -> None:
        super().__init__(focus, plan)
        self.plan = plan
        if plan is None:
            self.initial.update(
                {"currency": focus.book.currency, "first": focus.request.user.today}
            )

    def clean(self) -> None:
        self.demand_positive("amount")
        values = self.cleaned_data
        if values.get("fee") and values.get("amount") and not 0 < values["fee"] < values["amount"]:
            self.add_error("fee", _("The fee must be between zero and the amount."))
        if values.get("last") and values.get("first") and values["last"] < values["first"]:
            self.add_error("last", _("This is before the first purchase."))

    def book(self, edit: Edit) -> None:
        names = "amount", "currency", "rhythm", "fee", "first", "last", "with_deposit"
        plan = self.filled(copy(self.plan) or SavingsPlan(), *names)
        plan.portfolio_id, plan.security_id = (
            self.cleaned_data["portfolio"],
            self.cleaned_data["security"],
        )
        edit.save(plan)
