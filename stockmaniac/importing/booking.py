"""Enter a statement into a book: all of it or nothing, and only what is new."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction as database
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.records import Replay
from stockmaniac.importing.fingerprints import Fingerprints
from stockmaniac.importing.placing import Placing
from stockmaniac.importing.problems import Problem, RowsRefusedError, Source
from stockmaniac.importing.reconciling import Claim, Difference, differences
from stockmaniac.importing.share_changes import settle
from stockmaniac.importing.statement import PriceRows, ShareChange, Statement, TransactionRow
from stockmaniac.ledger import rules
from stockmaniac.ledger.attention import Concern, concerns
from stockmaniac.ledger.cache import replay_as_stored
from stockmaniac.ledger.merging import prices_for_successor
from stockmaniac.ledger.models import Portfolio, Security, Transaction
from stockmaniac.ledger.proposals import replace_accepted
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit, editing

# The columns that hold these fields.
_COLUMN_NAMES = {
    "day": "date",
    "kind": "type",
    "security": "symbol",
    "ratio": "quantity",
    "to_security": "to_symbol",
}


@dataclass
class Outcome:
    """What an import did, or in a dry run would do."""

    added: int = 0
    already_there: int = 0
    deleted_earlier: int = 0
    prices: int = 0
    rates: int = 0
    portfolios: list[Portfolio] = field(default_factory=list)
    securities: list[Security] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    formats: dict[str, str] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    """The positions and balances that the files state."""
    differences: list[Difference] = field(default_factory=list)


def book_statement(
    scope: Scope,
    statement: Statement,
    description: str,
    *,
    portfolio: str = "",
    skip_unknown: bool = False,
    dry_run: bool = False,
) -> Outcome:
    """`portfolio` takes the rows that name none, or all of a file that names only one."""
    with database.atomic() if dry_run else nullcontext():
        with editing(scope, "import", description) as edit:
            outcome = _Booking(edit, statement, portfolio).run()
            if outcome.skipped and not skip_unknown:
                raise RowsRefusedError(outcome.skipped)
        ledger = Ledger(scope)
        outcome.concerns = concerns(ledger, ledger.holdings(scope.viewer.today))
        outcome.differences = differences(
            ledger.records.replay, outcome.claims, ledger.securities.values()
        )
        if dry_run:
            database.set_rollback(True)
    return outcome


class _New(NamedTuple):
    row: TransactionRow
    transaction: Transaction


class _Booking:
    def __init__(self, edit: Edit, statement: Statement, portfolio: str) -> None:
        self.edit = edit
        self.statement = statement
        self.placing = Placing(edit, statement, portfolio)
        self.names = self.placing.names
        self.outcome = Outcome(skipped=list(statement.problems), formats=statement.formats)

    def run(self) -> Outcome:
        for source, name, values in self.statement.portfolios:
            with self._row(source):
                self.names.update(self.placing.named_portfolio(name, **values), values)
        for source, identity, values in self.statement.securities:
            with self._row(source):
                if not self.names.former(identity):
                    self.names.update(self.placing.security(identity, **values), values)
        new = self._new_transactions()
        self._replace_proposals(new)
        self._add_transactions(new)
        self._add_claims()
        for prices in self.statement.prices:
            with self._row(prices.source):
                self._add_prices(prices)
        for source, base, quote, series in self.statement.rates:
            with self._row(source):
                self.outcome.rates += self.edit.set_rates(base, quote, series)
        for source, book in self.statement.additions:
            with self._row(source), database.atomic():
                self.names.remarks += filter(None, [book(self.edit, self.names)])
        self.outcome.portfolios = self.names.new_portfolios
        self.outcome.securities = self.names.new_securities
        self.outcome.remarks = self.statement.remarks + self.names.remarks
        return self.outcome

    def _new_transactions(self) -> list[_New]:
        imported = Transaction.objects.filter(owner=self.edit.scope.owner).exclude(fingerprint="")
        is_deleted = dict(imported.values_list("fingerprint", "deleted"))
        fingerprints, new = Fingerprints(self.names.former_ids()), []
        for row in self.statement.transactions:
            with self._row(row.source):
                if not self.placing.applies(row):
                    continue
                transaction = self.placing.transaction(row)
                fingerprint = fingerprints.of(transaction, row, is_deleted)
                if transaction.kind == Kind.SPLIT:
                    transaction.portfolio_id = None
                rules.check(transaction)
                if fingerprint not in is_deleted:
                    transaction.fingerprint, is_deleted[fingerprint] = fingerprint, False
                    new.append(_New(row, transaction))
                elif is_deleted[fingerprint]:
                    self.outcome.deleted_earlier += 1
                else:
                    self.outcome.already_there += 1
        return new

    def _replace_proposals(self, new: list[_New]) -> None:
        if count := replace_accepted(self.edit, [each.transaction for each in new]):
            text = _("Imported rows took the place of those booked from proposals: %d.")
            self.names.remarks.append(text % count)

    def _add_transactions(self, new: list[_New]) -> None:
        # A change of shares is settled by what the book holds just before it.
        waiting = []
        for row, transaction in sorted(new, key=lambda each: each.transaction.day):
            if row.change is None:
                waiting.append(transaction)
                continue
            self._write(waiting)
            waiting = []
            with self._row(row.source):
                self._change_shares(row, row.change, transaction)
        self._write(waiting)

    def _change_shares(
        self, row: TransactionRow, change: ShareChange, delivery: Transaction
    ) -> None:
        old = new = self.placing.security(row.security)
        if change.successor:
            new = self.placing.successor(change.successor, old)
        settled = settle(self._replay(), delivery, change, old, new)
        self._write(settled.transactions)
        self.names.hand_over_symbol(old, new, change.successor.symbol)
        self.names.remarks += filter(None, [settled.remark])

    def _add_claims(self) -> None:
        for stated in self.statement.stated:
            with self._row(stated.source):
                self.outcome.claims.append(self.placing.claim(stated))
        binding = [claim for claim in self.outcome.claims if claim.stated.is_binding]
        binding.sort(key=lambda claim: claim.stated.day)
        for _day, claims in groupby(binding, lambda claim: claim.stated.day):
            book = self._replay()
            for claim in claims:
                with self._row(claim.stated.source):
                    self._write(list(filter(None, [claim.remedy(book)])))

    def _add_prices(self, prices: PriceRows) -> None:
        security = (
            self.placing.security(prices.security)
            if prices.currency
            else self.names.security(prices.security)
        )
        former, series = self.names.former(prices.security), prices.series
        currency = prices.currency or (former or security).currency
        if former or currency != security.currency:
            series = prices_for_successor(security, series, currency)
        self.outcome.prices += self.edit.set_prices(security, series, prices.restated)

    def _write(self, transactions: list[Transaction]) -> None:
        self.edit.add_transactions(transactions)
        self.outcome.added += len(transactions)

    def _replay(self) -> Replay:
        return replay_as_stored(self.edit.scope.owner)

    @contextmanager
    def _row(self, source: Source) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            by_field = getattr(error, "message_dict", None) or {"": error.messages}
            cause = " ".join(
                f"{_COLUMN_NAMES.get(name, name)}: {messages[0]}" if name else messages[0]
                for name, messages in by_field.items()
            )
            self.outcome.skipped.append(Problem(source, cause))
