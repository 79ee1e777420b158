"""The hooks through which a plugin adds to other plugins' forms and lists."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from django import forms
from django.utils.safestring import SafeString

from stockmaniac.documents.targets import Target
from stockmaniac.ledger.models import Transaction
from stockmaniac.pages.place import Place
from stockmaniac.registry.hooks import Hook


class AddedField(NamedTuple):
    """A further field in every transaction's form."""

    name: str
    field: Callable[[Place], forms.Field]
    save: Callable[[Place, Transaction], None]
    """Takes its value from the request, after the booking and outside its lock.

    If the form is sent twice, it is called twice.
    """
    folded: bool = False


TRANSACTION_FIELDS = Hook[AddedField]()

ROW_MARKS = Hook[Callable[[Place, Sequence[Target]], Mapping[Target, SafeString]]]()
"""Each gets all positions or transactions of a list, and gives HTML for some of their rows."""


def row_marks(place: Place, targets: Sequence[Target]) -> dict[Target, SafeString]:
    marks: dict[Target, SafeString] = defaultdict(SafeString)
    for mark in ROW_MARKS.permitted(place.request.user.permitted) if targets else ():
        for target, html in mark(place, targets).items():
            marks[target] = SafeString(marks[target] + html)
    return marks


def transaction_marks(place: Place, transactions: Sequence[Transaction]) -> list[SafeString]:
    targets = [Target.of("transaction", each.pk) for each in transactions]
    marks = row_marks(place, targets)
    return [marks[target] for target in targets]
