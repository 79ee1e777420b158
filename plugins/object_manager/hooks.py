from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES, Remedy


def _price(place: Place, concern: Concern) -> str:
    return reverse(
        "object_manager:prices",
        args=[concern.security],
        query={"day": str(concern.day), "remedy": 1},
    )


def _rate(place: Place, concern: Concern) -> str:
    return reverse(
        "object_manager:rates",
        query={"day": str(concern.day), "base": concern.currency, "remedy": 1},
    )


def _security(place: Place, concern: Concern) -> str:
    return reverse("object_manager:security", args=[concern.security])


for remedy in (
    Remedy(Topic.PRICE, _("Enter a price"), _price),
    Remedy(Topic.PRICE, _("Choose a quote source"), _security),
    Remedy(Topic.RATE, _("Enter a rate"), _rate),
    Remedy(Topic.RESTATED, _("Confirm or change"), _security),
):
    REMEDIES.add(remedy, plugin="object_manager")
