"""Make each row a transaction, and know those that were imported before."""

from collections.abc import Iterator
from functools import cache

from stockmaniac.accounting.entries import Kind
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.fingerprints import Fingerprints
from stockmaniac.importing.outcome import Line, Progress, Status, row_key
from stockmaniac.importing.placing import Placing
from stockmaniac.importing.problems import Guard, Source
from stockmaniac.importing.statement import Statement
from stockmaniac.ledger import rules
from stockmaniac.ledger.loading import rows_at_once
from stockmaniac.ledger.models import Transaction

_ROWS_A_REPORT = 500
_SHARE_OF_THE_WORK = 0.4


def placed_rows(
    placing: Placing, statement: Statement, choices: Choices, guard: Guard, progress: Progress
) -> Iterator[Line]:
    imported = Transaction.objects.filter(owner=placing.owner).exclude(fingerprint="")
    known: dict[str, tuple[Status, int | None]] = {
        fingerprint: (Status.DELETED if deleted else Status.KNOWN, pk)
        for fingerprint, pk, deleted in rows_at_once(imported, "fingerprint", "pk", "deleted")
    }
    fingerprints, format_of = Fingerprints(placing.names.former_ids()), cache(statement.format_of)
    numbers: dict[Source, int] = {}
    for count, row in enumerate(statement.transactions):
        if not count % _ROWS_A_REPORT:
            progress(_SHARE_OF_THE_WORK * count / len(statement.transactions))
        number = numbers[row.source] = numbers.get(row.source, 0) + 1
        if choices.skipped and row_key(row.source, number) in choices.skipped:
            yield Line(row, number, Transaction(), Status.SKIPPED)
            continue
        with guard(row.source):
            if not placing.applies(row):
                continue
            transaction = placing.transaction(row)
            transaction.fingerprint = fingerprints.of(transaction, row, known)
            transaction.imported_from = format_of(row.source.file)[:60]
            if transaction.kind == Kind.SPLIT:
                transaction.portfolio_id = None
            rules.check(transaction)
            status, pk = known.get(transaction.fingerprint, (Status.NEW, None))
            known.setdefault(transaction.fingerprint, (Status.KNOWN, None))
            yield Line(row, number, transaction, status, booked_as=pk)
