"""Trading 212's history. Its columns depend on what happened in the period."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ONE, ZERO, major_unit, rounded
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import Row, RowError, Vocabulary, having
from stockmaniac.notation.currencies import is_currency
from stockmaniac.notation.numbers import POINT

_ACTIONS = Vocabulary(
    {
        r"\bbuy$": Action.BUY,
        r"\bsell$": Action.SELL,
        r"^dividend.*return of capital": Action.CAPITAL_RETURN,
        r"^dividend": Action.DIVIDEND,
        r"interest|cashback|result adjustment": Action.INTEREST,
        r"^currency conversion": Action.EXCHANGE,
        r"^stock split|^stock (distribution|dividend)|^custom stock": Action.EXTRA_SHARES,
        r"^spin": Action.SPIN_OFF,
        r"^equity rights": Action.TRADE,
        r"^transfer (in|out)": Action.DELIVERY,
        r"^stock acquisition": Action.SHARE_LEG,
        r"fee|cost": Action.FEE,
        r"tax": Action.TAX,
        r"^deposit": Action.DEPOSIT,
        r"^withdrawal|^card debit": Action.WITHDRAWAL,
        r"^card": Action.PAYMENT,
    }
)
_SHARES_ONLY = {
    Action.EXTRA_SHARES,
    Action.DELIVERY,
    Action.SHARE_LEG,
    Action.TRADE,
    Action.SPIN_OFF,
}
_FEES = ("currency_conversion_fee", "transaction_fee", "finra_fee", "deposit_fee", "ptm_levy")
_TAXES = (
    "stamp_duty",
    "stamp_duty_reserve_tax",
    "french_transaction_tax",
    "italian_transaction_tax",
)
_TIME = "time|time (UTC)"


def _events(row: Row) -> Iterator[Event]:
    action, (cash, currency) = _ACTIONS[row["action"]], _money(row, "total")
    if action is Action.EXCHANGE:
        yield from _conversion(row)
        return
    if action in _SHARES_ONLY:
        currency = currency or row.currency("currency (price / share)")
    elif cash is None or not is_currency(currency):
        raise RowError(_("The total or its currency is missing. Do the cells fit the header?"))
    event = row.event(
        action,
        _TIME,
        currency,
        security=row.security("ticker", "isin", "name"),
        quantity=row.number("no. of shares"),
        cash=cash,
        note=row["notes|merchant name"],
        reference=row["id"],
    )
    price, price_currency = _money(row, "price_share")
    if action in {Action.BUY, Action.SELL}:
        event.price, event.price_currency = price, price_currency
    elif action in _SHARES_ONLY:
        # Their total is what the shares are worth, and no payment.
        leaves = row["action"].casefold().endswith(("close", "out"))
        event.quantity = row.needed("no. of shares") * (-1 if leaves and event.quantity > 0 else 1)
        event.cash, event.price_currency = (
            ZERO if event.action is Action.TRADE else None,
            price_currency,
        )
        event.price = price if action is Action.DELIVERY else None
    # A dividend's price is after tax, so that shares x price and the total give its rate.
    local = abs(event.quantity) * (price or ZERO) / major_unit(price_currency)[1]
    rates = {major_unit(price_currency)[0]: abs(cash or ZERO) / local} if local else {}
    rates[currency] = ONE
    event.fee = _charges(row, _FEES, rates, event)
    event.tax = _charges(row, (*_TAXES, "withholding_tax"), rates, event)
    yield event


def _charges(row: Row, names: Sequence[str], rates: Mapping[str, Decimal], event: Event) -> Decimal:
    """Their sum in the account's currency. One without a rate is kept in the note."""
    charges = ZERO
    for name in names:
        amount, currency = _money(row, name)
        major, units = major_unit(currency or event.currency)
        if amount and major in rates:
            charges += rounded(abs(amount) / units * rates[major])
        elif amount:
            event.note = f"{event.note} {row.title(name)}: {amount} {currency}".strip()
    return charges


def _conversion(row: Row) -> Iterator[Event]:
    paid, currency = _money(row, "currency_conversion_from_amount")
    got, into = _money(row, "currency_conversion_to_amount")
    if paid is None and (
        sides := re.fullmatch(r"([\d.]+) (\w{3}) -> ([\d.]+) (\w{3})", row["notes"])
    ):
        paid, currency, got, into = Decimal(sides[1]), sides[2], Decimal(sides[3]), sides[4]
    if paid is None or got is None:
        raise RowError(_("The %s is missing.") % "amount")
    yield row.event(
        Action.EXCHANGE,
        _TIME,
        currency,
        cash=-abs(paid),
        worth=got,
        price_currency=into,
        reference=row["id"],
    )
    fee, fee_currency = _money(row, "currency_conversion_fee")
    if fee:
        yield row.event(Action.FEE, _TIME, fee_currency, cash=-abs(fee), reference=row["id"])


def _money(row: Row, name: str) -> tuple[Decimal | None, str]:
    """The currency has a column of its own or, in older files, is part of the heading."""
    for heading in row.headings:
        if heading[:-4] == name and is_currency(heading[-3:].upper()) and row[heading]:
            return row.optional(heading), heading[-3:].upper()
    return row.optional(name), row.currency(f"currency {name}")


def _is_header(headings: Sequence[str]) -> bool:
    return having("action", _TIME)(headings) and any(name.startswith("total") for name in headings)


read = table_format(Origin("Trading 212", Conventions(POINT)), _is_header, _events)
