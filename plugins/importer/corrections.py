"""The pages beside the preview, each of which corrects one thing and leads back."""

from dataclasses import asdict

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.importing.columns import Grid
from stockmaniac.importing.directory import Directory, name_key
from stockmaniac.importing.files import File, unpacked
from stockmaniac.importing.outcome import Outcome, Position
from stockmaniac.importing.statement import Identity
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.importer.decisions import Held
from stockmaniac.plugins.importer.drafts import Importing
from stockmaniac.plugins.importer.forms import (
    ColumnsForm,
    FurtherHeldForm,
    HeldForm,
    MatchForm,
    SpinOffForm,
)
from stockmaniac.plugins.importer.trials import trial_of

MOST_LISTED = 180  # more than anyone types; a file of positions serves for the rest
FURTHER_ROWS = 5


def map_columns(request: Request, pk: int) -> HttpResponse:
    importing = Importing(request.user, pk)
    grid = _grid(importing, request.GET.get("file", ""))
    if grid is None:
        return redirect(importing.draft)
    form = ColumnsForm(posted(request), grid, importing.layouts().of(grid)[0])
    if form.is_valid():
        importing.decisions.layouts[grid.signature] = asdict(form.layout)
        importing.save()
        return redirect(request.get_full_path() if form.has_new_types else importing.draft)
    context = {"draft": importing.draft, "grid": grid, "form": form}
    return render(request, "importer/columns.html", context)


def correct_match(request: Request, pk: int) -> HttpResponse:
    importing, key = Importing(request.user, pk), request.GET.get("key", "")
    if not key or "\0" in key or importing.draft.result is not None:
        return redirect(importing.draft)
    chosen = importing.decisions.securities
    form = MatchForm(posted(request), Scope.of(request.user), chosen.pop(key, None))
    if form.is_valid():
        if (security := form.cleaned_data["security"]) is not None:
            chosen[key] = security
        importing.save()
        return redirect(importing.draft)
    context = {"draft": importing.draft, "key": key, "form": form}
    return render(request, "importer/match.html", context)


def explain_spin_off(request: Request, pk: int) -> HttpResponse:
    importing, symbol = Importing(request.user, pk), request.GET.get("symbol", "")
    said = importing.decisions.spin_offs.pop(symbol, None)
    outcome = _trial(importing)
    spin_offs = outcome.spin_offs if outcome else []
    found = (each for each in spin_offs if each.security.symbol == symbol)
    if (spin_off := next(found, None)) is None:
        return redirect(importing.draft)
    form = SpinOffForm(posted(request), spin_off, said)
    if form.is_valid():
        if form.answer:
            importing.decisions.spin_offs[symbol] = form.answer
        importing.save()
        return redirect(importing.draft)
    context = {"draft": importing.draft, "spin_off": spin_off, "form": form}
    return render(request, "importer/spin_off.html", context)


def type_holdings(request: Request, pk: int) -> HttpResponse:
    importing = Importing(request.user, pk)
    typed, importing.decisions.holdings = importing.decisions.holdings, []
    importing.decisions.openings, accepted = [], importing.decisions.openings
    if (outcome := _trial(importing)) is None:
        return redirect(importing.draft)
    importing.decisions.openings = accepted
    rows = _rows(request, outcome, typed)
    forms = [form for form, _position in rows]
    if request.POST:
        _refuse_repeats(forms, outcome)
    if request.POST and not any(form.errors for form in forms):
        importing.decisions.holdings = [form.held for form in forms if form.held]
        importing.save()
        if not _has_stray_figures(request, forms):
            return redirect(importing.draft)
        text = _("The list has changed meanwhile, so not all figures were saved. Please check it.")
        messages.error(request, text)
        return redirect(request.path)
    unlisted = max(len(outcome.positions) - MOST_LISTED, 0)
    # A template finds a dictionary's keys several times as fast as attributes.
    shown = [(form, position and position._asdict()) for form, position in rows]
    context = {"draft": importing.draft, "rows": shown, "unlisted": unlisted}
    context["is_sent"] = bool(request.POST)
    return render(request, "importer/holdings.html", context)


def _refuse_repeats(forms: list[HeldForm], outcome: Outcome) -> None:
    """Or the later figure would silently take the place of the earlier."""
    listed = Directory(each.security for each in outcome.positions if each.security)
    seen = set()
    for form in forms:
        if form.is_valid() and (held := form.held):
            security = held.symbol and (listed.find(Identity(held.symbol)) or name_key(held.symbol))
            position = held.portfolio, security or held.currency
            if position in seen:
                form.add_error("amount", _("This is in the list twice. Give the whole in one row."))
            seen.add(position)


def _has_stray_figures(request: Request, forms: list[HeldForm]) -> bool:
    typed = {name for name, text in request.POST.items() if text and name.endswith("-amount")}
    return bool(typed - {form.add_prefix("amount") for form in forms})


def _trial(importing: Importing) -> Outcome | None:
    """None where the draft's own page has something else to say."""
    try:
        return None if importing.draft.result else trial_of(importing, shows_values=False)
    except ValidationError:
        return None


def _rows(
    request: Request, outcome: Outcome, typed: list[Held]
) -> list[tuple[HeldForm, Position | None]]:
    """The preview's positions, then those that the files do not know, and some empty rows."""
    portfolios = sorted({portfolio.name for portfolio in outcome.accounts.values()})
    said = {held[:3]: held for held in typed}
    rows: list[tuple[HeldForm, Position | None]] = []
    for position in outcome.positions[:MOST_LISTED]:
        symbol = position.security.symbol if position.security else ""
        key = position.portfolio.name, symbol, position.currency
        rows.append((HeldForm(posted(request), said.pop(key, Held(*key, "", ""))), position))
    empty = Held("", "", request.user.base_currency, "", "")
    further = [(held, "") for held in said.values()]
    further += [(empty, f"row{number}") for number in range(FURTHER_ROWS)]
    return rows + [
        (FurtherHeldForm(posted(request), held, portfolios, prefix), None)
        for held, prefix in further
        if portfolios
    ]


def _grid(importing: Importing, name: str) -> Grid | None:
    if importing.draft.result is not None:
        return None
    try:
        files = unpacked(each for each in importing.uploads() if isinstance(each, File))
        return next((Grid.of(file) for file in files if file.name == name), None)
    except ValidationError:
        return None
