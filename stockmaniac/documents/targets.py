"""What documents and comments are attached to: portfolios, positions, transactions, and more.

An attachment outlives a deleted target unseen, and is back after an undo.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounting.entries import Kind
from stockmaniac.ledger.models import KIND_LABELS, Portfolio, Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.registry.hooks import Hook

Ids = tuple[int, ...]

MOST_TRANSACTIONS_OFFERED = 300

_COLUMNS = {
    "portfolio": ("portfolio_id",),
    "position": ("portfolio_id", "security_id"),
    "transaction": ("transaction_id",),
}
_OTHER_COLUMNS = ("row",)


@dataclass(frozen=True, slots=True)
class Target:
    """In a URL or form it is written like `portfolio:3`, `position:3-7` or `transaction:12`."""

    kind: str
    ids: Ids

    @classmethod
    def of(cls, kind: str, *ids: int) -> "Target":
        return cls(kind, ids)

    @classmethod
    def parse(cls, text: str) -> "Target":
        kind, _colon, numbers = text.partition(":")
        count = len(_COLUMNS.get(kind, _OTHER_COLUMNS))
        if not re.fullmatch("-".join(["[0-9]{1,15}"] * count), numbers):
            raise Http404
        return cls(kind, tuple(map(int, numbers.split("-"))))

    def __str__(self) -> str:
        return f"{self.kind}:{'-'.join(map(str, self.ids))}"

    @property
    def columns(self) -> dict[str, Any]:
        """Those of an `Attachment` to it."""
        names = _COLUMNS.get(self.kind, _OTHER_COLUMNS)
        return {"kind": self.kind, **dict(zip(names, self.ids, strict=True))}


class Attachment(models.Model):
    """The base of a row that is attached to one target."""

    kind = models.CharField(max_length=60)
    portfolio = models.ForeignKey(Portfolio, models.CASCADE, null=True, related_name="+")
    # A security is really deleted, but an undo puts it back under its old id.
    security = models.ForeignKey(
        Security, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    transaction = models.ForeignKey(Transaction, models.CASCADE, null=True, related_name="+")
    row = models.BigIntegerField(null=True)  # for a kind that a plugin adds

    class Meta:
        abstract = True

    @property
    def target(self) -> Target:
        names = _COLUMNS.get(self.kind, _OTHER_COLUMNS)
        return Target(self.kind, tuple(getattr(self, name) for name in names))


@dataclass(frozen=True)
class TargetKind:
    """A plugin's own kind has one id for each target, and is never shown to guests."""

    name: str
    title: StrOrPromise
    labels: Callable[[Scope, Collection[Ids]], Mapping[Ids, str]]
    """The names of those that exist within the scope. This is the permission check too."""
    offered: Callable[[Scope], Iterable[Ids]]
    """Those to choose from, in order."""


TARGET_KINDS = Hook[TargetKind]()


def within(scope: Scope, security: int | None = None) -> Q:
    """Attachments to the scope's portfolios and all in them, or only to one security there."""
    portfolios = _portfolio_ids(scope)
    direct = Q(portfolio__in=portfolios)
    with_splits = bool(security) or scope.portfolio_ids is None
    booked = _booked(scope, portfolios, "transaction__", with_splits=with_splits)
    if security:
        direct, booked = direct & Q(security=security), booked & Q(transaction__security=security)
    return (direct & (Q(security=None) | Q(security__owner=scope.owner))) | booked


def visible_on_rows(scope: Scope) -> Q:
    """For attachments to the rows of a list in the scope. Its owner may see them all."""
    return within(scope) if scope.is_guest else Q()


def labels(scope: Scope, targets: Iterable[Target]) -> dict[Target, str]:
    """The names of those targets that exist and that the viewer may see, in the given order."""
    asked, by_kind = list(targets), defaultdict(set)
    for target in asked:
        by_kind[target.kind].add(target.ids)
    found = {
        Target(kind.name, ids): label
        for kind in kinds(scope)
        if kind.name in by_kind
        for ids, label in kind.labels(scope, by_kind[kind.name]).items()
    }
    return {target: found[target] for target in asked if target in found}


def kinds(scope: Scope) -> list[TargetKind]:
    added = [] if scope.is_guest else TARGET_KINDS.permitted(scope.viewer.permitted)
    return [*_BUILT_IN, *added]


def demand_writable(scope: Scope, targets: Collection[Target]) -> None:
    """Refuse a reader, and any target outside the scope. A guest must name one."""
    scope.demand_writing()
    if len(labels(scope, targets)) < len(set(targets)) or (scope.is_guest and not targets):
        raise Http404


def transactions_of(scope: Scope, target: Target) -> list[Target]:
    """The latest of a position, or those of a portfolio that concern no security."""
    if target.kind not in {"portfolio", "position"}:
        return []
    security = target.ids[1] if target.kind == "position" else None
    found = _transactions(scope.only(target.ids[:1])).filter(security=security)
    latest = found.order_by("-day", "-pk").values_list("pk", flat=True)
    return [Target.of("transaction", pk) for pk in latest[:MOST_TRANSACTIONS_OFFERED]]


def _transactions(scope: Scope) -> QuerySet[Transaction]:
    return Transaction.objects.filter(_booked(scope, _portfolio_ids(scope)))


def _booked(scope: Scope, portfolios: list[int], path: str = "", *, with_splits: bool = True) -> Q:
    """The transactions whose attachments the viewer may see, at the end of that path of lookups."""
    inside = Q((f"{path}portfolio__in", portfolios))
    # The papers of a split or an incoming transfer may be about the owner's other portfolios.
    if not scope.is_guest:
        inside |= Q((f"{path}to_portfolio__in", portfolios))
        if with_splits:
            inside |= Q((f"{path}portfolio", None), (f"{path}owner", scope.owner))
    return inside & Q((f"{path}deleted", False))


def _portfolio_ids(scope: Scope) -> list[int]:
    return list(scope.portfolios().order_by().values_list("pk", flat=True))


def _portfolio_labels(scope: Scope, asked: Collection[Ids]) -> dict[Ids, str]:
    return {(pk,): name for pk, name in scope.portfolios().values_list("pk", "name")}


def _position_labels(scope: Scope, asked: Collection[Ids]) -> dict[Ids, str]:
    portfolios = dict(scope.portfolios().values_list("pk", "name"))
    wanted = scope.securities().filter(pk__in={security for _portfolio, security in asked})
    securities = dict(wanted.values_list("pk", "name"))
    return {
        (portfolio, security): f"{securities[security]} · {portfolios[portfolio]}"
        for portfolio, security in asked
        if portfolio in portfolios and security in securities
    }


def _transaction_labels(scope: Scope, asked: Collection[Ids]) -> dict[Ids, str]:
    rows = _transactions(scope).filter(pk__in=[pk for (pk,) in asked])
    titles = {kind: str(label) for kind, label in KIND_LABELS.items()}
    return {
        (pk,): f"{titles[Kind(kind)]}, {display.day(day)} · {security or portfolio}"
        for pk, kind, day, security, portfolio in rows.values_list(
            "pk", "kind", "day", "security__name", "portfolio__name"
        )
    }


def _positions(scope: Scope) -> list[Ids]:
    ledger = Ledger(scope)
    securities = ledger.records.securities
    pairs = [(each.portfolio, each.security) for each in ledger.positions()]
    return sorted(pairs, key=lambda pair: (securities[pair[1]].name.casefold(), pair))


_BUILT_IN = (
    TargetKind(
        "portfolio",
        _("Portfolios"),
        _portfolio_labels,
        lambda scope: scope.portfolios().values_list("pk"),
    ),
    TargetKind("position", _("Positions"), _position_labels, _positions),
    # Too many to offer all: see `transactions_of`.
    TargetKind("transaction", _("Transactions"), _transaction_labels, lambda scope: ()),
)
