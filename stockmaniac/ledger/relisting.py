"""When a security leaves a listing, its shares and its past values must stay as they were."""

from collections.abc import Sequence

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.restating import AS_TRADED, published_as_traded
from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Split
from stockmaniac.ledger import loading
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.listings import known_prices, stored_splits
from stockmaniac.market.models import Listing
from stockmaniac.market.screening import is_covered

# Another exchange may date the same split weeks apart, and it must not count twice.
_SAME_SPLIT_DAYS = 60


def keep_from_listing(edit: Edit, security: Security, successor: Listing | None) -> None:
    """Make the user's own whatever the present listing has brought and its successor lacks."""
    old = security.listing
    if old is None or old == successor:
        return
    applied = loading.load_splits(Security.objects.filter(pk=security.pk)).effective
    coming = stored_splits(successor) if successor else []
    lacking = [split for split in stored_splits(old) if not _is_among(split, coming)]
    for split in lacking:
        if split in applied.get(security.pk, ()):
            _keep_split(edit, security, split)
    closes = published_as_traded(known_prices(old), applied.get(security.pk, ()))
    if successor:
        # Before an event that it does not report, its closes may be restated for that.
        is_doubted = closes.days < (lacking[-1].day.toordinal() if lacking else 0)
        closes = closes[is_doubted | ~is_covered(closes.days, known_prices(successor))]
    _keep_closes(edit, security, closes, old.currency)


def _is_among(split: Split, others: Sequence[Split]) -> bool:
    return any(
        split.agrees_with(other) and abs((split.day - other.day).days) <= _SAME_SPLIT_DAYS
        for other in others
    )


def _keep_split(edit: Edit, security: Security, split: Split) -> None:
    """The user's own report of it gets the source's day, on which the closes fall."""
    booked = security.transactions.filter(kind=Kind.SPLIT, deleted=False).order_by("pk")
    own = next((each for each in booked if split.is_near(each.day)), None)
    kept = own or Transaction(kind=Kind.SPLIT, security=security)
    kept.day, kept.ratio = split.day, split.ratio
    edit.save(kept)


def _keep_closes(edit: Edit, security: Security, closes: Series, currency: str) -> None:
    for row in security.own_prices.all():
        closes = closes[~row.series.has(closes.days)]
    rates = loading.load_rates(security.owner_id)
    edit.set_prices(security, rates.convert(closes, currency, security.currency), AS_TRADED)
