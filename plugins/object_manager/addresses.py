"""Prices from a user's own address. They become that user's own prices, and reach no listing."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from stockmaniac.accounting.series import NO_POINTS, Series
from stockmaniac.accounts.account_settings import TIME_ZONE
from stockmaniac.accounts.models import User
from stockmaniac.ledger import loading
from stockmaniac.ledger.listings import own_work_key, own_work_security
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit, editing
from stockmaniac.market import screening
from stockmaniac.market.polling import QUOTES
from stockmaniac.plugins.object_manager.models import PriceAddress
from stockmaniac.plugins.object_manager.price_tables import read_prices
from stockmaniac.plugins.object_manager.subjects import subject
from stockmaniac.updater.budgets import Budget
from stockmaniac.updater.http import fetch
from stockmaniac.updater.work import FetchError, Outcome, Subject, WorkKind

ADDRESSES = "addresses"
LARGEST_REPLY = 5_000_000
BUDGET = Budget(ADDRESSES, gettext_lazy("Own addresses"), per_minute=60, per_day=2000)


def _wanted() -> set[str]:
    active = PriceAddress.objects.filter(security__owner__is_active=True)
    owners = User.objects.filter(pk__in=active.values("security__owner"))
    allowed = [owner for owner in owners if "object_manager" in owner.permitted]
    wanted = active.filter(security__owner__in=allowed).values_list("pk", flat=True)
    return set(map(own_work_key, wanted))


def _subjects(user: User) -> Iterator[Subject]:
    addresses = PriceAddress.objects.filter(security__owner=user).order_by("security__name")
    for pk, name, url in addresses.values_list("pk", "security__name", "url"):
        yield subject(pk, name, urlsplit(url).hostname or "")


def _fetch_all(keys: Sequence[str]) -> dict[str, Outcome]:
    addresses = PriceAddress.objects.filter(pk__in=map(own_work_security, keys))
    return {own_work_key(address.pk): _fetch(address) for address in addresses}


def forget_prices(edit: Edit, address: PriceAddress) -> None:
    """Take back what it has brought, because that was read in the wrong currency."""
    for row in address.security.own_prices.all():
        edit.write_series(row, row.series.differing_from(address.series))
    address.series = NO_POINTS


def _fetch(address: PriceAddress) -> Outcome:
    owner = address.security.owner
    with BUDGET.request():
        reply = fetch(address.url, largest=LARGEST_REPLY)
    reported = read_prices(reply.body, address, ZoneInfo(owner.preferences[TIME_ZONE]))
    reported = reported[reported.days <= owner.today.toordinal() + 1]
    prices = reported[screening.is_price(reported.values)]
    rates = loading.load_rates(owner.pk)
    prices = rates.convert(prices, address.currency, address.security.currency)
    latest = prices.values[-1] if len(prices) else 0
    prices = prices[~screening.lone_jumps(prices, (), address.series, latest)]
    if not len(prices):
        raise FetchError(_("The reply has no price that can be believed."))
    try:
        with editing(Scope.of(owner), "updater", automatic=True) as edit:
            _store(edit, address, prices)
    except ValidationError as error:
        raise FetchError(" ".join(error.messages)) from None
    held = len(reported) - len(prices)
    note = ngettext(
        "%d price is held back: it is missing, zero or a hundred times off.",
        "%d prices are held back: they are missing, zero or a hundred times off.",
        held,
    )
    return Outcome(note=note % held if held else "", newest=prices.last_day)


def _store(edit: Edit, address: PriceAddress, prices: Series) -> None:
    """What the user has typed, changed or removed stays so."""
    own = NO_POINTS
    for row in address.security.own_prices.all():
        own = row.series.over(own)
    typed = own.differing_from(address.series)
    news = prices.differing_from(address.series)
    # The user may have changed the address while it was being fetched.
    terms = {name: getattr(address, name) for name in ("pk", "url", "price_field", "currency")}
    unchanged = PriceAddress.objects.filter(**terms)
    if len(news) and unchanged.update(packed=news.over(address.series).pack()):
        edit.set_prices(address.security, news[~typed.has(news.days)])


WORK = WorkKind(
    ADDRESSES,
    BUDGET.title,
    wanted=_wanted,
    run=_fetch_all,
    every=timedelta(hours=4),
    subjects=_subjects,
    part_of=QUOTES,
)
