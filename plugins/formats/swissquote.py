"""Swissquote's transactions, in English, German, French or Italian."""

import re
from collections.abc import Iterator

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import BRITISH
from stockmaniac.importing.events import BOND, Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having

_TYPES = Vocabulary(
    {
        r"forex|\bfx\b|devisen|\bchange\b|cambio": Action.CURRENCY_LEG,
        r"^(buy|kauf|achat|acquisto)": Action.BUY,
        r"^(sell|verkauf|vente|vendita)": Action.SELL,
        r"stock dividend|stockdividende|split|fraction|frazion": Action.EXTRA_SHARES,
        r"dividend|capital gain|kapitalgewinn|gain en capital|ausschuttung": Action.DIVIDEND,
        r"fee|geb.{1,2}hr|geb\.|spesen|frais|droits de garde|spese|diritti"
        r"|statement|auszug": Action.FEE,
        r"interes|interet|zins|coupon|cedola|lending|wertpapierleihe": Action.INTEREST,
        r"tax|steuer|impot|imposta": Action.TAX,
        r"spin": Action.SPIN_OFF,
        r"^crypto (deposit|withdrawal)|^titel(ein|aus)gang": Action.DELIVERY,
        r"r.{1,2}ckzahlung|redemption|repayment|rembours|rimborso|merger|fusion|umbuchung"
        r"|exchange|tausch": Action.SHARE_LEG,
        r"pay|debit|credit|zahlung|verg.{1,2}tung|gutschrift|belastung|paiement|virement"
        r"|versement|retrait"
        r"|pagamento|bonifico|deposit|withdrawal|transfer|twint": Action.PAYMENT,
    }
)
_DATE = "date|datum|data"
_ORDER = "order|auftrag|ordre|no d'ordre|ordine"
_TYPE = "transaction|transactions|transaktionen|transaktion|transazione|transazioni"
_NET = "net amount|nettobetrag|montant net|importo netto"
_PRICE = "unit price|stückpreis|prix unitaire|prezzo unitario"
_CURRENCY = "currency|währung|devise|valuta"


def _events(row: Row) -> Iterator[Event]:
    action, security = (
        _TYPES[row[_TYPE]],
        row.security("symbol|symbole|simbolo", "isin", "name|nom|nome"),
    )
    currency = row.currency(f"währung nettobetrag|net amount currency|{_CURRENCY}")
    costs, cash = abs(row.number("costs|kosten|coûts|frais|costi")), row.number(_NET)
    quantity = row.number("quantity|anzahl|quantité|quantità")
    if action is Action.SHARE_LEG and cash > 0:
        # A repayment of capital has the dummy quantity of all cash rows.
        action, quantity = (Action.PROCEEDS, ZERO) if quantity == 1 else (action, -abs(quantity))
    elif action is Action.DELIVERY and re.search("withdrawal|ausgang", row[_TYPE].casefold()):
        quantity = -abs(quantity)
    is_withheld = action in {Action.DIVIDEND, Action.INTEREST}
    event = row.event(
        action,
        _DATE,
        currency,
        security=security,
        quantity=quantity,
        cash=cash,
        fee=ZERO if is_withheld else costs,
        tax=costs if is_withheld else ZERO,
        group=row[_ORDER],
    )
    if action in {Action.BUY, Action.SELL}:
        yield from _trade(row, event)
    else:
        yield event
    if (balance := row.optional("balance|saldo|solde")) is not None:
        yield row.event(Action.BALANCE, _DATE, row.currency(_CURRENCY), cash=balance)


def _trade(row: Row, trade: Event) -> Iterator[Event]:
    accrued = row.number("accrued interest|aufgelaufene zinsen|intérêts courus|interessi maturati")
    if row[_PRICE].endswith("%"):
        trade.multiplier = BOND
    else:
        trade.price = row.optional(_PRICE)
    yield from trade.without_accrued_interest(accrued)


read = table_format(
    Origin("Swissquote", BRITISH, newest_first=True), having(_DATE, _ORDER, _TYPE, _NET), _events
)
