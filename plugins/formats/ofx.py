"""OFX and QFX investment statements. Version 1 is SGML that leaves values unclosed; 2 is XML."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import BOND, OPTION, Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.markup import Node, line_of
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.rows import Row, Vocabulary
from stockmaniac.importing.sheets import SpreadsheetNumber
from stockmaniac.importing.statement import Identity, Statement
from stockmaniac.importing.tables import Table
from stockmaniac.notation.numbers import POINT
from stockmaniac.plugins.formats.american import multiplier_of, opens

_DEEPEST = 100
_TAG = re.compile(r"<(/?)([A-Za-z][\w.]*)\s*(/?)>([^<]*)")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+")
_NUMBERS = {
    "UNITS",
    "UNITPRICE",
    "TOTAL",
    "TRNAMT",
    "COMMISSION",
    "FEES",
    "TAXES",
    "LOAD",
    "WITHHOLDING",
    "ACCRDINT",
    "AVAILCASH",
    "OLDUNITS",
    "NEWUNITS",
}
_TYPES = Vocabulary(
    {
        r"^buy": Action.BUY,
        r"^sell": Action.SELL,
        r"^(income|reinvest)$": Action.DIVIDEND,
        r"^retofcap$": Action.CAPITAL_RETURN,
        r"^invexpense$": Action.FEE,
        r"^margininterest$": Action.INTEREST,
        r"^invbanktran$": Action.PAYMENT,
        r"^transfer$": Action.DELIVERY,
        r"^closureopt$": Action.TRADE,
        r"^split$": Action.EXTRA_SHARES,
        r"^jrnl": Action.INTERNAL,
        r"^pos": Action.HOLDING,
        r"^invbal$": Action.BALANCE,
    }
)
# Brokers call most cash rows a deposit or "other", so their text counts too.
_CASH_TYPES = Vocabulary(
    {
        r"\btax|withh": Action.TAX,
        r"^(int|div) |interest|dividend": Action.INTEREST,
        r"^srvchg |\bfees?\b": Action.FEE,
    }
)


def read(file: File, said: Conventions, statement: Statement) -> bool:
    head = file.text[:2000].lstrip()
    if not (head.startswith(("OFXHEADER", "<")) and "<OFX>" in head.upper()):
        return False
    root = _parse(file)
    accounts = list(root.iter("INVSTMTRS"))
    if not accounts:
        raise UnreadableFileError(file.name, _("This OFX file has no investment account."))
    journal = Journal(Origin("OFX", Conventions(POINT), is_tracker=True), file, said, statement)
    listed = {
        values.get("UNIQUEID"): values for values in map(_values, root.iterfind(".//SECLIST/*"))
    }
    for account in accounts:
        shared = {
            name: account.findtext(f".//{name}", "")
            for name in ("CURDEF", "DTASOF", "BROKERID", "ACCTID")
        }
        nodes = [
            *account.iterfind("INVTRANLIST/*"),
            *account.iterfind("INVPOSLIST/*"),
            *account.iterfind("INVBAL"),
        ]
        records = []
        for node in filter(len, nodes):
            values = _values(node)
            about = listed.get(values.get("UNIQUEID", ""), {})
            names = {name: about.get(name, "") for name in ("TICKER", "SECNAME", "SHPERCTRCT")}
            records.append(
                (
                    line_of(node),
                    names | values | shared | {"TAG": node.tag, "CLASS": about.get("TAG", "")},
                )
            )
        journal.read(journal.rows(Table.of(file.name, records)), partial(_events, journal.events))
    return journal.close()


def _parse(file: File) -> Element:
    path, line, place = [Node("")], 1, 0
    for found in _TAG.finditer(file.text):
        closing, tag, is_empty, text = found[1], found[2].upper(), found[3], found[4].strip()
        line, place = line + file.text.count("\n", place, found.start()), found.start()
        if closing:
            depth = next((n for n in range(len(path) - 1, 0, -1) if path[n].tag == tag), len(path))
            del path[depth:]
            continue
        node = Node(tag)
        node.line, node.text = line, html.unescape(text)
        path[-1].append(node)
        if not text and not is_empty:
            path.append(node)
        if len(path) > _DEEPEST:
            raise UnreadableFileError(
                file.name, _("It is nested more than %d deep.") % _DEEPEST, line
            )
    if len(path) > 1:
        raise UnreadableFileError(file.name, _("It is cut off: %s is not closed.") % path[1].tag)
    return path[0]


def _values(node: Element) -> dict[str, str]:
    """All values inside it; of two with one name, the first. ORIGCURRENCY is only a remark."""
    remarks = {each for original in node.iter("ORIGCURRENCY") for each in original.iter()}
    values = {"TAG": node.tag}
    for each in node.iter():
        if each.text and each not in remarks:
            is_number = each.tag in _NUMBERS and _NUMBER.fullmatch(each.text)
            values.setdefault(
                each.tag, SpreadsheetNumber(each.text.replace(",", ".")) if is_number else each.text
            )
    return values


def _events(earlier: list[Event], row: Row) -> Iterator[Event]:
    action, security = _TYPES[row["tag"]], _security(row)
    event = row.event(
        action,
        "dttrade|dtposted|dtasof",
        row.currency("cursym|curdef"),
        time=None,
        security=security,
        quantity=row.number("units"),
        price=row.optional("unitprice") or None,
        cash=row.optional("total|trnamt|availcash"),
        fee=row.number("commission") + row.number("fees") + row.number("load"),
        tax=row.number("taxes") + row.number("withholding"),
        multiplier=_multiplier(row, security),
        account=f"{row['brokerid']} {row['acctid']}".strip(),
        note=row["memo|name"],
        reference=row["fitid"],
        opens=opens(row["optselltype|selltype"]),
    )
    match action:
        case Action.BUY | Action.SELL:
            yield from event.without_accrued_interest(row.number("accrdint"))
        case Action.DIVIDEND:
            yield from _income(row, event)
        case Action.EXTRA_SHARES:
            yield from _split(row, event)
        case Action.PAYMENT:
            yield replace(
                event,
                action=_CASH_TYPES.get(f"{row['trntype']} {row['name']} {row['memo']}") or action,
            )
        case Action.FEE:
            yield replace(event, cash=-abs(row.needed("total")))
        case Action.DELIVERY:
            sign = -1 if row["tferaction"] == "OUT" else 1
            yield replace(
                event,
                quantity=event.quantity.copy_sign(sign),
                price=row.optional("unitprice") or None,
            )
        case Action.TRADE:
            yield _closed_option(row, event, earlier)
        case Action.HOLDING:
            yield replace(
                event,
                quantity=-abs(event.quantity) if row["postype"] == "SHORT" else event.quantity,
            )
        case _:
            yield event


def _income(row: Row, event: Event) -> Iterator[Event]:
    action = Action.INTEREST if row["incometype"] == "INTEREST" else Action.DIVIDEND
    if row["tag"] == "INCOME":
        yield replace(event, action=action)
    else:
        amount = abs(row.needed("total")).copy_sign(event.quantity)
        yield replace(event, action=action, cash=amount, fee=ZERO, tax=ZERO)
        yield replace(event, action=Action.TRADE, cash=-amount)


def _split(row: Row, event: Event) -> Iterator[Event]:
    ratio = Fraction(row.needed("numerator")) / Fraction(row.needed("denominator"))
    if row.number("oldunits") and row.number("newunits"):
        yield replace(event, quantity=-row.number("oldunits"), ratio=ratio)
        yield replace(event, quantity=row.number("newunits"), cash=row.optional("fraccash"))
    else:
        yield replace(event, action=Action.SPLIT, ratio=ratio)


def _closed_option(row: Row, event: Event, earlier: list[Event]) -> Event:
    held = sum(
        e.quantity for e in earlier if e.position == event.position and e.action is Action.TRADE
    )
    sign = {"ASSIGN": 1, "EXERCISE": -1}.get(row["optaction"]) or -held or event.quantity
    return replace(event, quantity=event.quantity.copy_sign(sign), cash=ZERO)


def _security(row: Row) -> Identity:
    is_isin = row["uniqueidtype"] == "ISIN"
    return row.security(
        "ticker" if is_isin else "ticker|uniqueid", "uniqueid" if is_isin else "", "secname"
    )


def _multiplier(row: Row, security: Identity) -> Decimal:
    kinds = row["tag"] + row["class"]
    if "OPT" in kinds:
        return row.optional("shperctrct") or OPTION
    return BOND if "DEBT" in kinds else multiplier_of(security)
