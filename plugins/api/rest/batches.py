"""Many objects in one request, booked by the importer: all or nothing, and only once."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

import pydantic
from django.db import transaction as database
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja import Path

from stockmaniac.api.callers import ApiRequest, Caller, Permission
from stockmaniac.api.errors import ApiError, causes_by_field
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Shape
from stockmaniac.importing.booking import book_statement
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.outcome import Line, Outcome, Status, row_key
from stockmaniac.importing.problems import Problem, RowsRefusedError, Source
from stockmaniac.importing.statement import Statement
from stockmaniac.plugins.api.models import LONGEST_CORRELATION_ID, Batch, Grant
from stockmaniac.plugins.api.rest.batch_objects import BATCH_OBJECT, BatchContent, TransactionObject
from stockmaniac.plugins.api.rest.batch_reading import read_batch

routes = Routes("Batches")

_FILE = "batch"
_MOST_CAUSES = 5
_STATUSES = {
    Status.NEW: "added",
    Status.KNOWN: "already_there",
    Status.DELETED: "deleted_earlier",
    Status.DUPLICATE: "held_back",
}

CorrelationId = Annotated[
    str,
    pydantic.Field(
        max_length=LONGEST_CORRELATION_ID,
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._:-]*$",
        description="Your own name for the batch: up to 64 letters, digits and . _ : -",
    ),
]


class ObjectStatus(Shape):
    index: int
    """Its place in the batch, from 0."""
    status: Literal[
        "added", "already_there", "deleted_earlier", "held_back", "stored", "refused", "not_applied"
    ]
    """A transaction is added, already_there, deleted_earlier, or held_back as a likely duplicate.
    Anything else is stored. In a rejected batch, an object is refused or merely not_applied."""
    transaction_id: int | None
    """Of the one that was added, or that it repeats."""
    cause: str | None
    """Why it was refused."""


class Receipt(Shape):
    correlation_id: str
    status: Literal["accepted", "rejected"]
    received: datetime
    objects: list[ObjectStatus]
    remarks: list[str]


@routes.add("POST /batches/{correlation_id}", Permission.WRITE, gives=Receipt, takes=BatchContent)
def send_batch(request: ApiRequest, correlation_id: Path[CorrelationId]) -> JsonResponse:
    """Book securities, prices, corporate actions and transactions together.

    The body is JSON, gzipped JSON, or a zip of JSON files. The same id with the same content gives
    the first answer again, and with other content 409. A rejected batch answers 422, with the
    receipt's fields beside the error.
    """
    caller, content = request.caller, read_batch(request)
    batches = Batch.objects.filter(grant=caller.grant_id, correlation_id=correlation_id)
    if (batch := batches.first()) is None:
        statement, choices = _statement(caller, content.objects)
        with database.atomic():
            # Those who send it at the same moment wait here, and then find the first one's answer.
            grant = get_object_or_404(Grant.objects.select_for_update(), pk=caller.grant_id)
            batch = batches.first() or batches.create(
                grant=grant,
                correlation_id=correlation_id,
                digest=content.digest,
                receipt=_book(caller, correlation_id, statement, choices, len(content.objects)),
            )
    if batch.digest != content.digest:
        raise ApiError(409, _("This id was used for other content. Give this batch a new one."))
    if batch.receipt["status"] == "accepted":
        return JsonResponse(batch.receipt)
    causes = {f"objects.{o['index']}": o["cause"] for o in batch.receipt["objects"] if o["cause"]}
    error = ApiError(422, _("Nothing was booked. Objects refused: %d.") % len(causes), causes)
    return JsonResponse(error.body | batch.receipt, status=error.status)


@routes.add("GET /batches/{correlation_id}", Permission.WRITE, gives=Receipt)
def get_batch(request: ApiRequest, correlation_id: Path[CorrelationId]) -> JsonResponse:
    """The receipt of a batch that this token or app has sent."""
    batch = get_object_or_404(Batch, grant=request.caller.grant_id, correlation_id=correlation_id)
    return JsonResponse(batch.receipt)


def _source(index: int) -> Source:
    return Source(_FILE, index)


def _statement(caller: Caller, objects: Sequence[Any]) -> tuple[Statement, Choices]:
    statement, scope, wanted = Statement(formats={_FILE: "API"}), caller.scope(), set()
    for index, sent in enumerate(objects):
        source = _source(index)
        try:
            checked = BATCH_OBJECT.validate_python(sent)
        except pydantic.ValidationError as error:
            causes = causes_by_field(error.errors()[:_MOST_CAUSES])
            statement.problems.append(Problem(source, str(ApiError.in_fields(causes))))
            continue
        checked.demand(caller, scope)
        checked.add_to(statement, source)
        if isinstance(checked, TransactionObject) and checked.is_no_duplicate:
            wanted.add(row_key(source, 1))
    return statement, Choices(not_duplicates=wanted)


def _book(
    caller: Caller, correlation_id: str, statement: Statement, choices: Choices, count: int
) -> dict[str, Any]:
    """Gives the receipt."""
    description = _("%(name)s, batch %(id)s") % {"name": caller.name, "id": correlation_id}
    told: dict[Source, dict[str, Any]]
    try:
        outcome = book_statement(
            caller.scope(), statement, description, choices=choices, with_aftermath=False
        )
    except RowsRefusedError as error:
        status, others, remarks = "rejected", "not_applied", []
        told = {each.source: {"status": "refused", "cause": each.cause} for each in error.problems}
    else:
        status, others, remarks = "accepted", "stored", _remarks(outcome)
        told = {line.row.source: _told_of(line) for line in outcome.lines}
    unless_told = {"status": others, "transaction_id": None, "cause": None}
    return {
        "correlation_id": correlation_id,
        "status": status,
        "received": timezone.now().isoformat(timespec="seconds"),
        "objects": [{"index": n} | unless_told | told.get(_source(n), {}) for n in range(count)],
        "remarks": remarks,
    }


def _told_of(line: Line) -> dict[str, Any]:
    in_the_book = line.transaction.pk or line.booked_as or (line.twin and line.twin.pk)
    return {"status": _STATUSES[line.status], "transaction_id": in_the_book}


def _remarks(outcome: Outcome) -> list[str]:
    """With what a slip in a name would have brought about."""
    return [
        *(_("The portfolio “%s” is new.") % each.name for each in outcome.portfolios),
        *(_("The security %s is new.") % each.symbol for each in outcome.securities),
        *outcome.remarks,
    ]
