from urllib.parse import urlsplit

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.ledger.uses import INCIDENTAL, Incidental
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES, Remedy
from stockmaniac.plugins.object_manager import addresses, matching
from stockmaniac.plugins.object_manager.exporting import SOURCES
from stockmaniac.plugins.object_manager.models import Match, PriceAddress
from stockmaniac.updater.work import UPDATER_TABLES, WORK_KINDS, TableUse


def _back(place: Place) -> str:
    """The main page's selection, to return to."""
    return urlsplit(place.url("main")).query


def _price(place: Place, concern: Concern) -> str:
    return reverse(
        "object_manager:prices",
        args=[concern.security],
        query={"day": str(concern.day), "back": _back(place)},
    )


def _rate(place: Place, concern: Concern) -> str:
    return reverse(
        "object_manager:rates",
        query={"day": str(concern.day), "base": concern.currency, "back": _back(place)},
    )


def _security(place: Place, concern: Concern) -> str:
    return reverse("object_manager:security", args=[concern.security])


def _source(place: Place, concern: Concern) -> str:
    return reverse("object_manager:source", args=[concern.security])


for remedy in (
    Remedy(Topic.PRICE, _("Enter a price"), _price),
    Remedy(Topic.PRICE, _("Choose a quote source"), _source),
    Remedy(Topic.RATE, _("Enter a rate"), _rate),
    Remedy(Topic.RESTATED, _("Confirm or change"), _security),
):
    REMEDIES.add(remedy, plugin="object_manager")

WORK_KINDS.add(matching.WORK, plugin="object_manager")
WORK_KINDS.add(addresses.WORK, plugin="object_manager")
EXPORT_PARTS.add(SOURCES, plugin="object_manager")
for use in (
    TableUse(Match, "SELECT, INSERT, UPDATE"),
    TableUse(PriceAddress, "SELECT, UPDATE, DELETE"),
):
    UPDATER_TABLES.add(use, plugin="object_manager")
INCIDENTAL.add(Incidental(Match), plugin="object_manager")
