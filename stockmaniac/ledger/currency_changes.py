"""When a security's prices change their currency, the numbers that stand for them must follow."""

from collections.abc import Callable, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.ledger import loading
from stockmaniac.ledger.models import Change, Security
from stockmaniac.registry.hooks import Hook

PRICES_CONVERTED = Hook[Callable[[Security, str, str], None]]()
"""Each is given the security with the old and the new currency, inside the edit. It may refuse."""


def announce_conversion(security: Security, old: str, new: str) -> None:
    for follow in PRICES_CONVERTED if old != new else ():
        follow(security, old, new)


def announce_new_currencies(changes: Sequence[Change]) -> None:
    """Where own prices alone value a security and keep their numbers, only a label changed."""
    for change in changes:
        before, after = change.before, change.after
        if (
            change.table == "security"
            and before
            and after
            and before["currency"] != after["currency"]
        ):
            security = Security.objects.get(pk=change.row)
            own = set(security.own_prices.exclude(packed=b"").values_list("pk", flat=True))
            rewritten = {each.row for each in changes if each.table == "ownprices"}
            if security.listing_id or own <= rewritten:
                announce_conversion(security, before["currency"], after["currency"])


def converted_prices(owner_id: int, prices: Series, old: str, new: str) -> Series:
    """Each at its day's rate, or a ValidationError."""
    converted = loading.load_rates(owner_id).convert(prices, old, new)
    if len(converted) < len(prices):
        message = _("Some prices in %(old)s have no exchange rate to %(new)s on their day.")
        raise ValidationError(message % {"old": old, "new": new})
    return converted
