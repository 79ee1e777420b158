"""Changesets as a list shows them. Of a large one, no single change is read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Change, Changeset
from stockmaniac.notation import display
from stockmaniac.plugins.history.wording import Described, Wording
from stockmaniac.registry.catalog import catalog

MOST_SPELLED_OUT = 4
_COUNTED: dict[str, Callable[[int], str]] = {
    "transaction": lambda n: ngettext("%s transaction", "%s transactions", n),
    "portfolio": lambda n: ngettext("%s portfolio", "%s portfolios", n),
    "security": lambda n: ngettext("%s security", "%s securities", n),
    "ownprices": lambda n: ngettext("%s set of prices", "%s sets of prices", n),
    "ownrates": lambda n: ngettext("%s set of rates", "%s sets of rates", n),
    "other": lambda n: ngettext("%s other record", "%s other records", n),
}


class Undos:
    """Which changeset undid which. An undo may be undone in its turn, and so on."""

    def __init__(self, owner: User) -> None:
        undos = Changeset.objects.filter(owner=owner, undoes__isnull=False)
        self._undone_by: dict[int, int] = dict(undos.values_list("undoes", "pk"))
        self._undoes = {undo: undone for undone, undo in self._undone_by.items()}

    def after(self, pk: int) -> list[int]:
        """Its undo, the undo of that, and so on."""
        return _followed(self._undone_by, pk)

    def before(self, pk: int) -> list[int]:
        """What it undid, what that undid, and so on."""
        return _followed(self._undoes, pk)


@dataclass
class Event:
    changeset: Changeset
    original: Changeset
    """Itself, unless it is an undo."""
    undos_before: int
    undos_after: list[int]
    changes: list[Described] = field(default_factory=list)

    @property
    def at(self) -> datetime:
        return timezone.localtime(self.changeset.at)

    @property
    def time(self) -> str:
        return f"{self.at:%H:%M}"

    @property
    def actor(self) -> str:
        actor = self.changeset.actor
        return actor.username if actor else self.changeset.actor_name or "StockManiac"

    @property
    def is_undone(self) -> bool:
        return len(self.undos_after) % 2 == 1

    @property
    def to_undo(self) -> int:
        """The changeset that has put it into effect last."""
        return [self.changeset.pk, *self.undos_after][-1]

    @property
    def title(self) -> str:
        origin = self.original.origin
        plugin = catalog.plugins.get(origin)
        names = {"import": _("Import"), "updater": _("Automatic"), "demo": _("Demo")}
        title = str(names.get(origin) or (plugin.title if plugin else origin))
        title = " · ".join(filter(None, (title, self.original.description)))
        if not self.undos_before:
            return title
        return (_("Undo: %s") if self.undos_before % 2 else _("Redo: %s")) % title

    @property
    def size(self) -> int:
        return int(sum(self.changeset.counts.values()))

    @property
    def summary(self) -> str:
        """Such as `4,700 transactions, 130 securities`."""
        counts = Counter[str]()
        for table, count in self.changeset.counts.items():
            counts[table if table in _COUNTED else "other"] += count
        numbers = display.number_format()
        return ", ".join(
            wording(counts[table]) % numbers.trimmed(Decimal(counts[table]))
            for table, wording in _COUNTED.items()
            if counts[table]
        )


def events(
    owner: User, changesets: Iterable[Changeset], *, spelled_out: bool = True
) -> list[Event]:
    undos = Undos(owner)
    earlier = {each: undos.before(each.pk) for each in changesets}
    originals = Changeset.objects.in_bulk([chain[-1] for chain in earlier.values() if chain])
    found = [
        Event(each, originals[chain[-1]] if chain else each, len(chain), undos.after(each.pk))
        for each, chain in earlier.items()
    ]
    if spelled_out:
        _spell_out([event for event in found if event.size <= MOST_SPELLED_OUT])
    return found


def _spell_out(small: list[Event]) -> None:
    changes = list(Change.objects.filter(changeset__in=[e.changeset for e in small]).order_by("pk"))
    wording, described = Wording(changes), defaultdict(list)
    for change in changes:
        described[change.changeset_id].append(wording.of(change))
    for event in small:
        event.changes = described[event.changeset.pk]


def _followed(links: dict[int, int], pk: int) -> list[int]:
    chain = []
    while pk in links:
        chain.append(pk := links[pk])
    return chain
