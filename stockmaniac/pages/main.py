"""The main page. Integrated plugins fill its slots, and one editor may fill its pane."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.place import Place
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Slot


class Fragment(NamedTuple):
    """A template of a plugin, with its variables."""

    template: str
    context: Mapping[str, Any]

    @property
    def view(self) -> str:
        return self.template.rpartition("/")[2].removesuffix(".html")

    def render(self, place: Place) -> SafeString:
        return render_to_string(self.template, {"place": place, **self.context}, place.request)


def main_page(request: Request) -> HttpResponse:
    place = Place.of(request)
    if not place.book.portfolios and (shared := Scope.first_for(request.user).portfolio_ids):
        return redirect(place.url("main", portfolio=min(shared)))
    if place.position and place.editors:
        return redirect(place.url(f"{place.editors[0].name}:index"))
    return render_main(place)


def render_editor(place: Place, template: str, **context: Any) -> HttpResponse:
    """The main page, with this template in the editor pane."""
    return _render_with("pane", Fragment(template, context), place)


def render_window(place: Place, template: str, **context: Any) -> HttpResponse:
    """The main page, with this template as a quick form on top."""
    return _render_with("window", Fragment(template, context), place)


def _render_with(part: str, fragment: Fragment, place: Place) -> HttpResponse:
    if not place.editor:
        return render_main(place, **{part: fragment.render(place)})
    if not place.book.portfolios:  # nothing to edit yet, so the page asks for the first one
        return render_main(place)
    return render_main(place, **{part: _wrapped(place.editor.name, fragment, place)})


def render_main(place: Place, **parts: SafeString) -> HttpResponse:
    slots: dict[str, list[SafeString]] = {slot.value: [] for slot in Slot}
    for slot in Slot:
        for plugin, panel in catalog.panels(slot):
            if fragment := panel(place):
                # An id is unique, so of a plugin's slots only the first has it.
                has_id = slot is next(iter(plugin.slots))
                slots[slot].append(_wrapped(plugin.name, fragment, place, has_id=has_id))
    return render(place.request, "main.html", {"place": place, "slots": slots, **parts})


def _wrapped(name: str, fragment: Fragment, place: Place, *, has_id: bool = True) -> SafeString:
    return format_html(
        '<div{} class="template_{}">{}</div>',
        format_html(' id="plugin_{}"', name) if has_id else "",
        fragment.view,
        fragment.render(place),
    )
