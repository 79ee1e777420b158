"""When alerts are checked: after quotes for their securities, and else for a whole user."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Book, Security
from stockmaniac.market.models import Listing
from stockmaniac.plugins.alerts import outbox
from stockmaniac.plugins.alerts.checking import check
from stockmaniac.plugins.alerts.models import Alert
from stockmaniac.updater.queue import schedule
from stockmaniac.updater.work import Outcome, WorkKind

FOR_USERS, FOR_QUOTES = "alerts", "alerts_on_quotes"


def check_soon(user: User) -> None:
    if keys := _user_keys(_books().filter(owner=user)):
        schedule(FOR_USERS, keys)


def note_quotes(listings: Sequence[Listing]) -> None:
    if keys := _listing_keys(_securities().filter(listing__in=listings)):
        schedule(FOR_QUOTES, keys)


def _active_alerts() -> QuerySet[Alert]:
    return Alert.objects.filter(paused=False, owner__is_active=True)


def _books() -> QuerySet[Book]:
    return Book.objects.filter(owner__in=_active_alerts().values("owner"))


def _securities() -> QuerySet[Security]:
    return Security.objects.filter(
        owner__in=_active_alerts().values("owner"), listing__isnull=False
    )


def _user_keys(books: QuerySet[Book]) -> set[str]:
    """A key holds the book's stamps, so a booking or a typed price makes one that is due."""
    rows = books.values_list("owner", "stamp", "prices_stamp")
    return {"-".join(map(str, row)) for row in rows}


def _listing_keys(securities: QuerySet[Security]) -> set[str]:
    return set(map(str, securities.order_by().values_list("listing", flat=True)))


def _check_users(keys: Sequence[str]) -> dict[str, Outcome]:
    for user in User.objects.filter(pk__in={key.partition("-")[0] for key in keys}):
        check(user)
    return {}


def _check_quotes(keys: Sequence[str]) -> dict[str, Outcome]:
    listings = set(map(int, keys))
    for user in User.objects.filter(
        pk__in=_securities().filter(listing__in=listings).values("owner")
    ):
        check(user, listings)
    return {}


KINDS_OF_WORK = (
    WorkKind(
        FOR_USERS,
        _("Checking alerts"),
        wanted=lambda: _user_keys(_books()),
        run=_check_users,
        every=timedelta(minutes=15),
        needs_network=False,
    ),
    WorkKind(
        FOR_QUOTES,
        _("Checking alerts after quotes"),
        wanted=lambda: _listing_keys(_securities()),
        run=_check_quotes,
        every=None,
        batch_size=2000,
        needs_network=False,
        part_of=FOR_USERS,
    ),
    WorkKind(
        outbox.DELIVERING,
        _("Delivering alerts"),
        wanted=outbox.waiting,
        run=outbox.deliver,
        every=None,
        workers=2,
        part_of=FOR_USERS,
    ),
)
