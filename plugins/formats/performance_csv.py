"""Portfolio Performance's exports of a securities account or a cash account, and its row types."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from enum import Enum, auto

from django.utils import timezone

from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.importing.statement import Statement
from stockmaniac.importing.tables import Table
from stockmaniac.notation.numbers import plain


class Type(Enum):
    """Named as in its XML. Values have no sign, and include fees and taxes."""

    BUY = auto()
    SELL = auto()
    DELIVERY_INBOUND = auto()
    DELIVERY_OUTBOUND = auto()
    TRANSFER_IN = auto()
    TRANSFER_OUT = auto()
    DEPOSIT = auto()
    REMOVAL = auto()
    DIVIDENDS = auto()
    INTEREST = auto()
    INTEREST_CHARGE = auto()
    FEES = auto()
    FEES_REFUND = auto()
    TAXES = auto()
    TAX_REFUND = auto()


_REFUND = r"(?=.*(refund|erstattung|re?embol|rembours|rimborso|terug|restitutie|devolucion|zwrot))"
_TAX = r"tax|steuer|impot|belasting|impuesto|impost|tasse|podat"
_FEE = r"fee|gebuhr|frais|kosten|comis|commission|opłat"
_TRANSFER = r"^(transfer|umbuchung|virement|overboeking|trasferimento|traspaso)"
_DELIVERY = r"^(delivery|livraison|distribution \(|levering|entrega|consegna|dostawa)"
_OUT = r"out|ausgang|sortant|uitgaand|salida|saliente|uscita|saida|wychodz"
TYPES = Vocabulary(
    {
        rf"{_TRANSFER}.*({_OUT})": Type.TRANSFER_OUT,
        _TRANSFER: Type.TRANSFER_IN,
        rf"^auslieferung|{_DELIVERY}.*({_OUT})": Type.DELIVERY_OUTBOUND,
        rf"^einlieferung|{_DELIVERY}": Type.DELIVERY_INBOUND,
        r"^(buy|kauf|achat|aankoop|koop|compra|acquisto|kup)": Type.BUY,
        r"^(sell|verkauf|vente|verkoop|venta|vend[aei]|sprzeda)": Type.SELL,
        r"^d[iy][vw]idend": Type.DIVIDENDS,
        rf"^{_REFUND}.*({_TAX})": Type.TAX_REFUND,
        r"interest charge|zinsbelastung|rentelast|rentekosten|frais d.interet|interessi passivi"
        r"|cargo.*interes|encargos de juros|opłata procentowa": Type.INTEREST_CHARGE,
        rf"^{_REFUND}.*({_FEE})": Type.FEES_REFUND,
        _TAX: Type.TAXES,
        _FEE: Type.FEES,
        r"^(interes|interet|zinsen|rente|juros|odsetki)": Type.INTEREST,
        r"^(deposit|depozyt|einlage|depot|storting|versamento)": Type.DEPOSIT,
        r"^(removal|withdrawal|entnahme|retrait|onttrekking|opname|retir|prelievo|levantamento"
        r"|usuniecie)": Type.REMOVAL,
    }
)
_CASH = {
    Type.DEPOSIT: (Action.PAYMENT, 1),
    Type.TRANSFER_IN: (Action.PAYMENT, 1),
    Type.REMOVAL: (Action.PAYMENT, -1),
    Type.TRANSFER_OUT: (Action.PAYMENT, -1),
    Type.DIVIDENDS: (Action.DIVIDEND, 1),
    Type.INTEREST: (Action.INTEREST, 1),
    Type.INTEREST_CHARGE: (Action.INTEREST, -1),
    Type.FEES: (Action.FEE, -1),
    Type.FEES_REFUND: (Action.FEE, 1),
    Type.TAXES: (Action.TAX, -1),
    Type.TAX_REFUND: (Action.TAX, 1),
}
_ARRIVING = {Type.BUY, Type.DELIVERY_INBOUND, Type.TRANSFER_IN}


def events_of(kind: Type, booking: Event) -> Iterator[Event]:
    """What a booking of that type does. Its own action and signs do not count."""
    value, is_arriving = abs(booking.cash or ZERO), kind in _ARRIVING
    if kind in _CASH and not (booking.security and kind in {Type.TRANSFER_IN, Type.TRANSFER_OUT}):
        action, sign = _CASH[kind]
        yield replace(
            booking, action=action, cash=sign * value, quantity=ZERO, worth=None, price_currency=""
        )
        return
    trade = replace(booking, action=Action.BUY if is_arriving else Action.SELL, cash=value)
    if trade.quantity:
        trade.price = Decimal(plain(rounded(abs((trade.worth or trade.gross) / trade.quantity), 8)))
    if kind in {Type.BUY, Type.SELL}:
        yield trade
    elif not value:
        yield replace(trade, action=Action.DELIVERY, cash=None)
    else:
        # There a delivery flows at its own value and realises its gain: a trade, paid from outside.
        payment = Event(
            booking.source,
            Action.PAYMENT,
            booking.day,
            booking.currency,
            cash=-(trade.cash or ZERO),
            account=booking.account,
            time=booking.time,
            reference=booking.reference,
            only_with_cash=True,
        )
        yield from (payment, trade) if is_arriving else (trade, payment)


_DATE = "date|datum|fecha|data"
_TYPE = "type|typ|tipo|transactietype"
_VALUE = "value|wert|valeur|valor|valore|waarde|waarde (netto)"
_CURRENCY = (
    "transaction currency|buchungswährung|devise de l'opération|transactievaluta"
    "|moneda de la transacción|divisa de la transacción|valuta operazione"
)


_COLUMNS = (
    *("date", "type", "value", "transaction_currency", "gross_amount", "currency_gross_amount"),
    *("exchange_rate", "fees", "taxes", "shares", "isin", "wkn", "ticker_symbol", "security_name"),
    "note",
)


def _is_whole(headings: Sequence[str]) -> bool:
    """Its own order of columns, which is the same in every language."""
    return len(headings) == len(_COLUMNS) and tuple(headings[10:12]) == _COLUMNS[10:12]


def _is_header(headings: Sequence[str]) -> bool:
    return _is_whole(headings) or having(_DATE, _TYPE, _VALUE, _CURRENCY)(headings)


def _rows_of(journal: Journal, table: Table) -> list[Row]:
    return journal.rows(table.renamed(_COLUMNS) if _is_whole(list(table.columns)) else table)


def _events(row: Row) -> Iterator[Event]:
    kind, value = TYPES[row[_TYPE]], row.needed(_VALUE)
    shares = row.number("shares|stück|parts|aantal|aandelen|acciones|azioni")
    booking = row.event(
        Action.INTERNAL,
        _DATE,
        row.currency(_CURRENCY),
        quantity=shares,
        cash=value,
        security=row.security(
            "ticker symbol|symbole boursier|tickersymbool|símbolo del ticker|simbolo titolo",
            "isin",
            "security name|wertpapiername|nom du titre|naam effect|nombre del valor"
            "|nome titolo|wkn",
        ),
        fee=abs(row.number("fees|gebühren|frais|kosten|comisiones|commissioni")),
        tax=abs(row.number("taxes|steuern|impôts / taxes|belasting|belastingen|impuestos|tasse")),
        worth=row.optional("gross amount|bruttobetrag|montant brut"),
        price_currency=row.currency(
            "currency gross amount|währung bruttobetrag|devise du montant brut"
        ),
        note=row["note|notiz|nota|opmerking"],
        # A trade is in the files of both its accounts, and only these two figures are in each.
        reference=f"{plain(abs(shares))} for {plain(abs(value))}",
    )
    return events_of(kind, booking)


def read(file: File, said: Conventions, statement: Statement) -> bool:
    # The program restates its history whenever a share splits, up to the day of the export.
    origin = Origin("Portfolio Performance", restated=timezone.localdate())
    return table_format(origin, _is_header, _events, rows_of=_rows_of)(file, said, statement)
