"""Adding, changing and deleting a transaction, for whichever editor handles its kind."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.models import Transaction
from stockmaniac.pages.additions import transaction_marks
from stockmaniac.pages.forms import ButtonForm
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.place import Place, PositionKey
from stockmaniac.pages.transaction_form import TransactionForm
from stockmaniac.registry.bars import redirect_target


def edit_transaction(
    place: Place, form_class: type[TransactionForm], pk: int | None, template: str, **context: Any
) -> HttpResponse:
    """Show the form, or save or delete its transaction and go on to the redirect target."""
    request, scope = place.request, place.book.scope
    stored = (
        None if pk is None else get_object_or_404(form_class.select(scope.transactions()), pk=pk)
    )
    if stored and "delete" in request.POST:
        ButtonForm(request, scope, lambda edit: edit.delete(stored), stored).press(
            str(_("Deleted."))
        )
        return redirect(_next_url(place, None))
    form = form_class(place, stored)
    if form.submit():
        messages.success(request, _("Saved."))
        return redirect(_next_url(place, form.saved()))
    if stored:
        (context["marks"],) = transaction_marks(place, [stored])
    return render_editor(place, template, form=form, back=_next_url(place, None), **context)


def _next_url(place: Place, saved: Transaction | None) -> str:
    """Show what was saved, even if it is outside the selection that the form was opened in."""
    changes: dict[str, object] = {}
    position = place.position
    if saved and saved.day > place.day:
        changes["day"] = None
    if saved and saved.portfolio_id:
        changes["portfolio"] = place.portfolio and saved.portfolio_id
        position = PositionKey(saved.portfolio_id, saved.security_id) if saved.security_id else None
    target = redirect_target(
        place.editor.name if place.editor else "",
        place.request.POST.get("redirect_to"),
        place.request.user.permitted,
        has_position=bool(position),
    )
    return place.url(f"{target}:index", position=position, **changes)
