"""The Account Activity sheet of eToro's statement. All of its amounts are in dollars."""

from collections.abc import Iterator
from fractions import Fraction

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import BRITISH
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import NothingToBook, Row, RowError, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Identity
from stockmaniac.notation.numbers import POINT

_TYPES = Vocabulary(
    {
        r"^open position": Action.BUY,
        r"^position closed": Action.SELL,
        r"^dividend": Action.DIVIDEND,
        r"split": Action.SPLIT,
        r"copy|mirror|^edit stop loss": Action.INTERNAL,
        r"^sdrt|tax": Action.TAX,
        r"fee|refund|commission|spread": Action.FEE,
        r"^interest|^adjustment|^staking|^airdrop|compensation|bonus|cashback": Action.INTEREST,
        r"^deposit|^withdraw|^transfer": Action.PAYMENT,
    }
)


def _events(row: Row) -> Iterator[Event]:
    action, cash = _TYPES[row["type"]], row.number("amount")
    if row["balance"]:
        yield row.event(Action.BALANCE, "date", "USD", cash=row.number("balance"))
    ticker, slash, _currency = row["details"].partition("/")
    security = Identity(ticker.strip()) if slash else NO_SECURITY
    result = row.optional("realized equity change")
    if row["asset type"].upper() == "CFD":
        # A contract for difference holds no shares, so only what it earned or lost is booked.
        if action in {Action.BUY, Action.SPLIT}:
            raise NothingToBook(_("a CFD, whose result is booked when it closes"))
        if action is Action.SELL:
            action, cash = Action.INTEREST, result or ZERO
        security = NO_SECURITY
    if action is Action.FEE and "conversion" in row["type"].casefold() and not result:
        raise NothingToBook(_("taken outside the account"))
    event = row.event(
        action,
        "date",
        "USD",
        security=security,
        cash=cash,
        note="" if security else f"{row['type']} {row['details']}".strip(),
    )
    if event.action is Action.TRADE:
        event.quantity = row.needed("units|units / contracts").copy_sign(
            1 if action is Action.BUY else -1
        )
        event.price_currency = "USD"
    elif action is Action.SPLIT:
        event.ratio, event.time = _ratio(row["details"]), None
    yield event


def _ratio(details: str) -> Fraction:
    try:
        return POINT.parse_ratio(details.rpartition(" ")[2])
    except ValueError:
        raise RowError(_("The split's ratio is missing.")) from None


def _one_split_for_all_positions(events: list[Event]) -> list[Event]:
    splits = {(e.security, e.day): e for e in events if e.action is Action.SPLIT}
    return [e for e in events if e.action is not Action.SPLIT or splits[e.security, e.day] is e]


read = table_format(
    Origin("eToro", BRITISH),
    having("date", "type", "details", "amount", "realized equity change"),
    _events,
    _one_split_for_all_positions,
)
