"""Change where a security's prices come from. Its transactions are never touched."""

from stockmaniac.ledger.models import Security
from stockmaniac.ledger.relisting import keep_from_listing
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.models import Listing
from stockmaniac.plugins.object_manager.models import Match, PriceAddress


def link(edit: Edit, security: Security, listing: Listing | None, *, keep: bool = True) -> None:
    """Without `keep`, what the former listing has brought is dropped."""
    if keep:
        keep_from_listing(edit, security, listing)
    security.listing = listing
    edit.save(security)
    PriceAddress.objects.filter(security=security).delete()
    Match.objects.update_or_create(security=security, defaults={"is_settled": True})
