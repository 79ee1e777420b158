"""Enter a statement into a book: all of it or nothing, and only what is new."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from django.core.exceptions import ValidationError
from django.db import transaction as database
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.importing.fingerprints import Fingerprints
from stockmaniac.importing.matching import Names
from stockmaniac.importing.problems import Problem, RowsRefusedError, Source
from stockmaniac.importing.statement import Identity, Statement, TransactionRow
from stockmaniac.ledger import rules
from stockmaniac.ledger.attention import Concern, concerns
from stockmaniac.ledger.merging import prices_for_successor
from stockmaniac.ledger.models import Portfolio, Security, Transaction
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


def book_statement(
    scope: Scope,
    statement: Statement,
    description: str,
    *,
    portfolio: str = "",
    skip_unknown: bool = False,
    dry_run: bool = False,
) -> Outcome:
    """`portfolio` takes the rows that name none, or all rows if they name only one."""
    with database.atomic() if dry_run else nullcontext():
        with editing(scope, "import", description) as edit:
            outcome = _Booking(edit, statement, portfolio).run()
            if outcome.skipped and not skip_unknown:
                raise RowsRefusedError(outcome.skipped)
        ledger = Ledger(scope)
        outcome.concerns = concerns(ledger, ledger.holdings(scope.viewer.today))
        if dry_run:
            database.set_rollback(True)
    return outcome


class _Booking:
    def __init__(self, edit: Edit, statement: Statement, portfolio: str) -> None:
        self.edit = edit
        self.statement = statement
        self.names = Names(edit)
        self.outcome = Outcome(skipped=list(statement.problems))
        named = {
            name.casefold()
            for row in statement.transactions
            for name in (row.portfolio, row.to_portfolio)
        }
        self.forced_portfolio = portfolio if len(named - {""}) <= 1 else ""
        self.default_portfolio = portfolio or _("Imported")
        self.funded = {
            (row.to_portfolio or self._portfolio_name(row)).casefold()
            for row in statement.transactions
            if row.values["kind"] is Kind.DEPOSIT or (row.to_portfolio and not row.security)
        }

    def run(self) -> Outcome:
        for source, name, values in self.statement.portfolios:
            with self._row(source):
                self.names.update(self._portfolio(name, **values), values)
        for source, identity, values in self.statement.securities:
            with self._row(source):
                defaults = {"currency": self._first_currency(identity)} | values
                if not self.names.former(identity):
                    self.names.update(self.names.security(identity, **defaults), values)
        self._add_transactions()
        for source, identity, series, restated in self.statement.prices:
            with self._row(source):
                security, prices = self.names.security(identity), series
                if former := self.names.former(identity):
                    prices = prices_for_successor(security, series, former.currency)
                self.outcome.prices += self.edit.set_prices(security, prices, restated)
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

    def _add_transactions(self) -> None:
        imported = Transaction.objects.filter(owner=self.edit.scope.owner).exclude(fingerprint="")
        is_deleted = dict(imported.values_list("fingerprint", "deleted"))
        fingerprints, new = Fingerprints(self.names.former_ids()), []
        for row in self.statement.transactions:
            with self._row(row.source):
                transaction = self._transaction(row)
                fingerprint = fingerprints.of(
                    transaction, row.source.file, row.reference, is_deleted
                )
                if transaction.kind == Kind.SPLIT:
                    transaction.portfolio_id = None
                rules.check(transaction)
                if fingerprint not in is_deleted:
                    transaction.fingerprint, is_deleted[fingerprint] = fingerprint, False
                    new.append(transaction)
                elif is_deleted[fingerprint]:
                    self.outcome.deleted_earlier += 1
                else:
                    self.outcome.already_there += 1
        self.edit.add_transactions(new)
        self.outcome.added = len(new)

    def _transaction(self, row: TransactionRow) -> Transaction:
        transaction = Transaction(**row.values)
        is_split = transaction.kind == Kind.SPLIT
        if row.portfolio or not is_split:
            transaction.portfolio_id = self._portfolio(self._portfolio_name(row)).pk
        if row.to_portfolio:
            transaction.to_portfolio_id = self._portfolio(row.to_portfolio).pk
        currency = self.edit.scope.owner.base_currency
        if row.security:
            security = self.names.security(
                row.security, currency=self._first_currency(row.security)
            )
            transaction.security_id, currency = security.pk, security.currency
        if row.to_security:
            its_currency = self._currencies.get(row.to_security, currency)
            transaction.to_security_id = self.names.security(
                row.to_security, currency=its_currency
            ).pk
        transaction.currency = "" if is_split else transaction.currency or currency
        # Files sign what leaves; here the type says the direction.
        if transaction.settled is not None:
            transaction.settled = abs(transaction.settled) or None
        return transaction

    def _first_currency(self, identity: Identity) -> str:
        """For a new security: that of its first trade, else of any row, else the base currency."""
        return self._currencies.get(identity) or self.edit.scope.owner.base_currency

    @cached_property
    def _currencies(self) -> dict[Identity, str]:
        rows = [row for row in self.statement.transactions if "currency" in row.values]
        rows.sort(key=lambda row: "price" not in row.values)
        return {
            identity: row.values["currency"]
            for row in reversed(rows)
            for identity in (
                row.security,
                Identity(row.security.symbol),
                Identity(isin=row.security.isin),
            )
        }

    def _portfolio(self, name: str, **values: object) -> Portfolio:
        return self.names.portfolio(
            name, **{"tracks_cash": name.casefold() in self.funded} | values
        )

    def _portfolio_name(self, row: TransactionRow) -> str:
        return self.forced_portfolio or row.portfolio or self.default_portfolio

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
