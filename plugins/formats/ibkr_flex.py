"""Interactive Brokers' Flex queries, as XML or CSV. The user picks the sections and columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ONE, ZERO, rounded
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import BOND, OPTION, Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin, Reader, table_format
from stockmaniac.importing.markup import line_of, parse_xml, root_tag
from stockmaniac.importing.rows import ISIN, NothingToBook, Row, RowError, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Identity, Parentage, Statement
from stockmaniac.importing.tables import Table
from stockmaniac.notation.currencies import is_currency
from stockmaniac.notation.numbers import POINT
from stockmaniac.plugins.formats import ibkr_contracts as contracts

ORIGIN = Origin("Interactive Brokers", Conventions(POINT))
CASH_TYPES = Vocabulary(
    {
        r"tax|withholding|\bvat\b": Action.TAX,
        r"dividend|in lieu": Action.DIVIDEND,
        r"interest|other income|price adjustment": Action.INTEREST,
        r"fee|commission": Action.FEE,
        r"deposit|withdrawal": Action.PAYMENT,
    }
)
_SUMMARIES = re.compile(r"SUMMARY|ORDER|LOT|WASH|BASECURRENCY", re.IGNORECASE)
_MENTION = re.compile(r"([^()]{1,40}?) ?\(([A-Z0-9]{9,12})\)")
_LEG = re.compile(r"\(([^,()]+), (.*), ([A-Z0-9]{9,12})\)$")
_RATIO = re.compile(
    r"(?:SPLIT|SPIN-?OFF) +(\d{1,6}) (?:FOR|FÜR|POUR|POR) ([1-9]\d{0,5})\b", re.IGNORECASE
)
_CURRENCY = "currency|currencyPrimary"
_CATEGORY = "assetCategory|assetClass"
_WHEN = "dateTime|date|settleDate|reportDate"


def read_xml(file: File, said: Conventions, statement: Statement) -> bool:
    if root_tag(file) != "FlexQueryResponse":
        return False
    journal = Journal(ORIGIN, file, said, statement)
    for account in parse_xml(file).iterfind("FlexStatements/FlexStatement"):
        shared = {"accountId": account.get("accountId", ""), "toDate": account.get("toDate", "")}
        by_tag = defaultdict(list)
        for node in account.iterfind("*/*"):
            filled = {name: text.strip() for name, text in node.items() if text}
            by_tag[node.tag].append((line_of(node), shared | filled))
        for tag, records in by_tag.items():
            if tag in _ELEMENTS:
                journal.read(journal.rows(Table.of(file.name, records)), _ELEMENTS[tag])
            else:
                statement.pass_over(file.name, [line for line, _cells in records], tag)
    journal.events = contracts.as_results(journal.events)
    return journal.close()


def _csv_events(row: Row) -> Iterable[Event]:
    if row[row.headings[0]] in {"BOF", "BOA", "BOS", "EOS", "EOA", "EOF"}:
        raise NothingToBook(_("totals or comments"))
    for columns, reader in _CSV_SECTIONS.items():
        if all(name in row for name in columns):
            return reader(row)
    raise NothingToBook(_("a section without transactions"))


def _trade(row: Row) -> Iterator[Event]:
    _pass_over_summary(row)
    quantity, price = row.needed("quantity"), row.needed("tradePrice|price")
    if row["buySell"] == "SELL":
        quantity = -abs(quantity)
    event = _event(
        row, Action.TRADE, "tradeDate|dateTime|reportDate", quantity=quantity, price=price
    )
    event.time = row.time("dateTime")
    worth = (
        row.optional("proceeds")
        or row.optional("tradeMoney")
        or quantity * price * event.multiplier
    )
    event.cash, event.tax = abs(worth).copy_sign(-quantity), -row.number("taxes")
    commission = -row.number("ibCommission|commission")
    charged_in = row.currency("ibCommissionCurrency|commissionCurrency") or event.currency
    event.opens = contracts.opens(row)
    if contracts.is_about_one(row):
        return contracts.traded(row, event, commission, charged_in)
    is_exchange = row[_CATEGORY] == "CASH" or (
        not row[_CATEGORY]
        and not event.security.isin
        and (not event.security or is_pair(event.security.symbol))
    )
    return settle_trade(event, commission, charged_in, is_exchange=is_exchange)


def settle_trade(
    trade: Event, commission: Decimal, charged_in: str, *, is_exchange: bool
) -> Iterator[Event]:
    """The trade, whose cash is still its proceeds, and its commission."""
    if is_exchange:
        # Without a symbol, the commission's currency is that of the account, and so the other side.
        other = trade.security.symbol.partition(".")[0] or charged_in
        if other == trade.currency:
            raise RowError(_("A currency trade needs the Symbol column."))
        trade = replace(
            trade,
            action=Action.EXCHANGE,
            security=NO_SECURITY,
            worth=trade.quantity,
            price_currency=other,
        )
    if charged_in == trade.currency and not is_exchange:
        trade.fee, commission = commission, ZERO
    yield replace(trade, cash=(trade.cash or ZERO) - trade.fee - trade.tax)
    if commission:
        yield replace(
            trade, action=Action.FEE, currency=charged_in, cash=-commission, tax=ZERO, price=None
        )


def _cash(row: Row) -> Iterator[Event]:
    _pass_over_summary(row)
    event = _event(
        row,
        cash_action(row["type"] or row["description"], row["description"]),
        _WHEN,
        cash=row.needed("amount"),
    )
    event.security = (
        event.security._replace(name="") if row["symbol|isin"] else mentioned(row["description"])
    )
    event.note = row["description"]
    yield event


def cash_action(kind: str, description: str) -> Action:
    action = CASH_TYPES[kind]
    is_repaid = action is Action.DIVIDEND and "return of capital" in description.casefold()
    return Action.CAPITAL_RETURN if is_repaid else action


def corporate_action(row: Row) -> Iterator[Event]:
    _pass_over_summary(row)
    contracts.pass_over(row)
    text = row["actionDescription|description"][:500]
    event = _event(
        row, Action.SHARE_LEG, _WHEN, quantity=row.number("quantity"), cash=row.number("proceeds")
    )
    if leg := _LEG.search(text):
        isin = event.security.isin or (leg[3] if ISIN.fullmatch(leg[3]) else "")
        event.security = Identity(event.security.symbol or leg[1], isin, leg[2])
    # Old shares get a temporary symbol.
    event.security = event.security._replace(
        symbol=re.sub(r"^\d{14}|\.OLD$", "", event.security.symbol)
    )
    event.note, event.time = text, None
    event.group = row["actionID"] or _LEG.sub("", text).partition("(")[2]
    if re.search(r"\) (SPLIT|STOCK DIVIDEND)", text, re.IGNORECASE):
        # It is booked on the evening before, and reported on the day from which it holds.
        event.action, event.day = Action.EXTRA_SHARES, row.day(f"reportDate|{_WHEN}")
        event.ratio = _ratio_in(text)
    elif re.search("SPIN-?OFF", text, re.IGNORECASE):
        event.spin_off(Parentage(mentioned(text), _ratio_in(text), abs(row.number("value"))))
    elif not event.quantity:
        event.action = Action.PROCEEDS
    yield event


def _ratio_in(description: str) -> Fraction | None:
    terms = _RATIO.search(description)
    return Fraction(int(terms[1]), int(terms[2])) if terms else None


def transfer(row: Row) -> Iterator[Event]:
    _pass_over_summary(row)
    contracts.pass_over(row)
    sign = -1 if row["direction"].upper() == "OUT" else 1
    quantity = row.number("quantity|qty")
    event = _event(
        row,
        Action.DELIVERY,
        _WHEN,
        quantity=-abs(quantity) if sign < 0 and quantity > 0 else quantity,
    )
    if not quantity:
        event.cash = sign * abs(row.number("cashTransfer|cashAmount"))
    elif cost := row.number("cost"):
        event.price = rounded(abs(cost / quantity / event.multiplier), 8)
    yield event


def _position(row: Row) -> Iterator[Event]:
    contracts.pass_over(row)
    if row["levelOfDetail"].upper() == "LOT":
        raise NothingToBook(_("repeats other rows"))
    if not row["reportDate|toDate"]:
        raise NothingToBook(_("a position without its day"))
    yield _event(
        row,
        Action.HOLDING,
        "reportDate|toDate",
        quantity=row.needed("position|quantity"),
        price=row.optional("markPrice"),
    )


def _balance(row: Row) -> Iterator[Event]:
    if not is_currency(row[_CURRENCY]) or not row["endingCash"] or not row["toDate"]:
        raise NothingToBook(_("repeats other rows"))
    yield _event(row, Action.BALANCE, "toDate", cash=row.number("endingCash"))


def _sales_tax(row: Row) -> Iterator[Event]:
    yield replace(_event(row, Action.TAX, _WHEN, cash=row.number("salesTax")), security=NO_SECURITY)


def _event(row: Row, action: Action, day: str, **fields: Any) -> Event:
    isin = "isin|securityID" if ISIN.fullmatch(row["securityID"]) else "isin"
    return row.event(
        action,
        day,
        row.currency(_CURRENCY),
        security=row.security("symbol", isin, "description")
        if row[f"symbol|{isin}"]
        else NO_SECURITY,
        multiplier=multiplier_of(row[_CATEGORY], row.optional("multiplier")),
        account=row["accountId|clientAccountID|account"],
        reference=row["transactionID"],
        **fields,
    )


def multiplier_of(category: str, stated: Decimal | None) -> Decimal:
    if re.search("bond|bill|anleihe|obligation|bonos", category, re.IGNORECASE):
        return BOND
    return stated or (OPTION if re.search("op[tc]", category, re.IGNORECASE) else ONE)


def mentioned(description: str) -> Identity:
    """The security that a text like `VT(US9220427424) Cash Dividend` begins with."""
    found = _MENTION.match(description)
    return (
        Identity(found[1], found[2] if ISIN.fullmatch(found[2]) else "") if found else NO_SECURITY
    )


def is_pair(symbol: str) -> bool:
    return len(symbol) == 7 and all(map(is_currency, symbol.split(".")))


def _pass_over_summary(row: Row) -> None:
    if _SUMMARIES.search(row["levelOfDetail"]):
        raise NothingToBook(_("repeats other rows"))


_ELEMENTS: dict[str, Reader] = {
    "Trade": _trade,
    "TradeConfirm": _trade,
    "CashTransaction": _cash,
    "CorporateAction": corporate_action,
    "Transfer": transfer,
    "SalesTax": _sales_tax,
    "OpenPosition": _position,
    "CashReportCurrency": _balance,
}
# A section has no name there, so it is known by its columns.
_CSV_SECTIONS: dict[tuple[str, ...], Reader] = {
    ("tradePrice", "quantity", "buySell|ibCommission|tradeMoney|tradeDate"): _trade,
    ("direction", "quantity"): transfer,
    ("markPrice", "quantity|position"): _position,
    ("endingCash",): _balance,
    ("quantity", "proceeds", "value|actionID"): corporate_action,
    ("amount", "type|description", "dateTime|settleDate"): _cash,
}
read_csv = table_format(
    ORIGIN, having("currencyPrimary|clientAccountID"), _csv_events, contracts.as_results
)
