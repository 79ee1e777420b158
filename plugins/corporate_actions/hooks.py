from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.notation.numbers import ratio_text
from stockmaniac.pages.place import Place, PositionKey
from stockmaniac.pages.remedies import REMEDIES, Remedy


def _position(concern: Concern) -> PositionKey:
    return PositionKey(concern.portfolio or 0, concern.security or 0)


def _opening_balance(place: Place, concern: Concern) -> str:
    return place.url(
        "corporate_actions:index",
        position=_position(concern),
        new_kind=Kind.DELIVER_IN,
        new_day=concern.day and concern.day - timedelta(1),
        new_quantity=concern.amount,
    )


def _own_split(place: Place, concern: Concern) -> str:
    return place.url(
        "corporate_actions:index",
        position=_position(concern),
        new_day=concern.day,
        new_ratio=concern.ratio and ratio_text(concern.ratio),
    )


def _spinoff(place: Place, concern: Concern) -> str:
    """The source lowered the earlier prices by the new shares' part of the value."""
    share = 1 - 1 / concern.ratio if concern.ratio and concern.ratio > 1 else None
    return place.url(
        "corporate_actions:index",
        position=_position(concern),
        new_kind=Kind.SPINOFF,
        new_day=concern.day,
        new_cost_share=share and f"{float(share) * 100:.2f}",
    )


def _change(place: Place, concern: Concern) -> str:
    if concern.entry is None:
        return _own_split(place, concern)
    return place.url("corporate_actions:change", concern.entry, position=_position(concern))


for remedy in (
    Remedy(Topic.SHORT, _("Add an opening balance"), _opening_balance, for_guests=True),
    Remedy(Topic.UNKNOWN_COST, _("Enter the cost"), _change, for_guests=True),
    Remedy(Topic.ODD_SPLIT, _("Book the spin-off"), _spinoff),
    Remedy(Topic.ODD_SPLIT, _("Book it as a split"), _own_split),
    Remedy(Topic.DOUBTFUL_ENTRY, _("Change or delete it"), _change),
):
    REMEDIES.add(remedy, plugin="corporate_actions")
