from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.cut_off import cut_off_file
from stockmaniac.documents.storage_settings import LARGEST_REQUEST
from stockmaniac.importing.columns import UnmappedError
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.native import NATIVE
from stockmaniac.importing.outcome import Outcome, Status
from stockmaniac.importing.problems import AmbiguousError, RowsRefusedError
from stockmaniac.ledger.writing import AlreadyBookedError
from stockmaniac.notation import display
from stockmaniac.plugins.importer import drafts, trials
from stockmaniac.plugins.importer.decisions import Decisions
from stockmaniac.plugins.importer.drafts import Importing
from stockmaniac.plugins.importer.models import Draft
from stockmaniac.plugins.importer.preview import Preview


def start(request: Request) -> HttpResponse:
    if request.method == "POST" and _has_whole_files(request):
        drafts.add_files(draft := drafts.begin(request.user), request.FILES.getlist("files"))
        return redirect(draft)
    waiting = Draft.objects.filter(owner=request.user, result__isnull=True).exclude(files={})
    context = {"waiting": waiting.order_by("-pk"), "most_bytes": LARGEST_REQUEST}
    return render(request, "importer/index.html", context)


@require_POST
def change_files(request: Request, pk: int) -> HttpResponse:
    draft = Importing(request.user, pk).draft
    if draft.result is not None:
        return redirect(draft)
    if "remove" in request.POST:
        drafts.remove_file(draft, request.POST["remove"])
    elif "discard" not in request.POST and _has_whole_files(request):
        drafts.add_files(draft, request.FILES.getlist("files"))
    if draft.files and "discard" not in request.POST:
        return redirect(draft)
    draft.delete()
    trials.forget(request.user)
    return redirect("importer:index")


def review(request: Request, pk: int) -> HttpResponse:
    """Whatever comes next: a question, the preview or the result."""
    importing = Importing(request.user, pk)
    draft = importing.draft
    context: dict[str, Any] = {"draft": draft, "decisions": importing.decisions}
    if draft.result is not None:
        return render(request, "importer/result.html", context)
    if request.method == "POST":
        return _decide(request, importing)
    context |= {"most_bytes": LARGEST_REQUEST, "files": sorted(draft.files)}
    try:
        outcome = trials.trial_of(importing)
    except AmbiguousError as error:
        example = display.HIDDEN if display.hides_amounts() else error.example
        context |= {"error": error, "source": str(error.source), "example": example}
        return render(request, "importer/question.html", context)
    except ValidationError as error:
        grid = error.grid if isinstance(error, UnmappedError) else None
        context |= {"causes": error.messages, "grid": grid}
        return render(request, "importer/refusal.html", context)
    with_problems = {problem.source.file for problem in outcome.skipped}
    context["formats"] = [
        (file, name, file in outcome.mapped, name == NATIVE and file in with_problems)
        for file, name in outcome.formats.items()
    ]
    context |= {"outcome": outcome, "preview": Preview(request.user, outcome, request.GET)}
    return render(request, "importer/preview.html", context)


def _decide(request: Request, importing: Importing) -> HttpResponse:
    """Every button of the preview first keeps what was changed on it."""
    sent, draft = request.POST, importing.draft
    _take_decisions(sent, importing.decisions)
    importing.save()
    for view, parameter in (
        ("match", "key"),
        ("columns", "file"),
        ("holdings", ""),
        ("spin_off", "symbol"),
    ):
        if view in sent:
            query = {parameter: sent[view]} if parameter else {}
            return redirect(reverse(f"importer:{view}", args=[draft.pk], query=query))
    if "book" in sent:
        _book(request, importing)
    if "list" in sent:
        show, _colon, page = sent["list"].partition(":")
        query = {"show": show, "page": page or "1"}
        return redirect(reverse("importer:draft", args=[draft.pk], query=query, fragment="rows"))
    return redirect(draft)


def _take_decisions(sent: QueryDict, decisions: Decisions) -> None:
    if sent.get("numbers") in {"point", "comma", ""}:
        decisions.numbers = str(sent["numbers"])
    if sent.get("dates") in {*DateOrder, ""}:
        decisions.dates = str(sent["dates"])
    if "preview" not in sent:
        return
    accounts = zip(*map(sent.getlist, ("account", "goes_to", "send_to")), strict=False)
    for account, old, new in accounts:
        if new and "\0" not in account + new:
            decisions.send(account, old, new)
    ticked = set(sent.getlist("take"))

    def changed(keys: Iterable[str], name: str, *, if_ticked: bool = True) -> list[str]:
        shown = set(filter(str.isalnum, " ".join(sent.getlist(name)).split()))
        return sorted(set(keys) - shown | (shown & ticked if if_ticked else shown - ticked))

    decisions.skipped = changed(decisions.skipped, "new", if_ticked=False)
    decisions.not_duplicates = changed(decisions.not_duplicates, "duplicates")
    decisions.transfers = changed(decisions.transfers, "transfers")
    decisions.splits = changed(decisions.splits, "splits")
    decisions.not_splits = changed(decisions.not_splits, "likely_splits", if_ticked=False)
    if "all_openings" in sent:
        ticked.update(sent.get("openings", "").split())
    decisions.openings = changed(decisions.openings, "openings")
    decisions.skips_unknown = "skips_unknown" in sent


def _book(request: Request, importing: Importing) -> None:
    trials.forget(request.user)
    try:
        importing.close(_result(importing.run(importing.read(), dry_run=False)))
    except AlreadyBookedError:
        messages.success(request, _("These files have been imported."))
    except RowsRefusedError:
        text = _("Nothing was imported. Mend the rows that are not understood, or leave them out.")
        messages.error(request, text)
    except ValidationError:
        messages.error(request, _("Nothing was imported."))


def _result(outcome: Outcome) -> dict[str, Any]:
    counts = outcome.counts
    return {
        "added": outcome.added,
        "known": counts[Status.KNOWN] + counts[Status.DELETED],
        "left_out": counts[Status.DUPLICATE] + counts[Status.SKIPPED] + len(outcome.skipped),
        "prices": outcome.prices + outcome.rates,
        "unstored": outcome.unstored,
        "changeset": outcome.changeset,
    }


def _has_whole_files(request: Request) -> bool:
    files = request.FILES.getlist("files")
    if name := cut_off_file(request):
        messages.error(request, _("The upload of “%s” was cut off. Please send it again.") % name)
    elif not files:
        messages.error(request, _("Choose one or more files."))
    return bool(files) and not name
