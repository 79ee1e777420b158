from copy import copy
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from ninja import Body, Path, Query

from stockmaniac.accounting.entries import Kind
from stockmaniac.api.callers import ApiRequest, Caller, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Days, Id, Page, Paging, Shape, Within
from stockmaniac.ledger import rules
from stockmaniac.ledger.entering import confirm_short, fill_defaults, goes_short
from stockmaniac.ledger.models import Transaction as Stored
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.notation.numbers import plain, ratio_text
from stockmaniac.plugins.api.rest.kinds import demand_entering, entries_of, shown_to
from stockmaniac.plugins.api.rest.transaction_shapes import (
    NewTransaction,
    Transaction,
    TransactionChange,
)

routes = Routes("Transactions")

_FIGURES = ("quantity", "price", "amount", "fee", "tax", "settled", "cost_share")
_SHOWN = (
    "kind",
    "day",
    *(name for name in Transaction.model_fields if name not in {"type", "date"}),
)
_CHANGING = Permission.TRANSACTIONS, Permission.WRITE


class TransactionsQuery(Paging, Days, Within):
    security: Id | None = None
    """Only this security."""
    type: list[Kind] = []
    """Only this type; repeat it for several."""


class AtVersion(Shape):
    version: int | None = None
    """If given, nothing is deleted unless the transaction still has this version."""


@routes.add("GET /transactions", Permission.TRANSACTIONS, gives=Page[Transaction])
def list_transactions(request: ApiRequest, query: Query[TransactionsQuery]) -> object:
    """Transactions, oldest first.

    Types whose pages the user may not open are left out.
    """
    scope = request.caller.scope(query.portfolio)
    found = _transactions(scope).filter(shown_to(request.caller), day__range=query.ends())
    for kind in query.type:
        request.caller.demand(entries_of(kind, has_security=False).display)
    if query.type:
        found = found.filter(kind__in=query.type)
    if query.security:
        found = found.filter(security=query.security) | found.filter(to_security=query.security)
    ordered = found.order_by("day", F("time").asc(nulls_last=True), "pk")
    return query.of(ordered.values(*_SHOWN), lambda rows: (_described(scope, r) for r in rows))


@routes.add("POST /transactions", Permission.WRITE, gives=Transaction, status=201)
def add_transaction(request: ApiRequest, body: Body[NewTransaction]) -> object:
    """Book one transaction.

    Sent twice, it is booked twice: where a request may be repeated, send a batch.
    """
    scope = request.caller.scope([body.portfolio_id] if body.portfolio_id else ())
    # The receiver of a transfer must be in the scope too.
    scope = scope if scope.is_guest else request.caller.scope()
    return _book(request.caller, scope, Stored(**body.all_columns()), go_short=body.go_short)


@routes.add("GET /transactions/{pk}", Permission.TRANSACTIONS, gives=Transaction)
def get_transaction(request: ApiRequest, pk: Path[Id]) -> object:
    """One transaction."""
    scope, stored = _find(request.caller, pk)
    return _described(scope, vars(stored).copy())


@routes.add("PATCH /transactions/{pk}", *_CHANGING, gives=Transaction)
def change_transaction(request: ApiRequest, pk: Path[Id], body: Body[TransactionChange]) -> object:
    """Change the fields that are sent. Null empties one."""
    scope, stored = _to_change(request.caller, pk, body.version)
    changed = copy(stored)
    vars(changed).update(body.all_columns())
    if missing := [name for name in ("kind", "day") if getattr(changed, name) is None]:
        raise ValidationError(dict.fromkeys(missing, _("This field is required.")))
    return _book(request.caller, scope, changed, go_short=body.go_short, before=stored)


@routes.add("DELETE /transactions/{pk}", *_CHANGING, gives=None, status=204)
def delete_transaction(request: ApiRequest, pk: Path[Id], query: Query[AtVersion]) -> None:
    """Take a transaction out of the book. The history page can undo that."""
    scope, stored = _to_change(request.caller, pk, query.version)
    with editing(scope, "api", request.caller.name) as edit:
        edit.delete(stored)


def _transactions(scope: Scope) -> QuerySet[Stored]:
    return scope.transactions().annotate(symbol=F("security__symbol"))


def _find(caller: Caller, pk: int) -> tuple[Scope, Stored]:
    for scope in caller.scopes():
        if found := _transactions(scope).filter(pk=pk).first():
            kind = Kind(found.kind)
            caller.demand(entries_of(kind, has_security=bool(found.security_id)).display)
            return scope, found
    raise Http404


def _to_change(caller: Caller, pk: int, version: int | None) -> tuple[Scope, Stored]:
    scope, stored = _find(caller, pk)
    demand_entering(caller, scope, Kind(stored.kind), has_security=bool(stored.security_id))
    if version is not None:
        stored.version = version
    return scope, stored


def _book(
    caller: Caller, scope: Scope, new: Stored, *, go_short: bool, before: Stored | None = None
) -> object:
    scope.demand_writing()
    demand_entering(caller, scope, Kind(new.kind), has_security=bool(new.security_id))
    ledger = Ledger(scope)
    _check_references(ledger, new)
    if new.day > caller.user.today and not (before and before.day == new.day):
        raise ValidationError({"day": _("This day is still to come.")})
    fill_defaults(ledger, new, ledger.securities.get(new.security_id or 0))
    rules.check(new)
    is_short = goes_short(ledger, new)
    if is_short and not go_short:
        text = _("That is more than the portfolio holds then. Correct it, or send go_short.")
        raise ValidationError({"quantity": text})
    with editing(scope, "api", caller.name) as edit:
        if is_short:
            confirm_short(edit, new)
        edit.save(new)
    return _described(scope, _transactions(scope).values(*_SHOWN).get(pk=new.pk))


def _check_references(ledger: Ledger, new: Stored) -> None:
    known = {"portfolio": ledger.portfolios, "security": ledger.securities}
    for name, records in known.items():
        for field in (f"{name}_id", f"to_{name}_id"):
            if (pk := getattr(new, field)) and pk not in records:
                raise Http404(_("%s: there is none with this id.") % field)


def _described(scope: Scope, row: dict[str, Any]) -> dict[str, Any]:
    """Changes the row in place, since a page may have thousands."""
    row |= {name: plain(row[name]) for name in _FIGURES if row[name] is not None}
    row |= {
        "type": row["kind"],
        "date": row["day"],
        "time": row["time"] and row["time"].isoformat(),
        "ratio": row["ratio"] and ratio_text(row["ratio"]),
    }
    if scope.is_guest and not scope.includes(row["portfolio_id"]):
        row |= {"portfolio_id": None, "note": "", "lots": ""}
    if scope.is_guest and not scope.includes(row["to_portfolio_id"]):
        row["to_portfolio_id"] = None
    return row
