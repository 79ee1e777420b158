from datetime import timedelta
from urllib.parse import urlsplit

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.ledger.uses import INCIDENTAL, Incidental
from stockmaniac.market.polling import QUOTES
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES, Remedy
from stockmaniac.plugins.object_manager import addresses, matching
from stockmaniac.plugins.object_manager.exporting import SOURCES
from stockmaniac.plugins.object_manager.models import Match, PriceAddress
from stockmaniac.updater.work import UPDATER_TABLES, WORK_KINDS, TableUse, WorkKind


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

for kind in (
    WorkKind(
        matching.MATCHING,
        _("Finding listings"),
        wanted=matching.wanted_matches,
        run=matching.match_securities,
        every=timedelta(days=30),
        subjects=matching.match_subjects,
        part_of=QUOTES,
    ),
    WorkKind(
        addresses.ADDRESSES,
        _("Own addresses"),
        wanted=addresses.wanted_addresses,
        run=addresses.fetch_addresses,
        every=timedelta(hours=4),
        subjects=addresses.address_subjects,
        part_of=QUOTES,
    ),
):
    WORK_KINDS.add(kind, plugin="object_manager")

EXPORT_PARTS.add(SOURCES, plugin="object_manager")
for use in (
    TableUse(Match, "SELECT, INSERT, UPDATE"),
    TableUse(PriceAddress, "SELECT, UPDATE, DELETE"),
):
    UPDATER_TABLES.add(use, plugin="object_manager")
INCIDENTAL.add(Incidental(Match), plugin="object_manager")
