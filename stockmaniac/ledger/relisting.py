"""When a security leaves a listing, its shares and its past values must stay as they were."""

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.ledger import loading
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.listings import known_prices, stored_splits
from stockmaniac.market.models import Listing
from stockmaniac.market.screening import is_covered


def keep_from_listing(edit: Edit, security: Security, successor: Listing | None) -> None:
    """Make the user's own whatever the present listing has brought and its successor lacks."""
    if security.listing and security.listing != successor:
        _keep_splits(edit, security, successor)
        _keep_closes(edit, security, security.listing, successor)


def _keep_splits(edit: Edit, security: Security, successor: Listing | None) -> None:
    applied = loading.load_splits(Security.objects.filter(pk=security.pk)).effective
    own = security.transactions.filter(kind=Kind.SPLIT, deleted=False).values_list("day", flat=True)
    coming = stored_splits(successor) if successor else []
    for split in applied.get(security.pk, ()):
        will_come = any(split.is_near(each.day) and split.agrees_with(each) for each in coming)
        if not (will_come or any(map(split.is_near, own))):
            kept = Transaction(kind=Kind.SPLIT, security=security, day=split.day, ratio=split.ratio)
            edit.save(kept)


def _keep_closes(edit: Edit, security: Security, old: Listing, successor: Listing | None) -> None:
    closes = known_prices(old)
    if successor:
        closes = closes[~is_covered(closes.days, known_prices(successor))]
    for row in security.own_prices.all():
        closes = closes[~row.series.has(closes.days)]
    rates = loading.load_rates(security.owner_id)
    edit.set_prices(security, rates.convert(closes, old.currency, security.currency), AS_TRADED)
