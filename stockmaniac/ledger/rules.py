"""What a record must be like to enter a book. Each refusal names the field."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from stockmaniac.accounting.choices import parse_choices
from stockmaniac.accounting.entries import CONVERSIONS, TAKING_LOTS, TRADES, CostMethod, Kind
from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.series import Series
from stockmaniac.ledger.models import Portfolio, Record, Security, Transaction
from stockmaniac.notation.currencies import is_currency

FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2199, 12, 31)
LARGEST = Decimal("1e15")
MOST_PLACES = 24
LONGEST_NOTE = 10_000
LARGEST_RATIO = 1_000_000

Problems = Iterator[tuple[str, str]]


class _Shape(NamedTuple):
    needed: tuple[str, ...]
    positive: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()


_TRADE = _Shape(("security", "quantity"), ("quantity",))
_CAPITAL = _Shape(("amount",), ("amount",), ("security",))
_SHAPES = {
    Kind.BUY: _TRADE,
    Kind.SELL: _TRADE,
    Kind.DIVIDEND: _Shape(("security", "amount")),
    Kind.INTEREST: _Shape(("amount",)),
    Kind.FEE: _Shape(("amount",)),
    Kind.TAX: _Shape(("amount",)),
    Kind.DEPOSIT: _CAPITAL,
    Kind.WITHDRAWAL: _CAPITAL,
    Kind.EXCHANGE: _Shape(("amount", "settled"), ("amount",), ("security",)),
    Kind.DELIVER_IN: _TRADE,
    Kind.DELIVER_OUT: _TRADE,
    Kind.CAPITAL_RETURN: _Shape(("security", "amount")),
    Kind.SPLIT: _Shape(("security", "ratio"), (), ("amount", "fee", "tax")),
    Kind.SPINOFF: _Shape(("security", "to_security", "ratio"), (), ("quantity", "price")),
    Kind.MERGER: _Shape(("security",), (), ("quantity", "price")),
}
_SHARE_TRANSFER = _Shape(("to_portfolio", "quantity"))
_CASH_TRANSFER = _Shape(("to_portfolio", "amount"), ("amount",))
_NUMBERS = ("quantity", "price", "amount", "fee", "tax", "settled", "cost_share")


def check(record: Record) -> None:
    """Raise a ValidationError if the record is wrong in itself."""
    problems: Problems = iter(())
    if isinstance(record, Transaction):
        problems = _transaction_problems(record)
    elif isinstance(record, Security):
        problems = _security_problems(record)
    elif isinstance(record, Portfolio):
        problems = _portfolio_problems(record)
    errors: dict[str, str] = {}
    for field, message in problems:
        errors.setdefault(field, message)
    if errors:
        raise ValidationError(errors)


def check_series(series: Series, field: str, *, zero_allowed: bool) -> None:
    """Raise a ValidationError unless these can be prices or rates."""
    if not len(series):
        return
    if series.days[0] < FIRST_DAY.toordinal() or series.days[-1] > LAST_DAY.toordinal():
        raise ValidationError({"day": _("The year must be between 1900 and 2199.")})
    if not series.values.max() < LARGEST:
        raise ValidationError({field: _("This number is too large.")})
    if series.values.min() < 0 or not (zero_allowed or series.values.all()):
        raise ValidationError({field: _("This must be more than zero.")})


def check_pair(base: str, quote: str) -> None:
    """Raise a ValidationError unless a rate can link these two."""
    for field, code in (("base", base), ("quote", quote)):
        if not is_currency(code) or major_unit(code)[0] != code:
            raise ValidationError({field: _unknown_currency(code)})
    if base == quote:
        raise ValidationError({"quote": _("Choose two different currencies.")})


def _transaction_problems(transaction: Transaction) -> Problems:
    kind = Kind(transaction.kind)
    shape = _SHAPES.get(kind) or (_SHARE_TRANSFER if transaction.security_id else _CASH_TRANSFER)
    values: dict[str, Any] = vars(transaction) | {
        "security": transaction.security_id,
        "portfolio": transaction.portfolio_id,
        "to_portfolio": transaction.to_portfolio_id,
        "to_security": transaction.to_security_id,
    }
    for field in _NUMBERS:
        if values[field] is not None:
            yield from _number_problems(field, values[field])
    for field in shape.needed if kind is Kind.SPLIT else ("portfolio", *shape.needed):
        if values[field] is None:
            yield field, _("This field is required.")
    for field in (*shape.positive, "settled"):
        if values[field] is not None and not (values[field].is_finite() and values[field] > 0):
            yield field, _("This must be more than zero.")
    for field in shape.refused if kind is Kind.TRANSFER else (*shape.refused, "to_portfolio"):
        if values[field]:
            yield field, _("This type of transaction cannot have one.")
    yield from _kind_problems(transaction, kind)
    yield from _conversion_problems(transaction, kind)
    if transaction.lots:
        yield from _lot_problems(transaction, kind)
    yield from _day_problems(transaction)
    yield from _currency_problems(transaction)
    yield from _text_problems("note", transaction.note, LONGEST_NOTE, needed=False)


def _kind_problems(transaction: Transaction, kind: Kind) -> Problems:
    if kind in TRADES and transaction.price is None and transaction.amount is None:
        yield "price", _("Give a price or an amount.")
    for field in ("price", "amount") if _SHAPES.get(kind) is _TRADE else ():
        if (number := getattr(transaction, field)) and number.is_signed():
            yield field, _("This cannot be negative.")
    if kind is Kind.TRANSFER and transaction.to_portfolio_id == transaction.portfolio_id:
        yield "to_portfolio", _("Choose another portfolio than the sending one.")
    if kind is Kind.TRANSFER and transaction.security_id and transaction.quantity == 0:
        yield "quantity", _("This cannot be zero.")
    ratio = transaction.ratio
    if ratio is not None and not 1 / LARGEST_RATIO <= ratio <= LARGEST_RATIO:
        yield "ratio", _("The number of shares can change a millionfold at most.")
    if ratio == 1 and kind is Kind.SPLIT:
        yield "ratio", _("A split must change the number of shares.")


def _conversion_problems(transaction: Transaction, kind: Kind) -> Problems:
    successor, share, cash = transaction.to_security_id, transaction.cost_share, transaction.amount
    if kind not in CONVERSIONS:
        if successor or share is not None:
            field = "to_security" if successor else "cost_share"
            yield field, _("This type of transaction cannot have one.")
        return
    if successor == transaction.security_id:
        yield "to_security", _("Choose another security than the old one.")
    if not successor and (transaction.ratio or cash is None):
        yield "to_security", _("Give the new security, or for a takeover in cash only the amount.")
    if successor and transaction.ratio is None:
        yield "ratio", _("This field is required.")
    if cash and cash.is_signed():
        yield "amount", _("This cannot be negative.")
    if share is not None and not (share.is_finite() and 0 <= share <= 1):
        yield "cost_share", _("This must be between 0 and 1, that is 0% and 100%.")
    elif kind is Kind.MERGER and successor and not cash and share is not None and share != 1:
        yield "cost_share", _("Without cash, the new shares take over the whole cost.")


def _lot_problems(transaction: Transaction, kind: Kind) -> Problems:
    if kind not in TAKING_LOTS or not transaction.security_id:
        yield "lots", _("This type of transaction cannot have one.")
    yield from _text_problems("lots", transaction.lots, LONGEST_NOTE)
    try:
        chosen = sum(choice.quantity or 0 for choice in parse_choices(transaction.lots))
    except ValueError:
        yield "lots", _("Name lots by day of purchase and quantity: 2020-01-02:10 2021-03-04:5.")
    else:
        if transaction.quantity and chosen > abs(transaction.quantity):
            yield "lots", _("The chosen lots add up to more than the quantity.")


def _currency_problems(transaction: Transaction) -> Problems:
    if transaction.kind != Kind.SPLIT and not is_currency(transaction.currency):
        yield "currency", _unknown_currency(transaction.currency)
    if transaction.settled is not None and not is_currency(transaction.settled_currency):
        yield "settled_currency", _unknown_currency(transaction.settled_currency)
    if transaction.kind == Kind.EXCHANGE and transaction.currency == transaction.settled_currency:
        yield "settled_currency", _("Choose two different currencies.")


def _day_problems(transaction: Transaction) -> Problems:
    for field, day in (("day", transaction.day), ("acquired", transaction.acquired)):
        if day and not FIRST_DAY <= day <= LAST_DAY:
            yield field, _("The year must be between 1900 and 2199.")
    if transaction.acquired and transaction.acquired > transaction.day:
        yield "acquired", _("Shares cannot be acquired after their delivery.")


def _security_problems(security: Security) -> Problems:
    yield from _text_problems("symbol", security.symbol, 40)
    yield from _text_problems("name", security.name, 200)
    if not is_currency(security.currency):
        yield "currency", _unknown_currency(security.currency)
    if security.isin and not re.fullmatch(r"[A-Z]{2}[A-Z0-9]{10}", security.isin):
        yield "isin", _("An ISIN is two letters and ten more letters or digits.")
    yield from _number_problems("multiplier", security.multiplier)
    if not (security.multiplier.is_finite() and security.multiplier > 0):
        yield "multiplier", _("This must be more than zero.")
    others = Security.objects.filter(owner=security.owner_id).exclude(pk=security.pk)
    # PostgreSQL cannot even look for a null character.
    if "\0" not in security.symbol and others.filter(symbol__iexact=security.symbol).exists():
        yield "symbol", _("Another security has this symbol.")


def _portfolio_problems(portfolio: Portfolio) -> Problems:
    yield from _text_problems("name", portfolio.name, 100)
    if portfolio.cost_method not in set(CostMethod):
        yield "cost_method", _("The cost methods are: %s.") % ", ".join(CostMethod)
    others = Portfolio.objects.filter(owner=portfolio.owner_id, deleted=False).exclude(
        pk=portfolio.pk
    )
    needs_own_name = not portfolio.deleted and "\0" not in portfolio.name
    if needs_own_name and others.filter(name__iexact=portfolio.name).exists():
        yield "name", _("Another portfolio has this name.")
    if portfolio.deleted and _has_transfers_with(portfolio, others.values("pk")):
        message = _(
            "Transfers link it with another portfolio, whose figures would change. "
            "Archive it instead, or delete those transfers first."
        )
        yield "__all__", message


def _has_transfers_with(portfolio: Portfolio, others: object) -> bool:
    sent = Q(portfolio=portfolio, to_portfolio__in=others)
    received = Q(to_portfolio=portfolio, portfolio__in=others)
    return Transaction.objects.filter(sent | received, deleted=False).exists()


def _number_problems(field: str, number: Decimal) -> Problems:
    if not number.is_finite() or abs(number) >= LARGEST:
        yield field, _("This number is too large.")
    elif number and (number.adjusted() < -18 or int(number.as_tuple().exponent) < -MOST_PLACES):
        yield field, _("This number has too many decimal places.")


def _text_problems(field: str, text: str, longest: int, *, needed: bool = True) -> Problems:
    if needed and not text.strip():
        yield field, _("This field is required.")
    if len(text) > longest:
        yield field, _("This is longer than %d characters.") % longest
    if "\0" in text:
        yield field, _("Null characters are not allowed.")


def _unknown_currency(code: str) -> str:
    return _("“%s” is not a currency code such as EUR.") % code if code else _("Give the currency.")
