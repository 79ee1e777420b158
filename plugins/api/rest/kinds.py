"""Which ACL entry lets a user see, and which enter, each type of transaction on the pages."""

from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CONVERSIONS, DELIVERIES, Kind
from stockmaniac.api.callers import Caller
from stockmaniac.ledger.scope import Scope


class Entries(NamedTuple):
    display: str
    editor: str


def entries_of(kind: Kind, *, has_security: bool) -> Entries:
    if kind in {Kind.BUY, Kind.SELL}:
        return Entries("order_display", "order_editor")
    if kind is Kind.DIVIDEND:
        return Entries("dividend_display", "dividend_editor")
    moves_shares = kind is Kind.TRANSFER and has_security
    if moves_shares or kind in {Kind.SPLIT, Kind.CAPITAL_RETURN, *CONVERSIONS, *DELIVERIES}:
        return Entries("corporate_actions", "corporate_actions")
    return Entries("cash_editor", "cash_editor")


def shown_to(caller: Caller) -> Q:
    """The transactions that some page would list for the user."""
    shown = Q()
    for has_security in (False, True):
        kinds = [
            kind
            for kind in Kind
            if entries_of(kind, has_security=has_security).display in caller.user.permitted
        ]
        shown |= Q(kind__in=kinds, security__isnull=not has_security)
    return shown


def demand_entering(caller: Caller, scope: Scope, kind: Kind, *, has_security: bool) -> None:
    caller.demand(entries_of(kind, has_security=has_security).editor)
    if not scope.may_enter(kind):
        text = _("A %s reaches beyond one portfolio. It needs its owner's token for all of them.")
        raise PermissionDenied(text % kind.value)
