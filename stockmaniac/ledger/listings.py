"""Where books meet the shared market: what they need fetched, and what a fetch means for them."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from stockmaniac.accounting.valuation import Holdings
from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.market.models import Listing
from stockmaniac.market.rates import ECB
from stockmaniac.registry.models import StoredSetting
from stockmaniac.updater.models import WorkItem


class Failure(NamedTuple):
    cause: str
    subjects: list[str]


def listings_in_books() -> set[int]:
    securities = Security.objects.filter(listing__isnull=False, owner__is_active=True)
    return set(securities.values_list("listing", flat=True))


def currencies_in_books() -> set[str]:
    pairs = {
        *Security.objects.order_by().values_list("currency", "listing__currency").distinct(),
        *Transaction.objects.filter(~Q(currency=""))
        .values_list("currency", "settled_currency")
        .distinct(),
    }
    bases = StoredSetting.objects.filter(key=BASE_CURRENCY.key).values_list("value", flat=True)
    return {code for pair in pairs for code in pair if code} | set(bases)


def fetch_failures(ledger: Ledger, holdings: Holdings) -> list[Failure]:
    """Why the quotes or rates of these holdings are not arriving."""
    failing = WorkItem.objects.filter(failures__gt=0).values_list("kind", "key", "last_error")
    errors = {(kind, key): error for kind, key, error in failing}
    causes: dict[str, list[str]] = defaultdict(list)
    for pk in {holding.security: None for holding in holdings.open} if errors else ():
        security = ledger.records.securities[pk]
        if error := errors.get(("quotes", str(security.listing_id))):
            causes[error].append(security.symbol)
    for key in [ECB, *holdings.rates]:
        if error := errors.get(("rates", key)):
            causes[error].append(_("exchange rates") if key == ECB else key)
    return [Failure(cause, subjects) for cause, subjects in causes.items()]


def judge_with_new_history(listing: Listing) -> None:
    """New closes or splits may show that trades were entered restated."""
    for security in listing.securities.select_related("owner"):
        with editing(Scope.of(security.owner), "updater", automatic=True) as edit:
            edit.touched_securities.add(security.pk)
