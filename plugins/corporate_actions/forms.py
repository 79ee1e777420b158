from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import DELIVERIES, Kind
from stockmaniac.ledger.models import Transaction
from stockmaniac.notation.fields import DayField, NumberField, RatioField
from stockmaniac.pages.transaction_form import TransactionForm

_MOVES = (Kind.TRANSFER, *sorted(DELIVERIES))


class ActionForm(TransactionForm):
    kinds = (Kind.SPLIT, *_MOVES, Kind.CAPITAL_RETURN)
    only_for = {
        "portfolio": (*_MOVES, Kind.CAPITAL_RETURN),
        "ratio": {Kind.SPLIT},
        "to_portfolio": {Kind.TRANSFER},
        "quantity": _MOVES,
        "price": {Kind.DELIVER_IN},
        "acquired": {Kind.DELIVER_IN},
        "amount": {Kind.CAPITAL_RETURN, Kind.DELIVER_IN},
        "fee": (*_MOVES, Kind.CAPITAL_RETURN),
        "currency": (*_MOVES, Kind.CAPITAL_RETURN),
    }
    folded = ("fee", "note")
    field_order = [
        *("kind", "security", "day", "ratio", "portfolio", "to_portfolio", "quantity", "price"),
        *("acquired", "amount", "currency", *folded),
    ]

    ratio = RatioField(
        label=_("New shares to old"),
        required=False,
        help_text=_("Like 4:1 or 1:10. It holds for all your portfolios."),
    )
    price = NumberField(
        label=_("Cost per share"), required=False, help_text=_("Leave it empty if it is not known.")
    )
    acquired = DayField(label=_("Bought on"), required=False)
    amount = NumberField(label=_("Amount"), required=False, help_text=_("For all shares."))

    @classmethod
    def select(cls, transactions: QuerySet[Transaction]) -> QuerySet[Transaction]:
        return super().select(transactions).filter(security__isnull=False)
