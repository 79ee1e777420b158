"""The base of every form that changes a book."""

import secrets
from collections.abc import Callable, Collection
from hashlib import sha256
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import Record
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import AlreadyBookedError, Edit, editing, is_booked
from stockmaniac.pages.parameters import posted

R = TypeVar("R", bound=Record)


class BookForm(forms.Form):
    """Books once however often it is sent, and refuses a record that has changed meanwhile."""

    token = forms.CharField(widget=forms.HiddenInput, required=False, initial=secrets.token_hex)
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    folded: Collection[str] = ()
    """Fields that few need. They are hidden behind "More" while they are empty."""

    def __init__(
        self, request: Request, scope: Scope, record: Record | None = None, **kwargs: Any
    ) -> None:
        kwargs.setdefault("data", posted(request))
        super().__init__(**kwargs)
        self.request, self.scope, self.record = request, scope, record
        if record:
            stored = {field.name: field.value_from_object(record) for field in record._meta.fields}
            self.initial = {name: stored[name] for name in stored.keys() & self.fields} | dict(
                self.initial
            )

    def book(self, edit: Edit) -> None:
        """Make the changes. A ValidationError shows beside the field that it names."""
        raise NotImplementedError

    def submit(self) -> bool:
        """Book the form if it was sent and is right. Says whether it is in the book now."""
        if not self.is_bound:
            return False
        self.scope.demand_writing()
        if is_booked(self.scope, self.booking_token):
            return True
        if not self.is_valid():
            return False
        origin = self.request.resolver_match.namespace if self.request.resolver_match else ""
        try:
            with editing(self.scope, origin, token=self.booking_token) as edit:
                self.book(edit)
        except AlreadyBookedError:
            pass
        except ValidationError as error:
            self.show_refusal(error)
            return False
        return True

    @property
    def booking_token(self) -> str:
        """It covers what was typed: going back and sending other values is a new booking."""
        sent = [
            (name, value)
            for name, value in sorted(self.data.items())
            if name != "csrfmiddlewaretoken"
        ]
        return (
            sha256(repr((self.request.path, sent)).encode()).hexdigest()
            if self.data.get("token")
            else ""
        )

    def filled(self, record: R, *names: str) -> R:
        """The record with these cleaned values, and the version that the form was loaded with."""
        vars(record).update({name: self.cleaned_data[name] for name in names})
        if record.pk:
            record.version = self.cleaned_data.get("version") or 0
        return record

    def show_refusal(self, error: ValidationError) -> None:
        by_field = getattr(error, "error_dict", None) or {"": [error]}
        for name, errors in by_field.items():
            self.add_error(name if name in self.fields else None, errors)

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.folded]

    def folded_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name in self.folded]

    def is_unfolded(self) -> bool:
        return any(field.errors or field.value() for field in self.folded_fields())


class ButtonForm(BookForm):
    """A change that needs no input but a click."""

    def __init__(
        self,
        request: Request,
        scope: Scope,
        change: Callable[[Edit], None],
        record: Record | None = None,
    ) -> None:
        super().__init__(request, scope, record)
        self._change = change

    def book(self, edit: Edit) -> None:
        if self.record:
            self.filled(self.record)
        self._change(edit)

    def press(self, success: str = "") -> bool:
        """Submit, and say on the next page how it went."""
        done = self.submit()
        if done and success:
            messages.success(self.request, success)
        for errors in () if done else self.errors.values():
            messages.error(self.request, " ".join(map(str, errors)))
        return done
