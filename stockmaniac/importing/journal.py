"""The frame of a broker's or tracker's format: rows become events, and events a statement.

Every row ends as a record, a problem, or a line that is named as having nothing to book.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import DELIVERIES, TRADES, Kind
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Cells, Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.pairing import grouped, paired
from stockmaniac.importing.problems import Problem, Source
from stockmaniac.importing.rows import NothingToBook, Row, RowError
from stockmaniac.importing.statement import (
    NO_SECURITY,
    Format,
    PriceRows,
    Stated,
    Statement,
    TransactionRow,
    is_newest_first,
)
from stockmaniac.importing.tables import IsHeader, Table, read_sections
from stockmaniac.importing.translating import fields_of
from stockmaniac.ledger.rules import LONGEST_NOTE

_WITHOUT_SECURITY = {Kind.DEPOSIT, Kind.WITHDRAWAL, Kind.EXCHANGE}
_COUNTING_SHARES = {*TRADES, *DELIVERIES, Kind.TRANSFER}

Reader = Callable[[Row], Iterable[Event]]


@dataclass(frozen=True)
class Origin:
    """The habits of whoever wrote a file."""

    name: str
    usual: Conventions = Conventions()  # noqa: RUF009 - a tuple
    """How it writes numbers and days. What a file shows of itself beats this."""
    newest_first: bool = False
    """Decides where a file's days do not."""
    restated: date | None = AS_TRADED
    """Through which day its rows allow for splits. None leaves that to be judged."""
    is_tracker: bool = False
    """Then accounts have the user's own names, which need nothing before them."""
    is_binding: bool = False
    """Then the positions and balances that it states are not compared, but brought about."""


class Journal:
    def __init__(self, origin: Origin, file: File, said: Conventions, statement: Statement) -> None:
        self.origin, self.statement = origin, statement
        self.events: list[Event] = []
        self._said = said
        self._passed_over: dict[tuple[str, str], list[int]] = defaultdict(list)
        statement.formats[file.name] = origin.name

    def rows(
        self, table: Table, numbers: Collection[str] = (), money: Collection[str] = ()
    ) -> list[Row]:
        """The table's rows, without the sentences among them. The options are those of `Cells`."""
        usual = self.origin.usual
        rows = Row.all_of(
            Cells(table, self._said, numbers or table.columns, (), usual=usual, money=money)
        )
        self.statement.problems += table.problems
        prose = {row for row in rows if _is_prose(row)}
        self._passed_over[table.file, _("totals or comments")] += table.asides
        self.pass_over(prose, _("totals or comments"))
        return [row for row in rows if row not in prose]

    def pass_over(self, rows: Iterable[Row], reason: str) -> None:
        for row in rows:
            self._passed_over[row.source.file, reason].append(row.source.line or 0)

    def read(self, rows: Iterable[Row], reader: Reader) -> None:
        for row in rows:
            count = len(self.events)
            with self.reading(row.source):
                try:
                    self.events.extend(reader(row))
                except (RowError, ArithmeticError):
                    del self.events[count:]
                    raise

    @contextmanager
    def reading(self, source: Source) -> Iterator[None]:
        """Note what is wrong with a row, or why it books nothing, and go on."""
        try:
            yield
        except NothingToBook as reason:
            self._passed_over[source.file, str(reason)].append(source.line or 0)
        except RowError as cause:
            self.statement.problems.append(Problem(source, str(cause)))
        except ArithmeticError:
            self.statement.problems.append(Problem(source, _("Its numbers are out of range.")))

    def close(self) -> bool:
        """Add everything to the statement. True, as a format answers for a file of its own."""
        events = self.events
        if is_newest_first([each.day for each in events], usually=self.origin.newest_first):
            events = events[::-1]
        events = sorted(events, key=lambda each: each.day)
        self._describe_securities(events)
        self._state([e for e in events if e.action in {Action.HOLDING, Action.BALANCE}])
        for event in paired(events):
            if event.action not in {Action.HOLDING, Action.BALANCE}:
                with self.reading(event.source):
                    self._add(event)
        for (file, reason), lines in self._passed_over.items():
            self.statement.pass_over(file, sorted(set(lines)), reason)
        return True

    def portfolio(self, account: str) -> str:
        if account and self.origin.is_tracker:
            return account[:100]
        return f"{self.origin.name} {account}".strip()[:100]

    def _add(self, event: Event) -> None:
        if event.action is Action.CURRENCY_LEG and event.cash:
            remark = _("%s: this exchange lacks its other side, so it is booked as a payment.")
            self.statement.remarks.doubts.append(remark % (event.source,))
        fields = fields_of(event)
        if "note" in fields:
            fields["note"] = fields["note"][:LONGEST_NOTE]
        if self.origin.restated and event.security and fields["kind"] in _COUNTING_SHARES:
            fields["restated"] = self.origin.restated
        self.statement.transactions.append(
            TransactionRow(
                event.source,
                "" if fields["kind"] is Kind.SPLIT else self.portfolio(event.account),
                event.to_account and self.portfolio(event.to_account),
                NO_SECURITY if fields["kind"] in _WITHOUT_SECURITY else event.security,
                fields,
                event.reference,
                change=event.change,
                multiplier=event.multiplier,
                is_undated=event.is_undated,
                only_with_cash=event.only_with_cash,
                parentage=event.parentage if event.quantity > 0 and not event.cash else None,
                may_go_short=event.may_go_short,
                as_written={"fee": event.fee_as_written} if event.fee_as_written else None,
            )
        )

    def _describe_securities(self, events: list[Event]) -> None:
        for event in sorted(events, key=lambda each: not each.price):
            terms: dict[str, Any] = {}
            if event.price or event.price_currency:
                terms["currency"] = event.price_currency or event.currency
            if event.multiplier != 1:
                terms["multiplier"] = event.multiplier
            if event.security and terms:
                self.statement.terms.append((event.security, terms))

    def _state(self, events: list[Event]) -> None:
        """Of mere statements the last counts."""
        subjects = grouped(events, lambda e: (e.position, e.security or e.currency, e.action))
        for group in subjects.values():
            days = list(grouped(group, lambda e: e.day).values())
            self.statement.stated += map(
                self._stated, days if self.origin.is_binding else days[-1:]
            )
            if closes := {e.day: float(e.price) for e in group if e.price and e.price > 0}:
                last, series = group[-1], Series.from_dates(closes)
                self.statement.prices.append(
                    PriceRows(
                        last.source, last.security, series, self.origin.restated, last.currency
                    )
                )

    def _stated(self, same_day: list[Event]) -> Stated:
        last = same_day[-1]
        amount = sum(e.quantity for e in same_day) if last.security else last.cash
        return Stated(
            last.source,
            self.portfolio(last.account),
            last.day,
            last.security,
            last.currency,
            Decimal(amount or 0),
            last.price,
            self.origin.is_binding,
        )


def table_format(
    origin: Origin,
    is_header: IsHeader,
    reader: Reader,
    review: Callable[[list[Event]], list[Event]] = list,
    rows_of: Callable[[Journal, Table], list[Row]] = Journal.rows,
) -> Format:
    """A format whose rows are read one by one. `review` may then look at them together."""

    def read(file: File, said: Conventions, statement: Statement) -> bool:
        tables = read_sections(file, is_header)
        if not tables:
            return False
        journal = Journal(origin, file, said, statement)
        for table in tables:
            journal.read(rows_of(journal, table), reader)
        journal.events = review(journal.events)
        return journal.close()

    return read


def _is_prose(row: Row) -> bool:
    first, *others = row.headings
    return row[first][:1].isalpha() and " " in row[first] and not any(row[name] for name in others)
