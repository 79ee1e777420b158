"""Make each row a transaction, and know those that were imported before."""

from collections.abc import Iterator
from functools import cache

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounts.models import User
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.fingerprints import Fingerprints
from stockmaniac.importing.outcome import Line, Progress, Status, row_key
from stockmaniac.importing.placing import Placing
from stockmaniac.importing.problems import Guard, Source
from stockmaniac.importing.statement import Statement
from stockmaniac.ledger import rules
from stockmaniac.ledger.loading import MOST_KEYS_A_QUERY, rows_at_once
from stockmaniac.ledger.models import Transaction

_ROWS_A_REPORT = 500
_SHARE_OF_THE_WORK = 0.4


def placed_rows(
    placing: Placing, statement: Statement, choices: Choices, guard: Guard, progress: Progress
) -> list[Line]:
    placed = list(_placed(placing, statement, choices, guard, progress))
    known = _imported_before(placing.owner, [each for _line, own in placed for each in own])
    for line, fingerprints in placed:
        if fingerprints:
            fingerprint = next((each for each in fingerprints if each in known), fingerprints[0])
            line.transaction.fingerprint = fingerprint
            line.status, line.booked_as = known.get(fingerprint, (Status.NEW, None))
            known.setdefault(fingerprint, (Status.KNOWN, None))
    return [line for line, _fingerprints in placed]


def _placed(
    placing: Placing, statement: Statement, choices: Choices, guard: Guard, progress: Progress
) -> Iterator[tuple[Line, list[str]]]:
    """Each line with its possible fingerprints. A skipped one has none."""
    fingerprints, format_of = Fingerprints(placing.names.former_ids()), cache(statement.format_of)
    numbers: dict[Source, int] = {}
    for count, row in enumerate(statement.transactions):
        if not count % _ROWS_A_REPORT:
            progress(_SHARE_OF_THE_WORK * count / len(statement.transactions))
        number = numbers[row.source] = numbers.get(row.source, 0) + 1
        if choices.skipped and row_key(row.source, number) in choices.skipped:
            yield Line(row, number, Transaction(), Status.SKIPPED), []
            continue
        with guard(row.source):
            if not placing.applies(row):
                continue
            transaction = placing.transaction(row)
            possible = fingerprints.of(transaction, row)
            transaction.imported_from = format_of(row.source.file)[:60]
            if transaction.kind == Kind.SPLIT:
                transaction.portfolio_id = None
            rules.check(transaction)
            yield Line(row, number, transaction), possible


def _imported_before(owner: User, wanted: list[str]) -> dict[str, tuple[Status, int | None]]:
    """By fingerprint, at least for those wanted."""
    imported = Transaction.objects.filter(owner=owner).exclude(fingerprint="")
    if len(wanted) <= MOST_KEYS_A_QUERY:
        imported = imported.filter(fingerprint__in=wanted or [""])
    return {
        fingerprint: (Status.DELETED if deleted else Status.KNOWN, pk)
        for fingerprint, pk, deleted in rows_at_once(imported, "fingerprint", "pk", "deleted")
    }
