from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES, Remedy


def _opening_cash(place: Place, concern: Concern) -> str:
    return place.url(
        "cash_editor:index",
        position=None,
        new_kind=Kind.DEPOSIT,
        new_portfolio=concern.portfolio,
        new_day=concern.day,
        new_amount=rounded(concern.amount or ZERO),
        new_currency=concern.currency,
    )


REMEDIES.add(
    Remedy(Topic.OVERDRAFT, _("Add the missing deposit"), _opening_cash, for_guests=True),
    plugin="cash_editor",
)
