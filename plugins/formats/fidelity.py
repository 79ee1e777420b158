"""Fidelity's account history, of one account or several."""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import AMERICAN
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import NothingToBook, Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Identity, Parentage
from stockmaniac.plugins.formats.american import in_a_workplace_plan, multiplier_of, opens

# An action is a sentence that goes on with the security's name, so only its start counts.
_ACTIONS = Vocabulary(
    {
        r"^you (bought|sold)|^reinvestment|^redemption payout|^(buy|sell) cancel"
        r"|^cancelled trade": Action.TRADE,
        r"^expired|^assigned|^exercised": Action.TRADE,
        r"^distribution spinoff": Action.SPIN_OFF,
        r"^(purchase into|redemption from) core|^journaled|^short vs margin"
        r"|^exchanged to|^you loaned|^loan returned|^(in|de)crease collateral": Action.INTERNAL,
        r"^change (in|on) market value|^realized gain": Action.INTERNAL,
        r"^dividend|^(long|short)-term cap": Action.DIVIDEND,
        r"^(credit |margin )?interest|^muni|^revenue credit": Action.INTEREST,
        r"^return of capital|^principal payment": Action.CAPITAL_RETURN,
        r"^in lieu of": Action.PROCEEDS,
        r"^(adj )?(foreign|non-resident|fed|federal|state|nra|backup) (tax|with)": Action.TAX,
        r"^(adjust |adr |advisor |recordkeeping |administrative |asset/acct )?fee": Action.FEE,
        r"^distribution|^(reverse|stock) split": Action.EXTRA_SHARES,
        r"^merger|^name change|^tender|^conversion|^exchange": Action.SHARE_LEG,
        r"^transfer|^rollover|^received from|^delivered to|^conv(\.| to)"
        r"|^roth conv": Action.DELIVERY,
        r"^(\S+ ){0,2}(deposit|debit|check|wire|funds|contr|dist|payment|withdrawal"
        r"|advance|transfer)": Action.PAYMENT,
    }
)
_MOVING_SHARES = {Action.EXTRA_SHARES, Action.SHARE_LEG, Action.DELIVERY}
_CORE_CASH = re.compile(r"CASH|FDIC INSURED DEPOSIT.*")
_CORE_FUNDS = {"SPAXX", "FDRXX", "FZFXX", "FCASH"}
_REINVESTMENT = "reinvestment"
_PARENT = re.compile(r"FROM:\( *([^ )]+)")
_NAME = "description|security description"


def _events(row: Row) -> Iterator[Event]:
    if not row["action"] and row["run date"][:1].isalpha():
        raise NothingToBook(_("totals or comments"))
    action, quantity = _ACTIONS[row["action"]], row.number("quantity")
    security = row.security("symbol", name=_NAME)
    if _CORE_CASH.fullmatch(security.name) or security.key in {"", "No Description"}:
        security, quantity = NO_SECURITY, ZERO
        action = Action.INTERNAL if action is Action.TRADE else action
    event = row.event(
        action,
        "run date",
        row.currency("currency") or "USD",
        security=security,
        quantity=quantity,
        price=row.optional("price"),
        cash=row.number("amount"),
        fee=abs(row.number("commission")) + abs(row.number("fees")),
        multiplier=multiplier_of(security),
        account=row["account number|account"],
        note="" if security else row["action"],
        opens=opens(row["action"]),
        group=_REINVESTMENT if row["action"].casefold().startswith(_REINVESTMENT) else "",
    )
    if quantity and not row["symbol"] and event.multiplier == 1:
        yield from in_a_workplace_plan(event)
    elif action is Action.SPIN_OFF and quantity:
        parent = _PARENT.search(row["action"])
        yield replace(event, cash=ZERO, parentage=Parentage(Identity(parent[1] if parent else "")))
    elif action is Action.TRADE:
        yield from event.without_accrued_interest(row.number("accrued interest"))
    else:
        # Beside shares the amount is their worth, unless they were paid out.
        if quantity and action in _MOVING_SHARES and "payout" not in row["action"].casefold():
            if action is Action.EXTRA_SHARES and event.cash:
                event.price = event.price or abs(event.cash / quantity)
            event.cash = None
        yield event
    if row["cash balance"][-1:].isdigit():
        yield replace(
            event,
            action=Action.BALANCE,
            security=NO_SECURITY,
            price=None,
            cash=row.number("cash balance"),
        )


def _with_core_funds_as_cash(events: list[Event]) -> list[Event]:
    """The cash balance includes the core fund. One that the user trades is a holding instead."""
    traded = {
        each.position
        for each in events
        if each.quantity and each.action is not Action.INTERNAL and each.group != _REINVESTMENT
    }
    for event in events:
        is_core = event.security.symbol in _CORE_FUNDS and event.position not in traded
        if is_core and event.action is Action.TRADE:
            event.action = Action.INTERNAL
    return events


read = table_format(
    Origin("Fidelity", AMERICAN, newest_first=True),
    having("run date", "action", "amount"),
    _events,
    _with_core_funds_as_cash,
)
