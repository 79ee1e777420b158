"""The main page's selection, as something to attach documents and comments to."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django_stubs_ext import StrOrPromise

from stockmaniac.documents.targets import Target, labels, transactions_of
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation.fields import LongSelect
from stockmaniac.pages.place import Place


class AttachingForm(forms.Form):
    """Stores something beside a book, for those who may write there."""

    def __init__(self, request: HttpRequest, scope: Scope, **options: Any) -> None:
        data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        super().__init__(data, files, **options)
        self.scope = scope

    def store(self) -> None:
        """A ValidationError shows above the form."""
        raise NotImplementedError

    def submit(self) -> bool:
        """Store the form if it was sent and is right. Says whether it was."""
        if self.is_bound:
            self.scope.demand_writing()
        try:
            if self.is_valid():
                self.store()
        except ValidationError as error:
            self.add_error(None, error)
        return self.is_valid()


def selection(place: Place) -> tuple[Scope, int | None]:
    """The selected portfolios, and the security if a position is selected."""
    if place.position:
        return place.book.scope.only([place.position.portfolio]), place.position.security
    return place.ledger.scope, None


def selected_target(place: Place) -> Target | None:
    """None for all portfolios."""
    if place.position:
        return Target.of("position", *place.position)
    return Target.of("portfolio", place.portfolio.pk) if place.portfolio else None


def target_field(place: Place, label: StrOrPromise) -> forms.TypedChoiceField:
    """Offers what is selected and its transactions, or else each portfolio."""
    scope, selected = place.book.scope, selected_target(place)
    if selected:
        targets = [selected, *transactions_of(scope, selected)]
    else:
        targets = [Target.of("portfolio", pk) for pk in place.book.portfolios]
    choices = [(str(target), name) for target, name in labels(scope, targets).items()]
    # Where it goes decides who sees it, so it is never guessed.
    blank = [] if selected or len(choices) == 1 else [("", "–")]
    return forms.TypedChoiceField(
        label=label, choices=blank + choices, coerce=Target.parse, widget=LongSelect
    )
