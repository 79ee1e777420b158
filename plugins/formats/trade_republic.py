"""Trade Republic's own export, and the one that the program pytr writes."""

from collections.abc import Iterator, Sequence

from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import BOND, Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having, unknown_type
from stockmaniac.importing.statement import NO_SECURITY
from stockmaniac.notation.numbers import POINT
from stockmaniac.plugins.formats.performance_csv import TYPES, events_of

_CASH_TYPES = Vocabulary(
    {
        r"fee": Action.FEE,
        r"tax|^earnings|^sec_account": Action.TAX,
        r"dividend|distribution": Action.DIVIDEND,
        r"interest|coupon|saveback|bonus|stockperk|referral|marketing"
        r"|compensation": Action.INTEREST,
        r"maturity|^tilg|redemption|exercise|liquidation|merger|exchange|fraction"
        r"|delisting": Action.PROCEEDS,
        r"capital": Action.CAPITAL_RETURN,
        r"customer|transfer|card|gift|private_market|payment|debit|deposit|withdrawal"
        r"|ipo|bound": Action.PAYMENT,
    }
)
_CORPORATE_ACTIONS = Vocabulary(
    {r"split|stock_dividend|bonus": Action.EXTRA_SHARES, r"spin": Action.SPIN_OFF}
)


def _events(row: Row) -> Iterator[Event]:
    action, amount = _action(row), row.optional("amount")
    fee, tax = -row.number("fee"), -row.number("tax")
    price, is_bond = row.optional("price"), row["asset_class"] == "BOND"
    if action is Action.TRADE and amount is None and not price:
        amount = ZERO
    has_security = row["symbol"] and action is not Action.PAYMENT
    # Many cash rows repeat the shares that are held. A dividend's help to prove a split.
    counts_shares = row["category"].upper() != "CASH" or action is Action.DIVIDEND
    yield row.event(
        action,
        "date|datetime",
        row.currency("currency"),
        time=None,
        security=row.security("symbol", name="name") if has_security else NO_SECURITY,
        quantity=row.number("shares") if counts_shares else ZERO,
        # Bonds come with a price near 1, and are quoted near 100.
        price=price / BOND if price and is_bond else price,
        multiplier=BOND if is_bond else ONE,
        cash=None if amount is None else amount - fee - tax,
        fee=fee,
        tax=tax,
        account="" if row["account_type"] == "DEFAULT" else row["account_type"],
        note="" if action in {Action.TRADE, Action.SPIN_OFF} else row["description"],
        reference=row["transaction_id"],
    )


def _action(row: Row) -> Action:
    match row["category"].upper():
        case "TRADING":
            return Action.TRADE
        case "DELIVERY":
            return Action.SHARE_LEG if row["type"] == "MIGRATION" else Action.DELIVERY
        case "CORPORATE_ACTION":
            return _CORPORATE_ACTIONS.get(row["type"]) or Action.SHARE_LEG
        case "CASH":
            return _CASH_TYPES[row["type"]]
    raise unknown_type(row["category"])


_PYTR_DATE = "date|datum|data|fecha"
_PYTR_TYPE = "type|typ|transactietype|tipo"
_PYTR_VALUE = "value|wert|waarde (netto)|waarde|valeur|valor|valore|wartość"
_PYTR_NOTE = "note|notiz|opmerking|nota|notatka"
_PYTR_SHARES = "shares|stück|aantal|aandelen|parts|acciones|azioni|akcje|quantidade"


def _pytr_events(row: Row) -> Iterator[Event]:
    """It writes for Portfolio Performance, and so in that program's words."""
    booking = row.event(
        Action.INTERNAL,
        _PYTR_DATE,
        "EUR",
        security=row.security(isin="isin", name=_PYTR_NOTE) if row["isin"] else NO_SECURITY,
        quantity=row.number(_PYTR_SHARES),
        cash=row.optional(_PYTR_VALUE) if row[_PYTR_SHARES] else row.needed(_PYTR_VALUE),
        fee=abs(row.number("fees|gebühren|kosten|frais|comisiones|commissioni|opłaty")),
        tax=abs(row.number("taxes|steuern|belasting|impôts / taxes|impuestos|tasse|podatki")),
        note="" if row["isin"] else row[_PYTR_NOTE],
    )
    return events_of(TYPES[row[_PYTR_TYPE]], booking)


def _is_pytr(headings: Sequence[str]) -> bool:
    has_its_columns = having(_PYTR_DATE, _PYTR_TYPE, _PYTR_VALUE, _PYTR_NOTE, "isin", _PYTR_SHARES)
    return has_its_columns(headings) and len(headings) <= 10


_ORIGIN = Origin("Trade Republic", Conventions(POINT))
read = table_format(
    _ORIGIN, having("date|datetime", "category", "type", "asset_class", "shares", "amount"), _events
)
read_pytr = table_format(Origin("Trade Republic"), _is_pytr, _pytr_events)
