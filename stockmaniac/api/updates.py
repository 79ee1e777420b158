"""A user's background work, as REST and XML-RPC both tell it."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.ledger.listings import own_work_key
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.securities import find_securities
from stockmaniac.market.polling import work_key
from stockmaniac.updater.status import State, Status, statuses, update_now


def statuses_named(user: User, names: Collection[str]) -> list[Status]:
    """By id, by a feed's name, or by a security's symbol, ISIN or name. Without names, all."""
    everything = statuses(user)
    if not names:
        return everything
    securities = list(Scope.of(user).securities().select_related("listing"))
    chosen: dict[str, Status] = {}
    for name in names:
        found = find_securities(securities, name)
        keys = {own_work_key(each.pk) for each in found}
        keys |= {work_key(each.listing.source, each.listing.pk) for each in found if each.listing}
        matches = {
            status.name: status
            for status in everything
            if status.subject.key in keys
            or name.casefold() in {status.name.casefold(), status.subject.name.casefold()}
        }
        if not matches:
            raise Http404(_("Nothing that is updated for you is called “%s”.") % name)
        chosen |= matches
    return list(chosen.values())


def described(status: Status) -> dict[str, Any]:
    return {
        "id": status.name,
        "kind": status.kind.name,
        "name": status.subject.name,
        "detail": status.subject.detail,
        "state": status.state.value,
        "error": status.error,
        "note": status.note,
        "last_success": status.last_success,
        "next_try": status.next_try if status.is_served else None,
    }


def overall(everything: Sequence[Status]) -> dict[str, Any]:
    counts = Counter(status.state for status in everything)
    return {
        "is_served": any(status.is_served for status in everything),
        "total": len(everything),
        "states": {state.value: counts[state] for state in State},
    }


def ask_for_update(user: User, names: Collection[str]) -> dict[str, int]:
    chosen = [status for status in statuses_named(user, names) if names or status.items]
    queued = update_now(user, chosen)
    return {"queued": queued, "just_done": len(chosen) - queued}
