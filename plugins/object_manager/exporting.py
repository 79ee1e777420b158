"""Where each security's prices come from, in an export."""

from collections.abc import Iterator

from django.core.validators import URLValidator
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.series import Series
from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.market.models import Listing
from stockmaniac.market.sources import QUOTE_SOURCES
from stockmaniac.plugins.object_manager.linking import link
from stockmaniac.plugins.object_manager.models import Match, PriceAddress

_ADDRESS = ("url", "day_field", "price_field", "currency", "decimal_mark", "date_order")


def _write(outgoing: Outgoing) -> Iterator[Item]:
    securities = outgoing.scope.securities().select_related("listing", "match", "price_address")
    for security in securities.order_by("pk"):
        address, match = (getattr(security, name, None) for name in ("price_address", "match"))
        if security.listing or address or (match and match.is_settled):
            yield {
                "security": security.pk,
                "listing": security.listing and item_of(security.listing, "source", "symbol"),
                "address": address and _address_item(address),
            }


def _address_item(address: PriceAddress) -> Item:
    """With what it has reported, which tells its prices from typed ones."""
    reported = {"days": address.series.days.tolist(), "values": address.series.values.tolist()}
    return item_of(address, *_ADDRESS) | {"reported": reported}


def _read(incoming: Incoming, item: Item) -> bool:
    security = incoming.edit.scope.securities().get(pk=incoming.id_of("security", item["security"]))
    if security.listing_id or Match.objects.filter(security=security, is_settled=True).exists():
        return False
    listing = None
    if item["listing"]:
        values = values_of(Listing, item["listing"], "source", "symbol")
        listing = Listing.objects.filter(**values).first()
        if listing is None and any(source.name == values["source"] for source in QUOTE_SOURCES):
            listing = Listing.objects.create(**values)  # nothing but its name, until it is fetched
    link(incoming.edit, security, listing)
    if address := item["address"]:
        URLValidator(["http", "https"])(address["url"])
        reported = Series.of(address["reported"]["days"], address["reported"]["values"])
        values = values_of(PriceAddress, address, *_ADDRESS)
        PriceAddress.objects.create(security=security, packed=reported.pack(), **values)
    return True


SOURCES = Part("quote_sources", _("Quote sources"), [Match, PriceAddress], _write, _read)
