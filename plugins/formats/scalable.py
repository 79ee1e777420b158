"""Scalable Capital's transactions."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import NothingToBook, Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY
from stockmaniac.notation.numbers import COMMA

_TYPES = Vocabulary(
    {
        r"^buy|savings plan|reinvest": Action.BUY,
        r"^sell": Action.SELL,
        r"distribution|dividend": Action.DIVIDEND,
        r"interest|bonus": Action.INTEREST,
        r"tax": Action.TAX,
        r"fee": Action.FEE,
        r"security transfer": Action.DELIVERY,
        r"deposit|withdrawal|cash transfer": Action.PAYMENT,
        r"corporate action|knock|expir|swap": Action.SHARE_LEG,
    }
)


def _events(row: Row) -> Iterator[Event]:
    if row["status"].casefold() != "executed":
        raise NothingToBook(_("not executed"))
    action, quantity = _TYPES[row["type"]], row.number("shares")
    cash, fee, tax = row.optional("amount"), row.number("fee"), row.number("tax")
    if action in {Action.BUY, Action.SELL}:
        worth = abs(row.needed("amount"))
        cash = worth + fee + tax if action is Action.BUY else worth - fee - tax
    elif action is Action.SHARE_LEG and not quantity:
        action = Action.PROCEEDS
    elif action in {Action.SHARE_LEG, Action.DELIVERY}:
        # Its amount is what the shares were worth, and no payment.
        cash = None
    yield row.event(
        action,
        "date",
        row.currency("currency"),
        time=row.time("time"),
        security=row.security(isin="isin", name="description") if row["isin"] else NO_SECURITY,
        quantity=quantity,
        price=None if cash is None else row.optional("price"),
        cash=cash,
        fee=fee,
        tax=tax,
        reference=row["reference"],
        note="" if row["isin"] else row["description"],
    )


read = table_format(
    Origin("Scalable Capital", Conventions(COMMA), newest_first=True),
    having("date", "status", "reference", "assetType", "type", "amount"),
    _events,
)
