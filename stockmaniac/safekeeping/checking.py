"""What must hold for the database, for each document and for each book."""

from collections.abc import Iterator
from decimal import Decimal
from hashlib import sha256

import numpy as np
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import Exists, Max, OuterRef

from stockmaniac.accounts.models import User
from stockmaniac.documents import content
from stockmaniac.documents.models import Document
from stockmaniac.ledger import rules
from stockmaniac.ledger.cache import replay_as_stored
from stockmaniac.ledger.loading import snapshot
from stockmaniac.ledger.models import Change, Portfolio, Security, Transaction
from stockmaniac.ledger.states import logged_fields, values_in
from stockmaniac.market.stored import PackedSeries
from stockmaniac.safekeeping.copying import stored_models

Problems = Iterator[str]

_CRUMB = Decimal("1e-9")


def inventory() -> str:
    counts = {
        "account": User.objects.count(),
        "transaction": Transaction.objects.filter(deleted=False).count(),
        "document": Document.objects.count(),
    }
    return ", ".join(f"{n:,} {what}{'' if n == 1 else 's'}" for what, n in counts.items())


def database_problems() -> Problems:
    """Damage to the file, and rows that point at nothing."""
    if connection.vendor != "sqlite":
        yield from _dangling_references()
        return
    with connection.cursor() as cursor:
        for (finding,) in cursor.execute("PRAGMA integrity_check").fetchall():
            if finding != "ok":
                yield f"The database file is damaged: {' '.join(finding.split())}"
        for table, row, parent, _key in cursor.execute("PRAGMA foreign_key_check").fetchall():
            yield _dangling(table, row, parent)


def content_problems() -> Problems:
    # One state, so that what others change meanwhile is not taken for damage.
    with snapshot():
        yield from _series_problems()
        for document in Document.objects.select_related("owner").order_by("pk").iterator():
            if not _is_whole(document):
                yield f"{document.owner}: document {document.pk}, “{document}”, is damaged."
        for owner in User.objects.order_by("pk"):
            try:
                yield from (f"{owner}: {problem}" for problem in _book_problems(owner))
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                yield f"{owner}: the book holds a value that cannot be read ({error!r})."


def _dangling(table: str, row: object, parent: str) -> str:
    return f"Row {row} of {table} points at a row of {parent} that is not there."


def _dangling_references() -> Problems:
    for model in stored_models(apps):
        for field in model._meta.local_concrete_fields:
            if isinstance(parent := field.related_model, type):
                target = parent._default_manager.filter(pk=OuterRef(field.attname))
                lost = model._default_manager.exclude(**{field.attname: None}).filter(
                    ~Exists(target)
                )
                for row in lost.values_list("pk", flat=True):
                    yield _dangling(model._meta.db_table, row, parent._meta.db_table)


def _series_problems() -> Problems:
    for model in stored_models(apps):
        if issubclass(model, PackedSeries):
            for row in model._default_manager.iterator(50):
                series = row.series
                is_sound = np.isfinite(series.values).all() and (np.diff(series.days) > 0).all()
                if not is_sound or len(series.pack()) != len(row.packed):
                    yield f"The series in row {row.pk} of {row._meta.db_table} is damaged."


def _is_whole(document: Document) -> bool:
    digest = sha256()
    try:
        for piece in content.read_stored(document):
            digest.update(piece)
    except content.DamagedError:
        return False
    return digest.hexdigest() == document.checksum


def _book_problems(owner: User) -> Problems:
    yield from _transaction_problems(owner)
    for (portfolio, security), position in replay_as_stored(owner).positions.items():
        lots = position.lots
        quantity, cost = sum(lot.quantity for lot in lots.open), sum(lot.cost for lot in lots.open)
        # A cost is NaN while a rate is missing.
        if any(
            not gap.is_nan() and abs(gap) > _CRUMB
            for gap in (lots.quantity - quantity, lots.cost - cost)
        ):
            yield f"the lots of security {security} in portfolio {portfolio} do not add up."


def _transaction_problems(owner: User) -> Problems:
    portfolios = {None, *Portfolio.objects.filter(owner=owner).values_list("pk", flat=True)}
    securities = {None, *Security.objects.filter(owner=owner).values_list("pk", flat=True)}
    changes = Change.objects.filter(changeset__owner=owner, table="transaction")
    last = changes.values("row").annotate(last=Max("pk")).values("last")
    logged = dict(Change.objects.filter(pk__in=last).values_list("row", "after"))
    for each in Transaction.objects.filter(owner=owner).order_by("pk").iterator():
        name = f"transaction {each.pk} ({each.kind}, {each.day})"
        if {each.portfolio_id, each.to_portfolio_id} - portfolios or (
            {each.security_id, each.to_security_id} - securities
        ):
            yield f"{name} points outside the book."
        if (state := logged.pop(each.pk, None)) is None:
            yield f"{name} is not in the change log."
        else:
            values = values_in(Transaction, state)
            if changed := [n for n in logged_fields(Transaction) if values[n] != getattr(each, n)]:
                yield f"{name} differs from the change log in: {', '.join(changed)}."
        try:
            if not each.deleted:
                rules.check(each)
        except ValidationError as error:
            for field, messages in error.message_dict.items():
                yield f"{name}, {field}: {' '.join(messages)}"
    for row, state in logged.items():
        if state is not None:
            yield f"transaction {row} is in the change log, and missing from the book."
