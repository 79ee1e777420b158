from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.notation.fields import NumberField
from stockmaniac.pages.transaction_form import TransactionForm


class DividendForm(TransactionForm):
    kinds = (Kind.DIVIDEND,)
    folded = ("settled", "settled_currency", "note")
    field_order = [
        "kind",
        "security",
        "portfolio",
        "day",
        "amount",
        "tax",
        "fee",
        "currency",
        *folded,
    ]

    amount = NumberField(label=_("Gross amount"), help_text=_("For all shares, before tax."))
    tax = NumberField(label=_("Tax withheld"), required=False)
