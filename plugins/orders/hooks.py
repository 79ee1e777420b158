from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.pages.place import Place, PositionKey
from stockmaniac.pages.remedies import REMEDIES, Remedy


def _orders(place: Place, concern: Concern) -> str:
    position = PositionKey(concern.portfolio or 0, concern.security or 0)
    return place.url("order_display:index", position=position)


REMEDIES.add(Remedy(Topic.NO_JUMP, _("Show the orders"), _orders), plugin="order_display")
