"""Avanza's transactions, in the layouts from before and since 2024."""

from collections.abc import Iterator

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY
from stockmaniac.notation.numbers import COMMA

_TYPES = Vocabulary(
    {
        r"^kop|^teckning|^nyteckning": Action.TRADE,
        r"^salj": Action.TRADE,
        r"skatt": Action.TAX,
        r"^utdelning": Action.DIVIDEND,
        r"rant(a|or)": Action.INTEREST,
        r"avgift|courtage|riskpremie": Action.FEE,
        r"^vardepappers|insattning|uttag|overforing|autogiro": Action.DELIVERY,
        r"vaxling": Action.CURRENCY_LEG,
        r"split|fondemission": Action.EXTRA_SHARES,
        r"^byte|inlosen|fusion|likvid|^ovrigt": Action.SHARE_LEG,
    }
)
# "Övrigt" is anything else, and only its description tells what.
_OTHER = Vocabulary(
    {
        r"skatt": Action.TAX,
        r"avgift|courtage|riskpremie|aterbetalning|rabatt": Action.FEE,
        r"vaxling": Action.CURRENCY_LEG,
        r"\branta|kapitalranta|ersattning": Action.INTEREST,
        r"overforing|insattning|uttag": Action.PAYMENT,
    }
)
_DESCRIPTION = "värdepapper/beskrivning|värdepapper"


def _events(row: Row) -> Iterator[Event]:
    kind, cash, quantity = row["typ av transaktion"], row.optional("belopp"), row.number("antal")
    action, currency = _TYPES[kind], row.currency("transaktionsvaluta|valuta") or "SEK"
    security = row.security(isin="isin", name=_DESCRIPTION) if row["isin"] else NO_SECURITY
    if action is Action.SHARE_LEG and cash:
        other = _OTHER.get(row[_DESCRIPTION]) or (Action.PROCEEDS if security else None)
        action = action if quantity < 0 else other or _OTHER[row[_DESCRIPTION]]
    elif action is Action.DIVIDEND and quantity and not cash:
        action = Action.SPIN_OFF
    elif action is Action.TRADE and not security:
        security = row.security(name=_DESCRIPTION)
    if action is Action.TAX:
        security = security._replace(name="")
    yield row.event(
        action,
        "datum",
        currency,
        security=security,
        quantity=quantity,
        cash=cash,
        price=row.optional("kurs") if action is Action.TRADE and cash else None,
        price_currency=row.currency("instrumentvaluta"),
        fee=abs(row.number("courtage|courtage (SEK)" if currency == "SEK" else "courtage")),
        account=row["konto"],
        note="" if action in {Action.TRADE, Action.SPIN_OFF} else row[_DESCRIPTION],
    )


read = table_format(
    Origin("Avanza", Conventions(COMMA), newest_first=True),
    having("datum", "typ av transaktion", "belopp"),
    _events,
)
