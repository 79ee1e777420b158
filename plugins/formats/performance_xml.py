"""Portfolio Performance's own file, saved as XML or as zipped XML."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from xml.etree.ElementTree import Element

from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import parse_time
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.markup import root_tag
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.rows import RowError, unknown_type
from stockmaniac.importing.statement import NO_SECURITY, Statement
from stockmaniac.plugins.formats.performance_categories import read_taxonomies
from stockmaniac.plugins.formats.performance_csv import Type, events_of
from stockmaniac.plugins.formats.performance_graph import Graph, day_of, scaled
from stockmaniac.plugins.formats.performance_securities import Securities


def read(file: File, said: Conventions, statement: Statement) -> bool:
    if file.content.startswith((b"PORTFOLIO", b"PPPBV1")):
        cause = _(
            "This Portfolio Performance file is binary or has a password. Save it there as XML."
        )
        raise UnreadableFileError(file.name, cause)
    if root_tag(file) != "client":
        return False
    graph = Graph(file)
    origin = Origin("Portfolio Performance", restated=_last_day(graph), is_tracker=True)
    journal = Journal(origin, file, said, statement)
    securities = Securities(graph, journal)
    _Client(graph, journal, securities).read()
    read_taxonomies(graph, journal, securities.identities)
    return journal.close()


def _last_day(graph: Graph) -> date:
    """The program restates trades and prices at each split, but none after it last had the file."""
    texts = {
        (node.text or "")[:10] for tag in ("date", "updatedAt") for node in graph.root.iter(tag)
    }
    texts |= {node.get("t", "") for tag in ("price", "latest") for node in graph.root.iter(tag)}
    today = timezone.localdate()
    for text in sorted(texts, reverse=True):
        with suppress(RowError):
            return min(day_of(text), today)
    return today


class _Client:
    """Each securities account becomes a portfolio, with the cash accounts that it draws on."""

    def __init__(self, graph: Graph, journal: Journal, securities: Securities) -> None:
        self.graph, self.journal, self.securities = graph, journal, securities
        self.depots = graph.members(graph.root, "portfolios")
        self.accounts = graph.members(graph.root, "accounts")
        self.homes: dict[Element | None, str] = {}
        self.holders: dict[Element | None, list[str]] = defaultdict(list)
        for depot in self.depots:
            self._name(depot)
            self.homes.setdefault(graph.child(depot, "referenceAccount"), self.homes[depot])
        for depot in self.depots:
            for booking in graph.members(depot, "transactions"):
                self.holders[graph.child(booking, "security")].append(self.homes[depot])
                self.homes.setdefault(
                    graph.child(graph.child(booking, "crossEntry"), "account"), self.homes[depot]
                )
        for account in self.accounts:
            if account not in self.homes:
                self._name(account)

    def read(self) -> None:
        self.journal.statement.with_cash.update(map(self.journal.portfolio, self.homes.values()))
        events: list[Event] = []
        for owner in (*self.accounts, *self.depots):
            for booking in self.graph.members(owner, "transactions"):
                with self.journal.reading(self.graph.source(booking)):
                    events += self._events(owner, booking)
        # Its lists have no order, so within a day shares arrive before they leave.
        self.journal.events += sorted(
            events,
            key=lambda event: (event.day, event.quantity < 0, event.action is Action.TRANSFER),
        )

    def _name(self, owner: Element) -> None:
        stem = name = self.graph.text(owner, "name")[:90] or self.journal.origin.name
        taken, number = {each.casefold() for each in self.homes.values()}, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem} {number}"
        self.homes[owner] = name

    def _events(self, owner: Element, node: Element) -> list[Event]:
        name = self.graph.text(node, "type")
        if name not in Type.__members__:
            raise unknown_type(name)
        kind, booking = Type[name], self._booking(owner, node)
        cross, is_cash = self.graph.child(node, "crossEntry"), owner in self.accounts
        # These are stored on both sides, and booked from one.
        if cross is not None and (
            kind is Type.TRANSFER_IN or (is_cash and kind in {Type.BUY, Type.SELL})
        ):
            return []
        if cross is not None and kind is Type.TRANSFER_OUT:
            return [self._transfer(booking, cross)]
        payer = booking.account
        if is_cash:
            holders = self.holders[self.graph.child(node, "security")] if booking.security else []
            booking.account = payer if payer in holders or not holders else holders[0]
        elif cross is not None:
            payer = self.homes.get(self.graph.child(cross, "account"), payer)
        events = list(events_of(kind, booking))
        return events + self._settlement(events[0], payer)

    def _settlement(self, event: Event, payer: str) -> list[Event]:
        """Where the cash account belongs to another portfolio, the money passes between the two."""
        if payer == event.account or not event.cash:
            return []
        sender, receiver = (payer, event.account) if event.cash < 0 else (event.account, payer)
        return [
            Event(
                event.source,
                Action.TRANSFER,
                event.day,
                event.currency,
                cash=-abs(event.cash),
                account=sender,
                to_account=receiver,
                reference=event.reference,
            )
        ]

    def _transfer(self, booking: Event, cross: Element) -> Event:
        receiver = self.graph.child(cross, "portfolioTo" if booking.security else "accountTo")
        if receiver is None or receiver not in self.homes:
            raise RowError(_("The other side of this transfer is not in the file."))
        transfer = replace(
            booking,
            action=Action.TRANSFER,
            to_account=self.homes[receiver],
            worth=None,
            price_currency="",
        )
        if booking.security:
            return transfer
        transfer.cash, arrival = -(booking.cash or ZERO), self.graph.child(cross, "transactionTo")
        if (currency := self._currency(receiver, arrival)) != booking.currency:
            transfer.worth, transfer.price_currency = (
                scaled(self.graph.text(arrival, "amount")),
                currency,
            )
        if transfer.to_account == transfer.account:
            transfer.action, transfer.to_account = (
                Action.EXCHANGE if transfer.worth else Action.INTERNAL,
                "",
            )
        return transfer

    def _booking(self, owner: Element, node: Element) -> Event:
        text = partial(self.graph.text, node)
        booking = Event(
            self.graph.source(node),
            Action.INTERNAL,
            day_of(text("date")),
            self._currency(owner, node),
            self.securities.identities.get(self.graph.child(node, "security"), NO_SECURITY),
            scaled(text("shares"), self.graph.share_places),
            cash=scaled(text("amount")),
            fee=scaled(text("fees")),
            tax=scaled(text("taxes")),
            account=self.homes[owner],
            note=text("note"),
            # A split rewrites the shares, but never the amount.
            reference=text("uuid") or text("amount"),
        )
        with suppress(ValueError):
            booking.time = None if "T00:00" in text("date") else parse_time(text("date"))
        for unit in self.graph.members(node, "units"):
            amount, foreign = self.graph.child(unit, "amount"), self.graph.child(unit, "forex")
            if unit.get("type") == "GROSS_VALUE" and foreign is not None:
                booking.worth, booking.price_currency = (
                    scaled(foreign.get("amount")),
                    foreign.get("currency", ""),
                )
            elif unit.get("type") == "FEE" and amount is not None:
                booking.fee += scaled(amount.get("amount"))
            elif unit.get("type") == "TAX" and amount is not None:
                booking.tax += scaled(amount.get("amount"))
        return booking

    def _currency(self, owner: Element, node: Element | None) -> str:
        stated = self.graph.text(node, "currencyCode") or self.graph.text(owner, "currencyCode")
        return stated or self.securities.base_currency
