"""The securities in Portfolio Performance's XML, with their prices and splits."""

from datetime import date
from xml.etree.ElementTree import Element

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Journal
from stockmaniac.importing.rows import ISIN, NothingToBook, RowError
from stockmaniac.importing.statement import Identity, PriceRows, RateRows, SecurityRow
from stockmaniac.notation.numbers import POINT
from stockmaniac.plugins.formats.performance_graph import Graph, day_of


class Securities:
    def __init__(self, graph: Graph, journal: Journal) -> None:
        self.graph, self.journal, self.statement = graph, journal, journal.statement
        # Until it knew of currencies, the program took everything for euros.
        self.base_currency = graph.text(graph.root, "baseCurrency") or "EUR"
        self.identities: dict[Element | None, Identity] = {}
        self._taken: set[str] = set()
        for node in graph.members(graph.root, "securities"):
            with journal.reading(graph.source(node)):
                self._read(node)

    def _read(self, node: Element) -> None:
        source, currency = self.graph.source(node), self.graph.text(node, "currencyCode")
        if target := self.graph.text(node, "targetCurrencyCode"):
            self.statement.rates.append(RateRows(source, currency, target, self._prices(node)))
            return
        if not currency and self.graph.text(self.graph.root, "baseCurrency"):
            raise NothingToBook(_("an index without a currency"))
        currency = currency or self.base_currency
        identity = self.identities[node] = self._identity(node)
        self.statement.terms.append((identity, {"currency": currency}))
        self.statement.securities.append(SecurityRow(source, identity, {}))
        if len(prices := self._prices(node)):
            self.statement.prices.append(
                PriceRows(source, identity, prices, self.journal.origin.restated, currency)
            )
        for event in self.graph.members(node, "events"):
            if self.graph.text(event, "type") == "STOCK_SPLIT":
                with self.journal.reading(self.graph.source(event)):
                    self._split(event, identity)

    def _identity(self, node: Element) -> Identity:
        """Two of its securities may share a ticker or an ISIN, and must stay two."""
        symbol, isin, name = (
            self.graph.text(node, tag) for tag in ("tickerSymbol", "isin", "name")
        )
        isin = (
            isin.upper() if ISIN.fullmatch(isin.upper()) and isin.upper() not in self._taken else ""
        )
        symbol = symbol if len(symbol) <= 40 and symbol.casefold() not in self._taken else ""
        if not symbol and not isin and (not name or name.casefold() in self._taken):
            name = f"{name} ({self.graph.text(node, 'uuid')[:8]})"
        self._taken |= {symbol.casefold(), isin, name.casefold()}
        return Identity(symbol, isin, name)

    def _prices(self, node: Element) -> Series:
        """The latest quote comes last, and so wins over a price of the same day."""
        points = [*node.iterfind("prices/price"), *node.iterfind("latest[@t]")]
        try:
            days = [date.fromisoformat(point.get("t", "")[:10]).toordinal() for point in points]
            values = np.array(
                [int(point.get("v", "")) / 10**self.graph.price_places for point in points]
            )
        except (ValueError, OverflowError):
            raise RowError(_("One of its prices has no day or no number.")) from None
        series = Series.of(days, values)
        return series[series.values > 0]

    def _split(self, event: Element, security: Identity) -> None:
        details = self.graph.text(event, "details")
        try:
            ratio = POINT.parse_ratio(details.replace(",", "."))
        except ValueError:
            raise RowError(_("The split's ratio is missing.")) from None
        day = day_of(self.graph.text(event, "date"))
        if ratio != 1:
            self.journal.events.append(
                Event(self.graph.source(event), Action.SPLIT, day, "", security, ratio=ratio)
            )
