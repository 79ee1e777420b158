"""Make one security of two that are the same thing."""

from collections.abc import Callable
from copy import copy

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.ledger.attachments import Move
from stockmaniac.ledger.currency_changes import announce_conversion, converted_prices
from stockmaniac.ledger.models import FormerSecurity, OwnPrices, Security, Transaction
from stockmaniac.ledger.relisting import keep_from_listing
from stockmaniac.ledger.revising import Revision
from stockmaniac.ledger.writing import Edit
from stockmaniac.registry.hooks import Hook

MERGING = Hook[Callable[[Edit, Security, Security], None]]()
"""Each is given the security that goes and the one that stays, before anything is moved.

Rows that point at a security follow by themselves; of two that a constraint does not allow side by
side, that of the remaining security stays. A plugin needs this hook only to do better.
"""


def merge_securities(edit: Edit, gone: Security, kept: Security) -> None:
    """Move everything of one security to another, and remove the first."""
    booked = Transaction.objects.filter(Q(security=gone) | Q(to_security=gone))
    if gone.multiplier != kept.multiplier:
        raise ValidationError(_("Their multipliers differ, so their shares do not add up."))
    if booked.filter(Q(security=kept) | Q(to_security=kept), deleted=False).exists():
        raise ValidationError(
            _("A spin-off or merger leads from one to the other. Delete it first.")
        )
    edit.description = _("Merged %(gone)s into %(kept)s") % {"gone": gone, "kept": kept}
    announce_conversion(gone, gone.currency, kept.currency)
    for prepare in MERGING:
        prepare(edit, gone, kept)
    keep_from_listing(edit, gone, kept.listing or gone.listing)
    _move_prices(edit, gone, kept)
    # A deleted portfolio is outside every scope, so its rows are moved without a log.
    reachable = booked.exclude(portfolio__deleted=True).exclude(to_portfolio__deleted=True)
    edit.change_transactions([Revision.of(each, _moved(each, gone, kept)) for each in reachable])
    move = Move(edit, gone.pk, kept.pk)
    move.everything()
    former, _is_new = FormerSecurity.objects.update_or_create(
        pk=gone.pk,
        defaults={
            "security": kept,
            "symbol": gone.symbol,
            "isin": gone.isin,
            "currency": gone.currency,
        },
    )
    move.note_added(former, "security")
    edit.remove(gone)
    kept.isin, kept.listing_id = kept.isin or gone.isin, kept.listing_id or gone.listing_id
    kept.restating_to_confirm |= gone.restating_to_confirm
    edit.save(kept)


def prices_for_successor(kept: Security, prices: Series, currency: str) -> Series:
    """A merged security's prices in the remaining one's currency, on the days that this lacks."""
    for row in OwnPrices.objects.filter(security=kept):
        prices = prices[~row.series.has(prices.days)]
    return converted_prices(kept.owner_id, prices, currency, kept.currency)


def _moved(booking: Transaction, gone: Security, kept: Security) -> Transaction:
    moved = copy(booking)
    if moved.security_id == gone.pk:
        moved.security_id = kept.pk
    if moved.to_security_id == gone.pk:
        moved.to_security_id = kept.pk
    return moved


def _move_prices(edit: Edit, gone: Security, kept: Security) -> None:
    for row in OwnPrices.objects.filter(security=gone):
        edit.set_prices(kept, prices_for_successor(kept, row.series, gone.currency), row.restated)
