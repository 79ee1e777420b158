"""DEGIRO's Account.csv. Type, quantity and price are only in its descriptions, in any language."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import product
from math import log

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO, major_unit, rounded
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import table_format
from stockmaniac.importing.pairing import grouped, total
from stockmaniac.importing.rows import ISIN, Row, RowError, Vocabulary, folded
from stockmaniac.importing.statement import NO_SECURITY, Parentage
from stockmaniac.notation.numbers import COMMA, POINT
from stockmaniac.plugins.formats.degiro import (
    ORIGIN,
    money,
    multiplier_between,
    rows_of,
    trade_reference,
)

_BUY = r"buy|koop|kauf|achat|compra|acquisto|kupno|nakup|kop|køb|kjøp|osto"
_SELL = r"sell|verkoop|verkauf|vente|venta|venda|vendita|sprzedaz|prodej|salj|salg|myynti"
_TRADE = re.compile(
    rf"(?:(?P<event>[^:]+): ?)?(?:(?:(?P<buy>{_BUY})|(?P<sell>{_SELL})) )?"
    r"(?P<quantity>\d[\d.,'’]*)(?P<thousands>(?: \d{3}\b(?:[.,]\d+)?)*).*"
    r"(?:@|zu je) ?(?P<price>\d[\d.,'’ ]*) (?P<currency>[a-z]{3})\b"
)
_MONEY_MARKET = (
    r"fonds monetaires|geldmarktfonds|money market fund|cash fund|liquidity fund"
    r"|mercado monetario|fondi comuni monetari"
)
_DESCRIPTIONS = Vocabulary(
    {
        r"cash sweep|reserv|flatex ?(degiro )?bank|cash account|geldrekening|geldkonto"
        r"|compte especes"
        r"|cuenta de efectivo|conto deposito|conta caixa": Action.INTERNAL,
        rf"(conver|umwandlung).*({_MONEY_MARKET})|({_MONEY_MARKET}).*(conver"
        rf"|umwandlung)": Action.INTERNAL,
        _MONEY_MARKET: Action.INTEREST,
        r"^fx |valuta ?(cred|deb|gut)|(credito|prelievo) fx|de divisa|operation de change"
        r"|wahrungswechsel"
        r"|waluty|vaxling": Action.CURRENCY_LEG,
        r"belasting|\btax|steuer|impot|impuesto|impost[ao]|retencion|ritenuta|stamp duty"
        r"|podatek|skatt|dan z": Action.TAX,
        r"fee|kosten|frais|gebuhr|comis|commission|cost[eio]|custo|opłat|poplat|avgift"
        r"|courtesy|einrichtung": Action.FEE,
        r"(remboursement|return|retorno|rendimiento) (de|of) capital|kapitaalsuitkering"
        r"|kapitalruckzahlung": Action.CAPITAL_RETURN,
        r"dividend|dywidend|utdelning|ausschuttung|distribu|uitkering": Action.DIVIDEND,
        r"interes|interet|rente|zins|juro|odsetki|coupon|kupon|cedola|promo|rebate|lending"
        r"|verrekening": Action.INTEREST,
        r"corporate action|cash settlement|contante|delisting|fusie|merger": Action.PROCEEDS,
        r"deposit|storting|ideal|sofort|zahlung|versement|retrait|ingreso|retirada"
        r"|withdrawal|prelievo"
        r"|levantamento|wpłata|wypłata|vklad|vyber|insattning|uttag|trustly": Action.PAYMENT,
    }
)
_FREE_SHARES = Vocabulary(
    {r"dividend|bonus": Action.EXTRA_SHARES, r"spin|escision|scission|abspaltung": Action.SPIN_OFF}
)


def _joined(events: list[Event]) -> list[Event]:
    _release_withdrawals(events)
    orders = grouped((e for e in events if e.group), lambda e: (e.group, e.day))
    absorbed = {id(event) for order in orders.values() for event in _absorbed_by_fills(order)}
    return [event for event in events if id(event) not in absorbed]


def _is_header(headings: Sequence[str]) -> bool:
    return (
        len(headings) >= 12
        and "isin" in headings[4]
        and all(headings[:8])
        and not (headings[8] or headings[10])
    )


def _events(row: Row) -> Iterator[Event]:
    day, time, _valued, name, isin, description, _rate, change, _amount, balance, _sum, order = (
        row.headings[:12]
    )
    (cash, currency), (left, kept_in) = money(row, change), money(row, balance)
    if left is not None:
        yield row.event(Action.BALANCE, day, kept_in, cash=left)
    text = folded(row[description][:300])
    is_cash = not ISIN.fullmatch(row[isin]) or re.search(_MONEY_MARKET, folded(row[name]) + text)
    event = row.event(
        Action.INTERNAL,
        day,
        currency,
        time=row.time(time),
        cash=cash,
        group=row[order],
        security=NO_SECURITY if is_cash else row.security(isin=isin, name=name),
        note=row[description],
    )
    # Currency trades and conversions of the cash fund read like trades too.
    if trade := _TRADE.match(text):
        if event.security:
            _fill_in_trade(event, trade)
    elif cash is not None:
        event.action = _DESCRIPTIONS[row[description]]
    yield event


def _fill_in_trade(event: Event, trade: re.Match[str]) -> None:
    quoted_in = trade["currency"].upper()
    worth = abs(event.cash or ZERO) * major_unit(quoted_in)[1]
    quantity, event.price = _figures(trade, worth)
    is_sale = trade["sell"] or (not trade["buy"] and (event.cash or ZERO) > 0)
    event.quantity, event.price_currency = -quantity if is_sale else quantity, quoted_in
    event.multiplier = multiplier_between(quantity * event.price, worth)
    if trade["event"]:
        is_free = not event.cash and not is_sale
        event.action = (is_free and _FREE_SHARES.get(trade["event"])) or Action.SHARE_LEG
        if event.action is Action.SPIN_OFF:
            event.spin_off(Parentage())
    else:
        event.action, event.note = Action.TRADE, ""
        event.reference = trade_reference(event.group, event.quantity)
        event.worth = worth if major_unit(quoted_in)[0] == event.currency else None


def _figures(trade: re.Match[str], worth: Decimal) -> tuple[Decimal, Decimal]:
    """Either mark may be the decimal one, and a name may begin with digits. The amount decides."""
    readings = []
    for marks, shares in product(
        (COMMA, POINT), {trade["quantity"], trade["quantity"] + trade["thousands"]}
    ):
        with suppress(ValueError):
            readings.append((marks.parse(shares), marks.parse(trade["price"])))
    if not readings:
        raise RowError(_("The quantity or the price in its description is not a number."))

    def misfit(reading: tuple[Decimal, Decimal]) -> tuple[float, Decimal]:
        by_price = reading[0] * reading[1]
        return round(abs(log(by_price / worth)), 1) if by_price and worth else 0, -reading[0]

    return min(readings, key=misfit)


def _absorbed_by_fills(order: list[Event]) -> list[Event]:
    """Move an order's currency legs and charges into its fills, and give those that moved."""
    fills = [each for each in order if each.action is Action.TRADE]
    paid = total(fills)
    if not paid or len({(each.currency, each.quantity > 0) for each in fills}) > 1:
        return []
    shares = [(each.cash or ZERO) / paid for each in fills]
    legs = [each for each in order if each.action is Action.CURRENCY_LEG]
    home = [leg for leg in legs if leg.currency != fills[0].currency]
    is_converted = len({leg.currency for leg in home}) == 1 and total(legs) - total(home) == -paid
    currency, paid = (home[0].currency, total(home)) if is_converted else (fills[0].currency, paid)
    fees, taxes = (
        [each for each in order if each.action is action and each.currency == currency]
        for action in (Action.FEE, Action.TAX)
    )
    parts = (_shared(amount, shares) for amount in (paid, total(fees), total(taxes)))
    for fill, cash, fee, tax in zip(fills, *parts, strict=True):
        fill.currency, fill.cash, fill.fee, fill.tax = currency, cash + fee + tax, -fee, -tax
    return [*fees, *taxes, *(legs if is_converted else [])]


def _shared(amount: Decimal, shares: list[Decimal]) -> list[Decimal]:
    parts = [rounded(amount * share) for share in shares[1:]]
    return [amount - sum(parts), *parts]


def _release_withdrawals(events: list[Event]) -> None:
    """A withdrawal is first held back, then given back when it is really paid."""
    held = [
        event for event in events if event.note.casefold().startswith("processed flatex withdrawal")
    ]
    for release in (event for event in held if event.gross > 0):
        release.action = Action.INTERNAL
        twins = (e for e in held if e.gross == -release.gross and e.action is Action.PAYMENT)
        if twin := next(twins, None):
            twin.action = Action.INTERNAL


read = table_format(ORIGIN, _is_header, _events, _joined, rows_of)
