"""From a broker's event to the fields of a transaction."""

from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO, major_unit, rounded
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.rows import NothingToBook, RowError
from stockmaniac.notation.numbers import plain

_PLACES = 10
_PRICE_FITS_WITHIN = Decimal("0.05")
_MAY_BE_EMPTY = {Action.SHARE_LEG, Action.EXTRA_SHARES}

Fields = dict[str, Any]


def fields_of(event: Event) -> Fields:
    """Raises RowError or NothingToBook."""
    if event.action is Action.INTERNAL:
        raise NothingToBook(_("moved within the account"))
    fields = {
        "day": event.day,
        "time": event.time,
        "currency": event.currency,
        "fee": event.fee or None,
        "tax": event.tax or None,
        "note": event.note,
    } | _particulars(event)
    return {name: value for name, value in fields.items() if value is not None and value != ""}


def _particulars(event: Event) -> Fields:
    if event.action is Action.TRADE:
        return _trade(event)
    if event.action is Action.SPLIT:
        return {"kind": Kind.SPLIT, "ratio": event.ratio, "fee": None, "tax": None}
    if event.action is Action.TRANSFER:
        return _transfer(event)
    if event.action is Action.EXCHANGE:
        return _exchange(event)
    if event.action is Action.DELIVERY and event.quantity:
        return _delivery(event)
    return _cash(event)


def _trade(event: Event) -> Fields:
    if not event.quantity:
        raise RowError(_("The %s is missing.") % "quantity")
    quantity, quoted_in = abs(event.quantity), event.price_currency or event.currency
    price = event.price and abs(event.price)
    fields = {"kind": Kind.BUY if event.quantity > 0 else Kind.SELL, "quantity": quantity}
    if event.cash is None:
        return fields | {"price": price}
    gross = (-event.gross if event.quantity > 0 else event.gross) or ZERO
    worth = abs(event.worth or quantity * (price or ZERO) * event.multiplier)
    (major, per_major), (own_major, per_own) = major_unit(quoted_in), major_unit(event.currency)
    if major != own_major and worth and gross > 0 and event.cash:
        # The trade keeps the currency of its price, and the account's side is what was settled.
        return fields | {
            "currency": quoted_in,
            "price": price,
            "amount": _short(worth),
            "fee": _short(event.fee * worth / gross) or None,
            "tax": _short(event.tax * worth / gross) or None,
            "settled": abs(event.cash),
            "settled_currency": event.currency,
        }
    price = price and price * per_own / per_major
    # Where the price is in a unit that the file does not name, the amount alone is to be trusted.
    by_price = quantity * (price or ZERO) * event.multiplier
    fits = abs(by_price - gross) <= gross * _PRICE_FITS_WITHIN + Decimal("0.01")
    return fields | {"price": price if fits else None, "amount": _short(gross)}


def _delivery(event: Event) -> Fields:
    if event.quantity < 0:
        return {"kind": Kind.DELIVER_OUT, "quantity": -event.quantity}
    fields = {"kind": Kind.DELIVER_IN, "quantity": event.quantity, "price": event.price}
    if event.price_currency and not (event.fee or event.tax):
        fields["currency"] = event.price_currency
    return fields


def _transfer(event: Event) -> Fields:
    if event.security:
        return {"kind": Kind.TRANSFER, "quantity": abs(event.quantity)}
    return {"kind": Kind.TRANSFER, "amount": -event.gross} | (
        {"settled": event.worth, "settled_currency": event.price_currency} if event.worth else {}
    )


def _exchange(event: Event) -> Fields:
    sides = [(abs(event.gross), event.currency), (abs(event.worth or ZERO), event.price_currency)]
    (amount, currency), (settled, into) = sides if event.gross < 0 else sides[::-1]
    if not amount or not settled:
        raise NothingToBook(_("the amount is zero"))
    return {
        "kind": Kind.EXCHANGE,
        "amount": _short(amount),
        "currency": currency,
        "settled": _short(settled),
        "settled_currency": into,
    }


def _cash(event: Event) -> Fields:
    gross = _short(event.gross)
    if event.cash is None and not (event.fee or event.tax or event.action in _MAY_BE_EMPTY):
        raise RowError(_("The %s is missing.") % "amount")
    if not gross or event.cash is None:
        return _charges_alone(event)
    if event.action in {Action.FEE, Action.TAX}:
        return {"kind": Kind.FEE if event.action is Action.FEE else Kind.TAX, "amount": -gross}
    if event.action in {Action.PAYMENT, Action.DELIVERY, Action.CURRENCY_LEG}:
        return {"kind": Kind.DEPOSIT if gross > 0 else Kind.WITHDRAWAL, "amount": abs(gross)}
    if event.action is Action.INTEREST or not event.security:
        return {"kind": Kind.INTEREST, "amount": gross}
    is_dividend = event.action is Action.DIVIDEND
    return {"kind": Kind.DIVIDEND if is_dividend else Kind.CAPITAL_RETURN, "amount": gross}


def _charges_alone(event: Event) -> Fields:
    if event.fee:
        return {"kind": Kind.FEE, "amount": event.fee, "fee": None}
    if event.tax:
        return {"kind": Kind.TAX, "amount": event.tax, "tax": None}
    raise NothingToBook(_("the amount is zero"))


def _short(number: Decimal) -> Decimal:
    """Without the endless places that a division leaves."""
    return Decimal(plain(rounded(number, _PLACES)))
