"""Enter a statement into a book: all of it or nothing, and only what is new."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import PurePath

from django.core.exceptions import ValidationError
from django.db import transaction as database
from django.utils.translation import gettext as _

from stockmaniac.accounting.records import Replay
from stockmaniac.documents.limits import RefusedError
from stockmaniac.documents.storing import store
from stockmaniac.importing import openings
from stockmaniac.importing.aftermath import look_at_book
from stockmaniac.importing.arriving import Arrival
from stockmaniac.importing.balancing import Balancing
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.duplicates import hold_back_duplicates
from stockmaniac.importing.files import File
from stockmaniac.importing.outcome import Line, Outcome, Progress, Status, having_status
from stockmaniac.importing.placing import Placing
from stockmaniac.importing.problems import Problem, RowsRefusedError, Source
from stockmaniac.importing.recognising import placed_rows
from stockmaniac.importing.reconciling import Claim
from stockmaniac.importing.remembering import remember_layouts
from stockmaniac.importing.renamed import ORIGIN
from stockmaniac.importing.share_changes import settle
from stockmaniac.importing.spin_offs import SpinningOff
from stockmaniac.importing.split_evidence import Afterwards
from stockmaniac.importing.statement import Parentage, PriceRows, ShareChange, Statement
from stockmaniac.importing.transfers import join_deliveries
from stockmaniac.ledger.cache import replay_within_edit
from stockmaniac.ledger.merging import prices_for_successor
from stockmaniac.ledger.models import Security, Transaction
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


def book_statement(  # noqa: PLR0913 - all but three are options
    scope: Scope,
    statement: Statement,
    description: str,
    *,
    portfolio: str = "",
    skip_unknown: bool = False,
    dry_run: bool = False,
    with_aftermath: bool = True,
    choices: Choices = Choices(),  # noqa: B008 - frozen
    token: str = "",
    progress: Progress = lambda _done: None,
) -> Outcome:
    """`portfolio` takes the rows that name none, or all of a file that names only one.

    The aftermath is the outcome's positions, concerns and differences. It needs the book replayed.
    """
    with database.atomic() if dry_run else nullcontext():
        with editing(scope, ORIGIN, description, token=token) as edit:
            edit.is_trial = dry_run
            booking = _Booking(edit, statement, portfolio, choices, progress)
            outcome = booking.run()
            if outcome.skipped and not skip_unknown:
                raise RowsRefusedError(outcome.skipped)
        progress(0.9)
        ledger = Ledger(scope, is_trial=dry_run) if with_aftermath else None
        if dry_run:
            database.set_rollback(True)
    # The ledger has read all that it needs, so a dry run has given up the write lock by now.
    if ledger:
        look_at_book(ledger, outcome)
        booking.balancing.compare(ledger)
    if dry_run:
        # An export may have changed the settings, which the user object keeps.
        vars(scope.owner).pop("preferences", None)
        return outcome
    outcome.changeset = edit.changeset.pk if edit.changeset else None
    sequels = [sequel for arrival in booking.arrivals for sequel in arrival.incoming.sequels]
    if outcome.added and "documents" in scope.viewer.permitted:
        sequels += [partial(_keep, scope, file) for file in statement.originals]
    for sequel in sequels:
        try:
            sequel()
        except RefusedError as refusal:
            outcome.unstored.append(str(refusal))
    return outcome


def _keep(scope: Scope, file: File) -> None:
    """It is assigned to no portfolio, whose guests could then read about other accounts."""
    store(scope, PurePath(file.name).name, io.BytesIO(file.content), description=_("Imported"))


class _Booking:
    def __init__(
        self, edit: Edit, statement: Statement, portfolio: str, choices: Choices, progress: Progress
    ) -> None:
        self.edit, self.statement, self.choices, self.progress = edit, statement, choices, progress
        self.placing = Placing(edit, statement, portfolio, choices)
        self.names = self.placing.names
        self.outcome = Outcome(skipped=list(statement.problems), formats=statement.formats)
        self.outcome.mapped = {grid.file for grid, _layout in statement.layouts}
        self.remarks = self.outcome.remarks
        self.arrivals = [
            Arrival(each, edit, self.placing, self._row, self.remarks) for each in statement.exports
        ]
        self.balancing = Balancing(edit, self.placing, self._row, self.outcome)

    def run(self) -> Outcome:
        outcome = self.outcome
        self._describe_records()
        outcome.lines = placed_rows(
            self.placing, self.statement, self.choices, self._row, self.progress
        )
        for arrival in self.arrivals:
            arrival.recognise(outcome.lines)
        self.remarks.doubts += hold_back_duplicates(
            self.edit.scope, outcome.lines, self.choices.not_duplicates
        )
        new = having_status(outcome.lines, Status.NEW)
        self._replace_proposals(new)
        if self.arrivals:  # whose deliveries the user has had before them, and left as they are
            self._add_transactions(new)
        else:
            outcome.transfers, rest = join_deliveries(self.edit, new, self.choices.transfers)
            self.remarks.doubts += openings.outdated(self.edit.scope, [n.transaction for n in new])
            self._add_transactions(rest)
        self.progress(0.6)
        self.balancing.book(self.statement, self.choices)
        self._add_the_rest()
        self.names.remember()
        self.placing.accounts.remember()
        remember_layouts(self.edit.scope.owner, self.statement)
        outcome.portfolios, outcome.securities = (
            self.names.new_portfolios,
            self.names.new_securities,
        )
        outcome.accounts = {name: each for (_f, name), each in self.placing.accounts.placed.items()}
        outcome.matches, outcome.corrected = self.names.matches, self.names.corrected
        self.remarks.doubts += self.names.doubts()
        self.remarks.extend(self.statement.remarks)
        return outcome

    def _describe_records(self) -> None:
        for arrival in self.arrivals:
            arrival.prepare()
        for source, name, values in self.statement.portfolios:
            with self._row(source):
                named = self.choices.accounts.get(name, name)
                self.names.update(self.placing.named_portfolio(named, **values), values)
        for source, identity, values in self.statement.securities:
            with self._row(source):
                if not self.names.former(identity):
                    with_name = identity._replace(name=identity.name or values.get("name", ""))
                    self.names.describe(self.placing.security(with_name, **values), values)

    def _add_the_rest(self) -> None:
        for count, prices in enumerate(self.statement.prices):
            self.progress(0.6 + 0.2 * count / len(self.statement.prices))
            with self._row(prices.source):
                self._add_prices(prices)
        for source, base, quote, series in self.statement.rates:
            with self._row(source):
                self.outcome.rates += self.edit.set_rates(base, quote, series)
        for source, book in self.statement.additions:
            with self._row(source), database.atomic():
                self.remarks.facts += filter(None, [book(self.edit, self.names)])
        for arrival in self.arrivals:
            arrival.finish(self.outcome)

    def _replace_proposals(self, new: list[Line]) -> None:
        if count := replace_accepted(self.edit, [each.transaction for each in new]):
            text = _("Imported rows took the place of those booked from proposals: %d.")
            self.remarks.facts.append(text % count)

    def _add_transactions(self, new: list[Line]) -> None:
        # A change of shares is settled by what the book holds just before it.
        waiting, new = [], sorted(new, key=lambda each: each.transaction.day)
        for done, line in enumerate(new, 1):
            row = line.row
            if row.change is None and row.parentage is None:
                waiting.append(line.transaction)
                continue
            self._write(waiting, checked=True)
            waiting = []
            with self._row(row.source):
                if row.change:
                    self._change_shares(line, row.change, new[done:])
                elif row.parentage:
                    self._spin_off(line, row.parentage)
        self._write(waiting, checked=True)

    def _change_shares(self, line: Line, change: ShareChange, rest: list[Line]) -> None:
        old = new = self.placing.security(line.row.security)
        if change.successor:
            new = self.placing.successor(change.successor, old)
        later = Afterwards(
            [each for each in rest if each.position == line.position],
            self._claims_about(line, old),
        )
        settled = settle(self._replay(), line, (old, new), later, self.choices)
        self._write(settled.transactions)
        line.instead = settled.transactions[0]
        self.names.hand_over_symbol(old, new, change.successor.symbol)
        self.remarks.doubts += filter(None, [settled.remark])
        self.outcome.splits += filter(None, [settled.proposal])

    def _claims_about(self, line: Line, security: Security) -> list[Claim]:
        """The typed ones last, since they take the place of the others."""
        claims = [
            (self.placing.typed_claim if stated.is_typed else self.placing.claim)(stated)
            for stated in (*self.statement.stated, *self.choices.holdings)
            if stated.security and self.names.find(stated.security) == security
        ]
        return [each for each in claims if each.portfolio.pk == line.transaction.portfolio_id]

    def _spin_off(self, line: Line, parentage: Parentage) -> None:
        portfolio = self.placing.portfolio(line.row.source, line.row.portfolio)
        spinning = SpinningOff(self._replay(), self.names, portfolio, line.transaction)
        spin_off, line.instead = spinning.settle(parentage, self.choices.spin_offs)
        self._write([line.instead])
        self.outcome.spin_offs.append(spin_off)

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

    def _write(self, transactions: list[Transaction], *, checked: bool = False) -> None:
        self.edit.add_transactions(transactions, checked=checked)
        self.outcome.added += len(transactions)

    def _replay(self) -> Replay:
        return replay_within_edit(self.edit.scope.owner)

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
