"""A plugin's part of an export: a list of JSON objects, written whole and read one by one.

An item names portfolios, securities and transactions by their ids in the exported book.
`Incoming` gives the rows that stand for them in the book that reads it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from django.db.models import Model
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.models import User
from stockmaniac.documents.targets import Target
from stockmaniac.importing.problems import Remarks
from stockmaniac.ledger.models import Dismissal
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.registry.hooks import Hook

Item = dict[str, Any]
"""Dates, times and decimals may be written as they are; they come back as text."""


class Enclosure(NamedTuple):
    """A file in the zip. Its pieces are asked for only while it is written."""

    path: str
    size: int
    pieces: Iterable[bytes]


class GoneError(LookupError):
    """An item is about something that the book does not have, so it is left out."""


@dataclass
class Outgoing:
    scope: Scope
    enclosures: list[Enclosure] = field(default_factory=list)

    @property
    def owner(self) -> User:
        return self.scope.owner


@dataclass
class Incoming:
    """An export while it is booked. A dry run rolls back whatever a part has written."""

    edit: Edit
    open: Callable[[str], IO[bytes]]
    """An enclosure, by its path."""
    is_own: bool
    """Whether this very account made the export."""
    is_first: bool
    """Whether the book was empty."""
    remarks: Remarks
    ids: dict[str, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """From exported ids to those here, by kind. A part may add a kind for later parts."""
    sequels: list[Callable[[], None]] = field(default_factory=list)
    """Slow work for after the booking, outside the write lock. A dry run leaves it undone."""

    @property
    def owner(self) -> User:
        return self.edit.scope.owner

    def id_of(self, kind: str, exported: int) -> int:
        """`kind` is portfolio, security, transaction, or one that a part has added."""
        if exported not in self.ids[kind]:
            raise GoneError
        return self.ids[kind][exported]

    def dismiss(self, key: str) -> bool:
        """Says whether that is new."""
        count = len(self.edit.changes)
        self.edit.dismiss(values_of(Dismissal, {"key": key}, "key")["key"])
        return len(self.edit.changes) > count

    def target(self, text: str) -> Target:
        """From `str(target)`."""
        old = Target.parse(text)
        kinds = ("portfolio", "security") if old.kind == "position" else (old.kind,)
        return Target(old.kind, tuple(map(self.id_of, kinds, old.ids)))


@dataclass(frozen=True)
class Part:
    """It is stored as `parts/NAME.json`, so later releases must go on reading its items."""

    name: str
    title: StrOrPromise
    models: Sequence[type[Model]]
    """Those that it carries. A test fails for a user's model that no part names."""
    write: Callable[[Outgoing], Iterable[Item]]
    read: Callable[[Incoming, Item], bool]
    """Says whether the item was new. It must add nothing twice, and overwrite nothing."""


EXPORT_PARTS = Hook[Part]()


def item_of(row: Model, *names: str) -> Item:
    """These fields of a row; of a foreign key, the id."""
    return {name: row.serializable_value(name) for name in names}


def values_of(model: type[Model], item: Item, *names: str) -> dict[str, Any]:
    """These plain fields of an item, checked by the model, since the file may have been edited."""
    values = {}
    for column in (each for each in model._meta.fields if each.name in names):
        value = item[column.name]
        is_unset = (value is None and column.null) or (value in ([], {}) and column.has_default())
        values[column.name] = value if is_unset else column.clean(value, None)
    return values
