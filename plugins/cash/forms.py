from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.ledger.models import Transaction
from stockmaniac.notation.fields import CurrencyField, NumberField
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_form import TransactionForm, id_field

_ONLY_WITH_CASH = (Kind.DEPOSIT, Kind.WITHDRAWAL, Kind.EXCHANGE)
_INCOME_AND_EXPENSES = (Kind.INTEREST, Kind.FEE, Kind.TAX)


class CashForm(TransactionForm):
    kinds = (Kind.DEPOSIT, Kind.WITHDRAWAL, *_INCOME_AND_EXPENSES, Kind.EXCHANGE, Kind.TRANSFER)
    only_for = {"to_portfolio": {Kind.TRANSFER}, "security": _INCOME_AND_EXPENSES}
    folded = ("fee", "tax", "note")
    field_order = [
        *("kind", "portfolio", "day", "to_portfolio", "security", "amount", "currency"),
        *("settled", "settled_currency", *folded),
    ]

    security = id_field(_("Belongs to"), required=False)
    amount = NumberField(label=_("Amount"))
    currency = CurrencyField(label=_("Currency"))
    settled = NumberField(
        label=_("Exchanged for"),
        required=False,
        help_text=_("If the money changed currency on its way."),
    )
    settled_currency = CurrencyField(label=_("In currency"), blank_label="–")

    def __init__(self, place: Place, transaction: Transaction | None = None) -> None:
        super().__init__(place, transaction)
        self.initial.setdefault("currency", place.book.currency)

    @classmethod
    def select(cls, transactions: QuerySet[Transaction]) -> QuerySet[Transaction]:
        return super().select(transactions).exclude(kind=Kind.TRANSFER, security__isnull=False)

    def clean(self) -> None:
        super().clean()
        portfolio = self.place.book.portfolios.get(self.cleaned_data.get("portfolio") or 0)
        is_pointless = self.cleaned_data.get("kind") in _ONLY_WITH_CASH and not self.record
        if portfolio and not portfolio.tracks_cash and is_pointless:
            message = _(
                "It does not track cash, so this would do nothing. Change that in its settings."
            )
            self.add_error("portfolio", message)
