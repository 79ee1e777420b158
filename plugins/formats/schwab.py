"""Charles Schwab's transaction history, as CSV or JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import AMERICAN, Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Statement
from stockmaniac.importing.tables import Table
from stockmaniac.plugins.formats.american import CUSIP, multiplier_of, opens
from stockmaniac.plugins.formats.json_tables import export_with, table_in

_ORIGIN = Origin("Schwab", AMERICAN, newest_first=True)
_FEES = "fees & comm|fees & commissions"
_NAME_AGREES = 10
_ACTIONS = Vocabulary(
    {
        r"^cancel (buy|sell)": Action.TRADE,
        r"^buy|^reinvest shares": Action.BUY,
        r"^sell|^short sale": Action.SELL,
        r"^expired|^assigned|exercise": Action.TRADE,
        r"^spin": Action.SPIN_OFF,
        r"cash in lieu": Action.PROCEEDS,
        r"split|^stock div": Action.EXTRA_SHARES,
        r"liquidation|redemption|merger|name change|conversion|reorg|mandatory|tender"
        r"|maturity|^cd deposit": Action.SHARE_LEG,
        r"return of capital|^ret cap|principal": Action.CAPITAL_RETURN,
        r"\btax\b|withh|^nra": Action.TAX,
        r"div|cap gain|^reinvestment adj": Action.DIVIDEND,
        r"interest|award|^adjustment|sub inc": Action.INTEREST,
        r"fee|rebate|^misc": Action.FEE,
        r"journal|transfer|^stock plan|^received|^delivered": Action.DELIVERY,
        r"wire|moneylink|funds|deposit|withdrawal|atm|visa|check|\bach\b|bill pay"
        r"|contrib|distrib|^auto s1|sweep": Action.PAYMENT,
    }
)


def _events(row: Row) -> Iterator[Event]:
    action, quantity, cash = _ACTIONS[row["action"]], row.number("quantity"), row.optional("amount")
    has_symbol = row["symbol"] not in {"", "NO NUMBER"}
    security = row.security("symbol", name="description") if has_symbol else NO_SECURITY
    if action is Action.DIVIDEND and quantity and row["action"].casefold() == "reinvestment adj":
        action = Action.TRADE
    if action is Action.TRADE:
        # A cancellation has the quantity of its trade, and the opposite amount.
        quantity, cash = quantity.copy_sign(-cash) if cash else quantity, cash or ZERO
    elif action is Action.SHARE_LEG and not quantity:
        action = Action.PROCEEDS
    price = None if row["action"].casefold().startswith("journal") else row.optional("price")
    yield row.event(
        action,
        "date",
        "USD",
        security=security,
        quantity=quantity,
        price=price,
        cash=cash,
        fee=row.number(_FEES),
        opens=opens(row["action"]),
        multiplier=multiplier_of(security),
        note="" if security else row["description"],
    )


def _with_old_tickers(events: list[Event]) -> list[Event]:
    """Old shares leave under their CUSIP, even where the file bought them under the ticker."""
    mentions = Counter(event.security.key for event in events)
    tickers = defaultdict(set)
    for event in events:
        if event.action is Action.TRADE and event.multiplier == 1:
            tickers[event.security.name[:_NAME_AGREES]].add(event.security.symbol)
    for event in events:
        old = event.security
        alike = tickers[old.name[:_NAME_AGREES]]
        is_unknown = CUSIP.fullmatch(old.symbol) and mentions[old.key] == 1
        if (
            is_unknown
            and event.quantity < 0
            and event.action is not Action.TRADE
            and len(alike) == 1
        ):
            event.security = old._replace(symbol=next(iter(alike)))
    return events


def _rows_of(journal: Journal, table: Table) -> list[Row]:
    """Of "07/15/2024 as of 07/12/2024", the second is when it happened."""
    for name in table.columns.keys() & {"date", "Date"}:
        table.columns[name] = [text.rpartition(" as of ")[2] for text in table.columns[name]]
    return journal.rows(table)


def read_json(file: File, said: Conventions, statement: Statement) -> bool:
    if (export := export_with(file, "BrokerageTransactions")) is None:
        return False
    journal = Journal(_ORIGIN, file, said, statement)
    journal.read(_rows_of(journal, table_in(file, export, "BrokerageTransactions")), _events)
    journal.events = _with_old_tickers(journal.events)
    return journal.close()


read_csv = table_format(
    _ORIGIN,
    having("date", "action", "symbol", _FEES, "amount"),
    _events,
    _with_old_tickers,
    _rows_of,
)
