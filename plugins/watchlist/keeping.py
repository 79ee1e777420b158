"""Making and changing watchlists."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import check_alerts
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.writing import Edit
from stockmaniac.plugins.watchlist.limits import WatchlistLimit
from stockmaniac.plugins.watchlist.models import Entry, Watchlist

MOST_LISTS = 50


@transaction.atomic
def save_list(watchlist: Watchlist) -> None:
    others = Watchlist.objects.filter(owner=watchlist.owner).exclude(pk=watchlist.pk)
    if others.filter(name=watchlist.name).exists():
        raise ValidationError({"name": _("You already have a list of this name.")})
    if others.count() >= MOST_LISTS:
        raise ValidationError(_("You can have %d lists.") % MOST_LISTS)
    watchlist.save()


def first_list(user: User) -> Watchlist:
    """Made if there is none."""
    found = Watchlist.objects.filter(owner=user).first()
    return found or Watchlist.objects.create(owner=user, name=_("Watchlist"))


def add_to(watchlist: Watchlist, security: Security) -> Entry:
    written = {"written": watchlist.owner.today}
    return Entry.objects.get_or_create(watchlist=watchlist, security=security, defaults=written)[0]


@transaction.atomic
def save_entry(entry: Entry) -> None:
    """With a limit, the user gets the alert that watches limits."""
    if entry.watchlist.entries.filter(security=entry.security_id).exclude(pk=entry.pk).exists():
        raise ValidationError({"watchlist": _("That list already has this security.")})
    entry.save()
    has_limit = entry.buy_limit or entry.sell_limit
    check_alerts(entry.watchlist.owner, wanted=WatchlistLimit.name if has_limit else "")


def merge_entries(edit: Edit, gone: Security, kept: Security) -> None:
    """Where a list has both securities, the one that stays gets what it lacks."""
    for entry in Entry.objects.filter(security=gone):
        for other in Entry.objects.filter(security=kept, watchlist=entry.watchlist_id):
            other.note = f"{other.note}\n{entry.note}".strip()
            if not (other.buy_limit or other.sell_limit):
                other.buy_limit, other.sell_limit = entry.buy_limit, entry.sell_limit
                other.written = entry.written
            other.save()
